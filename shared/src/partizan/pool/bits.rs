//! Sets of small numbers as rows of words.

use smallvec::SmallVec;

/// A value's number in a pool. The members come first, in order of simplicity; then the probes
/// that are no members, in the same order.
pub type Place = u16;

/// The probes of the named pools fit in one word.
pub type Bits = SmallVec<[u64; 2]>;

#[inline]
pub fn has(words: &[u64], bit: usize) -> bool {
    words[bit / 64] >> (bit % 64) & 1 == 1
}

#[inline]
pub fn set(words: &mut [u64], bit: usize) {
    words[bit / 64] |= 1 << (bit % 64);
}

#[inline]
pub fn clear(words: &mut [u64], bit: usize) {
    words[bit / 64] &= !(1 << (bit % 64));
}

#[inline]
pub fn meet(one: &[u64], other: &[u64]) -> bool {
    match (one, other) {
        ([one], [other]) => one & other != 0,
        _ => one.iter().zip(other).any(|(one, other)| one & other != 0),
    }
}

pub fn count(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().map(|word| u64::from(word.count_ones())).sum()
}

/// The elements, in order.
pub fn ones(words: &[u64]) -> impl Iterator<Item = Place> {
    words.iter().zip((0..).step_by(64)).flat_map(|(&word, base): (_, Place)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(move |rest| base + rest.trailing_zeros() as Place)
    })
}

/// Removes the elements from `end` on.
pub fn truncate(words: &mut [u64], end: usize) {
    for (index, word) in words.iter_mut().enumerate().skip(end / 64) {
        *word &= (1 << end.saturating_sub(64 * index)) - 1;
    }
}

pub struct Matrix {
    stride: usize,
    words: Vec<u64>,
}

impl Matrix {
    pub fn new(rows: usize, columns: usize) -> Self {
        let stride = columns.div_ceil(64).max(1);
        Self { stride, words: vec![0; rows * stride] }
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[u64] {
        &self.words[row * self.stride..][..self.stride]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [u64] {
        &mut self.words[row * self.stride..][..self.stride]
    }

    #[inline]
    pub fn union(&self, rows: impl IntoIterator<Item = Place>) -> Bits {
        let mut union = Bits::from_elem(0, self.stride);
        for row in rows {
            union.iter_mut().zip(self.row(row.into())).for_each(|(word, more)| *word |= more);
        }
        union
    }
}
