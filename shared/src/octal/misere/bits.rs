//! A string of bits, the first in the lowest place of the first byte.
//!
//! That is the stored encoding. `bitvec` has it too, but cannot grow within a budget.

use crate::budget::{Budget, Stop};
use crate::memory::Metered;

pub struct Bits {
    /// The places after the last bit are zero.
    bytes: Metered<u8>,
    length: u64,
}

impl Bits {
    /// The most bits that eight bytes hold, wherever they start.
    pub const RUN: usize = 56;

    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        Ok(Self { bytes: Metered::new(budget)?, length: 0 })
    }

    pub fn with_capacity(bits: u64, budget: &Budget) -> Result<Self, Stop> {
        let mut empty = Self::new(budget)?;
        empty.bytes.make_room(bits.div_ceil(8) as usize + 1)?;
        Ok(empty)
    }

    pub(in crate::octal) fn len(&self) -> u64 {
        self.length
    }

    #[inline]
    pub fn get(&self, index: u64) -> bool {
        self.bytes[(index / 8) as usize] >> (index % 8) & 1 == 1
    }

    pub fn set(&mut self, index: u64) {
        self.bytes[(index / 8) as usize] |= 1 << (index % 8);
    }

    /// The bits from `start` on, the first in the lowest place. `count` is at most [`Bits::RUN`].
    #[inline]
    pub fn run(&self, start: u64, count: usize) -> u64 {
        let bytes = &self.bytes[(start / 8) as usize..];
        let at_end = || bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
        let word = bytes.first_chunk().map_or_else(at_end, |&bytes| u64::from_le_bytes(bytes));
        word >> (start % 8) & ((1 << count) - 1)
    }

    #[inline]
    pub fn push(&mut self, bit: bool) -> Result<(), Stop> {
        if self.length.is_multiple_of(8) {
            self.bytes.push(0)?;
        }
        self.bytes[(self.length / 8) as usize] |= u8::from(bit) << (self.length % 8);
        self.length += 1;
        Ok(())
    }

    /// Whether `bytes` hold exactly `length` bits, and zeros after them.
    pub fn is_encoding(bytes: &[u8], length: u64) -> bool {
        let spare = (length.wrapping_neg() % 8) as u32;
        bytes.len() as u64 == length.div_ceil(8)
            && bytes.last().is_none_or(|last| last.leading_zeros() >= spare)
    }

    /// Appends the encoding of `length` bits.
    pub fn append(&mut self, bytes: &[u8], length: u64) -> Result<(), Stop> {
        let (first, used) = (self.bytes.len(), self.length % 8);
        self.bytes.extend(bytes)?;
        if used > 0 {
            let pair = |low: u8, high: u8| (u16::from_le_bytes([low, high]) >> (8 - used)) as u8;
            let next = bytes.iter().skip(1).chain([&0]);
            for ((moved, &low), &high) in self.bytes[first..].iter_mut().zip(bytes).zip(next) {
                *moved = pair(low, high);
            }
            self.bytes[first - 1] |= pair(0, bytes.first().copied().unwrap_or(0));
        }
        self.length += length;
        self.bytes.truncate(self.length.div_ceil(8) as usize);
        Ok(())
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes.into_vec()
    }
}
