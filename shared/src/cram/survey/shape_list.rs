//! Ascending lists of shapes of one bounding box, as differences in LEB128: about a byte each.

/// Appends a number, seven bits to a byte.
pub fn write_number(mut number: u64, bytes: &mut Vec<u8>) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// Takes a number off the front.
#[inline]
pub fn read_number(bytes: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..u64::BITS).step_by(7) {
        let &byte = bytes.split_off_first()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

pub fn encode(ascending: impl Iterator<Item = u64>) -> Vec<u8> {
    let (mut bytes, mut last) = (Vec::new(), 0);
    for cells in ascending {
        write_number(cells.wrapping_sub(std::mem::replace(&mut last, cells)), &mut bytes);
    }
    bytes
}

pub fn decode(mut bytes: &[u8]) -> impl Iterator<Item = u64> {
    let mut last = 0u64;
    std::iter::from_fn(move || {
        last = last.wrapping_add(read_number(&mut bytes)?);
        Some(last)
    })
}

/// The length of a list, without decoding it.
pub fn count(bytes: &[u8]) -> u64 {
    bytes.iter().filter(|&&byte| byte < 0x80).count() as u64
}

/// Whether the bytes are a strictly ascending list of sets of at most `area` cells.
pub fn is_sound(bytes: &[u8], area: u32) -> bool {
    let (mut least, mut length) = (0, 0);
    let ascends = decode(bytes).all(|cells| {
        length += 1;
        std::mem::replace(&mut least, cells.saturating_add(1)) <= cells && cells >> area == 0
    });
    ascends && length == count(bytes) && bytes.last().is_none_or(|&byte| byte < 0x80)
}

pub fn union(one: &[u8], other: &[u8]) -> Vec<u8> {
    let (mut one, mut other) = (decode(one).peekable(), decode(other).peekable());
    encode(std::iter::from_fn(|| {
        let least = *one.peek().into_iter().chain(other.peek()).min()?;
        one.next_if_eq(&least);
        other.next_if_eq(&least);
        Some(least)
    }))
}
