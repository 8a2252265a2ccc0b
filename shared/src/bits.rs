//! Sets of small numbers, as slices of words.
//!
//! Their words lie inline, in rows of a matrix, or in a budget's memory, and serve as hash keys.
//! A crate's bit set, such as `fixedbitset`, would own a heap block for each.

use crate::mask::Word;

#[inline]
pub fn has<W: Word>(words: &[W], bit: impl Into<usize>) -> bool {
    let (bit, width) = (bit.into(), W::BITS as usize);
    words[bit / width].has((bit % width) as u32)
}

#[inline]
pub fn set<W: Word>(words: &mut [W], bit: impl Into<usize>) {
    let (bit, width) = (bit.into(), W::BITS as usize);
    words[bit / width] = words[bit / width] | W::single((bit % width) as u32);
}

#[inline]
pub fn clear(words: &mut [u64], bit: usize) {
    words[bit / 64] &= !(1 << (bit % 64));
}

#[inline]
pub fn unite<W: Word>(words: &mut [W], other: &[W]) {
    words.iter_mut().zip(other).for_each(|(word, &other)| *word = *word | other);
}

#[inline]
pub fn meet(one: &[u64], other: &[u64]) -> bool {
    match (one, other) {
        ([one], [other]) => one & other != 0,
        _ => one.iter().zip(other).any(|(one, other)| one & other != 0),
    }
}

pub fn count(words: &[u64]) -> u64 {
    words.iter().map(|word| u64::from(word.count_ones())).sum()
}

/// The elements, in order.
pub fn ones<W: Word>(words: &[W]) -> impl Iterator<Item = u16> {
    let of_word = |(place, word): (u32, &W)| word.elements().map(move |it| place * W::BITS + it);
    (0..).zip(words).flat_map(of_word).map(|element| element as u16)
}

/// Removes the elements from `end` on.
pub fn truncate(words: &mut [u64], end: usize) {
    for (index, word) in words.iter_mut().enumerate().skip(end / 64) {
        *word &= (1 << end.saturating_sub(64 * index)) - 1;
    }
}
