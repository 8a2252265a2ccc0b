//! Sets of cells as machine words.

use std::ops::{BitAnd, BitOr, Not, Shl, Shr};

/// A region is held with its short side as its width, and 12 by 12 is past the limit on cells.
pub const MAX_WIDTH: usize = 11;

/// `u64` for the fast path, and `u128` for the rest.
pub trait Word:
    Copy
    + Ord
    + Default
    + 'static
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const BITS: u32;
    const ZERO: Self;
    const ONE: Self;
    /// For each width, the cells of the first column.
    const FIRST_COLUMN: [Self; MAX_WIDTH + 1];

    fn truncate(cells: u128) -> Self;
    fn widen(self) -> u128;
    fn count(self) -> u32;
    /// The index of the first cell.
    fn first(self) -> u32;
    /// One more than the index of the last cell.
    fn end(self) -> u32;
    fn reverse(self) -> Self;
    fn minus(self, other: Self) -> Self;

    #[inline(always)]
    fn lowest(self) -> Self {
        self & Self::ZERO.minus(self)
    }
}

macro_rules! word {
    ($word:ty) => {
        impl Word for $word {
            const BITS: u32 = <$word>::BITS;
            const ZERO: Self = 0;
            const ONE: Self = 1;
            const FIRST_COLUMN: [Self; MAX_WIDTH + 1] = {
                let (mut columns, mut width) = ([0; MAX_WIDTH + 1], 1);
                while width <= MAX_WIDTH {
                    let mut cell = 0;
                    while cell < <$word>::BITS {
                        columns[width] |= 1 << cell;
                        cell += width as u32;
                    }
                    width += 1;
                }
                columns
            };

            #[inline(always)]
            fn truncate(cells: u128) -> Self {
                cells as Self
            }
            #[inline(always)]
            fn widen(self) -> u128 {
                self.into()
            }
            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }
            #[inline(always)]
            fn first(self) -> u32 {
                self.trailing_zeros()
            }
            #[inline(always)]
            fn end(self) -> u32 {
                <$word>::BITS - self.leading_zeros()
            }
            #[inline(always)]
            fn reverse(self) -> Self {
                self.reverse_bits()
            }
            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }
        }
    };
}

word!(u64);
word!(u128);
