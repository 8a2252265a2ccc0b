//! Grundy values in as few bytes as they need, so that a vector holds many.

use std::ops::{BitOr, BitXor};

pub trait Value:
    Copy
    + Default
    + Ord
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Into<u32>
    + Into<usize>
    + TryFrom<usize>
    + Send
    + 'static
{
    const LARGEST: Self;

    #[inline(always)]
    fn index(self) -> usize {
        self.into()
    }
}

impl Value for u8 {
    const LARGEST: Self = Self::MAX;
}

impl Value for u16 {
    const LARGEST: Self = Self::MAX;
}

/// A byte for each value, which is 1 once an option has it. Unlike a bit, it is set by one store.
pub struct Marks(Vec<u8>);

/// So many nim-sums are made before any is marked. On many machines, a load waits until the places
/// of all earlier stores are known.
pub const GROUP: usize = 16;

impl Marks {
    /// For the values below `size`. Every byte has a place, which spares checking those.
    pub fn new(size: usize) -> Self {
        Self(vec![0; size.max(256)])
    }

    #[inline(always)]
    pub fn bytes(&mut self) -> &mut [u8] {
        assert!(self.0.len() >= 256);
        &mut self.0
    }
}
