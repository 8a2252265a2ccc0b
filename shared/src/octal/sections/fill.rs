//! Sets of small parts are cut into *slices*, by the nim-sum of the part.
//!
//! Misère play is mostly normal play, so most slices of a set are either whole or empty.

use crate::octal::rules::{Heap, Ruleset};

/// By the lowest three bits of the nim-sum. A byte has a bit for each.
pub const SLICES: usize = 8;
pub const EVERY_SLICE: u8 = u8::MAX;

pub fn slice_of(rules: &Ruleset, heaps: &[Heap]) -> u8 {
    (rules.nim_sum(heaps) % SLICES as u32) as u8
}

/// The slices that lie `sum` away, in nim-addition, from those with a bit in `slices`.
#[inline]
pub fn moved(slices: u8, sum: u8) -> u8 {
    static MOVED: [[u8; 256]; SLICES] = {
        let (mut moved, mut index) = ([[0; 256]; SLICES], 0);
        while index < SLICES * 256 * SLICES {
            let (sum, slices, slice) =
                (index / (256 * SLICES), index / SLICES % 256, index % SLICES);
            moved[sum][slices] |= (slices as u8 >> slice & 1) << (slice ^ sum);
            index += 1;
        }
        moved
    };
    MOVED[usize::from(sum) % SLICES][usize::from(slices)]
}

/// Which slices of a set are not empty, and which are not whole. One that is neither is not made.
#[derive(Clone, Copy, Default)]
pub struct Fill {
    pub members: u8,
    pub gaps: u8,
}

impl Fill {
    #[inline]
    pub fn from_bits(bits: u16) -> Self {
        let [members, gaps] = bits.to_le_bytes();
        Self { members, gaps }
    }

    pub fn bits(self) -> u16 {
        u16::from_le_bytes([self.members, self.gaps])
    }

    #[inline]
    pub fn made(self) -> u8 {
        self.members | self.gaps
    }

    #[inline]
    pub fn whole(self) -> u8 {
        self.members & !self.gaps
    }

    #[inline]
    pub fn empty(self) -> u8 {
        self.gaps & !self.members
    }

    #[inline]
    pub fn moved(self, sum: u8) -> Self {
        Self { members: moved(self.members, sum), gaps: moved(self.gaps, sum) }
    }
}
