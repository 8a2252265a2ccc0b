//! Sets of values, and relations between them, as bits.

use smallvec::SmallVec;

use crate::bits;

/// A value's number in a pool. The members come first, in order of simplicity; then the probes
/// that are no members, in the same order.
pub type Place = u16;

/// The probes of the named pools fit in one word.
pub type Set = SmallVec<[u64; 2]>;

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
    pub fn union(&self, rows: impl IntoIterator<Item = Place>) -> Set {
        let mut union = Set::from_elem(0, self.stride);
        for row in rows {
            bits::unite(&mut union, self.row(row.into()));
        }
        union
    }
}
