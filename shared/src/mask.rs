//! Sets of small numbers, such as cells or gaps, as bit masks of several fixed widths.

use std::fmt::Debug;
use std::ops::{BitAnd, BitOr, Not, Shl, Shr};

/// A subset of `0..BITS`. A shift adds to or subtracts from every element, by less than `BITS`.
pub trait Mask:
    Copy
    + Debug
    + Eq
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const BITS: u32;
    const EMPTY: Self;

    /// The set whose elements `64 * index..64 * (index + 1)` are `word(index)`.
    fn from_words(word: impl Fn(usize) -> u64) -> Self;
    /// Zero past the last word.
    fn word(&self, index: usize) -> u64;
    fn size(self) -> u32;
    /// `BITS` for the empty set.
    fn least(self) -> u32;
    /// One more than the greatest element, and 0 for the empty set.
    fn end(self) -> u32;
    fn without_least(self) -> Self;
    fn single(number: u32) -> Self;
    /// `0..end`, for `end < BITS`.
    fn below(end: u32) -> Self;

    #[inline(always)]
    fn has(&self, number: u32) -> bool {
        self.word(number as usize / 64) >> (number % 64) & 1 == 1
    }

    /// The same set in another width, less the elements that do not fit.
    #[inline(always)]
    fn resized<M: Mask>(self) -> M {
        M::from_words(|index| self.word(index))
    }

    /// In increasing order.
    #[inline(always)]
    fn elements(self) -> Elements<Self> {
        Elements(self)
    }
}

/// A mask that is one of the machine's integers.
pub trait Word: Mask + Ord + Default + 'static {
    const ONE: Self;

    fn truncate(bits: u128) -> Self;
    fn widen(self) -> u128;
    fn reverse(self) -> Self;
    /// The least element alone.
    fn lowest(self) -> Self;
    fn unbounded_shl(self, distance: u32) -> Self;
}

pub struct Elements<M>(M);

impl<M: Mask> Iterator for Elements<M> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        let rest = self.0;
        if rest == M::EMPTY {
            return None;
        }
        self.0 = rest.without_least();
        Some(rest.least())
    }
}

/// Defines methods that must be inlined to be compiled for the caller's instruction set.
macro_rules! inlined {
    ($($method:item)*) => { $(#[inline(always)] $method)* };
}

macro_rules! words {
    ($($integer:ty),*) => {$(
        impl Mask for $integer {
            const BITS: u32 = <$integer>::BITS;
            const EMPTY: Self = 0;

            inlined! {
                fn from_words(word: impl Fn(usize) -> u64) -> Self {
                    let words = 0..Self::BITS.div_ceil(64) as usize;
                    words.fold(0, |set, index| set | (word(index) as Self) << (64 * index))
                }
                fn word(&self, index: usize) -> u64 {
                    <$integer>::unbounded_shr(*self, 64 * index as u32) as u64
                }
                fn size(self) -> u32 { self.count_ones() }
                fn least(self) -> u32 { self.trailing_zeros() }
                fn end(self) -> u32 { Self::BITS - self.leading_zeros() }
                fn without_least(self) -> Self { self & self.wrapping_sub(1) }
                fn single(number: u32) -> Self { 1 << number }
                fn below(end: u32) -> Self { (1 << end) - 1 }
            }
        }

        impl Word for $integer {
            const ONE: Self = 1;

            inlined! {
                fn truncate(bits: u128) -> Self { bits as Self }
                fn widen(self) -> u128 { self.into() }
                fn reverse(self) -> Self { self.reverse_bits() }
                fn lowest(self) -> Self { self & self.wrapping_neg() }
                fn unbounded_shl(self, distance: u32) -> Self { self.unbounded_shl(distance) }
            }
        }
    )*};
}

words!(u32, u64, u128);

/// A mask of `WORDS` words, the least significant first.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Wide<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Wide<WORDS> {
    /// A word and the next.
    #[inline(always)]
    fn pair(&self, index: usize) -> u128 {
        u128::from(self.word(index.wrapping_add(1))) << 64 | u128::from(self.word(index))
    }

    /// Each word is replaced by the one `offset` places after it.
    #[inline(always)]
    fn words_moved(mut self, offset: isize) -> Self {
        // A few words stay in registers if they move one place at a time.
        let (times, step) = if WORDS <= 4 { (offset.abs(), offset.signum()) } else { (1, offset) };
        for _ in 0..times {
            self = Self::from_words(|index| self.word(index.wrapping_add_signed(step)));
        }
        self
    }
}

impl<const WORDS: usize> PartialEq for Wide<WORDS> {
    /// The derived comparison calls `memcmp`, which forces the words out of their registers.
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        (0..WORDS).fold(0, |differences, index| differences | (self.0[index] ^ other.0[index])) == 0
    }
}

#[inline(always)]
fn filled<const WORDS: usize>(word: impl Fn(usize) -> u64) -> [u64; WORDS] {
    let mut words = [0; WORDS];
    for (index, slot) in words.iter_mut().enumerate() {
        *slot = word(index);
    }
    words
}

#[inline(never)]
fn filled_out_of_line<const WORDS: usize>(word: impl Fn(usize) -> u64) -> [u64; WORDS] {
    filled(word)
}

impl<const WORDS: usize> Mask for Wide<WORDS> {
    const BITS: u32 = 64 * WORDS as u32;
    const EMPTY: Self = Self([0; WORDS]);

    #[inline(always)]
    fn from_words(word: impl Fn(usize) -> u64) -> Self {
        // Inlining every operation on a very wide mask costs far more to compile than it saves.
        Self(if WORDS <= 8 { filled(word) } else { filled_out_of_line(word) })
    }
    #[inline(always)]
    fn word(&self, index: usize) -> u64 {
        self.0.get(index).copied().unwrap_or(0)
    }
    #[inline(always)]
    fn size(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }
    #[inline(always)]
    fn least(self) -> u32 {
        let first = self.0.iter().position(|&word| word != 0);
        first.map_or(Self::BITS, |index| 64 * index as u32 + self.0[index].least())
    }
    #[inline(always)]
    fn end(self) -> u32 {
        let last = self.0.iter().rposition(|&word| word != 0);
        last.map_or(0, |index| 64 * index as u32 + self.0[index].end())
    }
    #[inline(always)]
    fn without_least(self) -> Self {
        self & !Self::single(self.least())
    }
    #[inline(always)]
    fn single(number: u32) -> Self {
        Self::from_words(|index| u64::from(index == number as usize / 64) << (number % 64))
    }
    #[inline(always)]
    fn below(end: u32) -> Self {
        Self::from_words(|index| !u64::MAX.unbounded_shl(end.saturating_sub(64 * index as u32)))
    }
}

impl<const WORDS: usize> BitAnd for Wide<WORDS> {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self::from_words(|index| self.0[index] & other.0[index])
    }
}

impl<const WORDS: usize> BitOr for Wide<WORDS> {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self::from_words(|index| self.0[index] | other.0[index])
    }
}

impl<const WORDS: usize> Not for Wide<WORDS> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self::from_words(|index| !self.0[index])
    }
}

impl<const WORDS: usize> Shl<u32> for Wide<WORDS> {
    type Output = Self;
    #[inline(always)]
    fn shl(self, distance: u32) -> Self {
        let moved = self.words_moved(-((distance / 64) as isize));
        Self::from_words(|index| {
            (moved.pair(index.wrapping_sub(1)) << (distance % 64) >> 64) as u64
        })
    }
}

impl<const WORDS: usize> Shr<u32> for Wide<WORDS> {
    type Output = Self;
    #[inline(always)]
    #[allow(clippy::suspicious_arithmetic_impl, reason = "it moves by words and then by bits")]
    fn shr(self, distance: u32) -> Self {
        let moved = self.words_moved((distance / 64) as isize);
        Self::from_words(|index| (moved.pair(index) >> (distance % 64)) as u64)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn check<M: Mask>(numbers: &BTreeSet<u32>, distance: u32) {
        let distance = distance % M::BITS;
        let set: Vec<u32> = numbers.iter().copied().filter(|&number| number < M::BITS).collect();
        let mask = set.iter().fold(M::EMPTY, |mask, &number| mask | M::single(number));
        let list = |mask: M| mask.elements().collect::<Vec<_>>();
        let moved = |step: i32| -> Vec<u32> {
            let moved = set.iter().filter_map(|number| number.checked_add_signed(step));
            moved.filter(|&number| number < M::BITS).collect()
        };
        assert_eq!(list(mask), set);
        assert_eq!(mask.size() as usize, set.len());
        assert_eq!(mask.end(), set.last().map_or(0, |last| last + 1));
        assert_eq!(list(mask << distance), moved(distance as i32));
        assert_eq!(list(mask >> distance), moved(-(distance as i32)));
        assert_eq!(list(M::below(distance)), (0..distance).collect::<Vec<_>>());
        assert_eq!(mask.resized::<Wide<5>>().resized::<M>(), mask);
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn masks_of_every_width_behave_as_sets(
            numbers in prop::collection::btree_set(0..256u32, 0..60),
            distance in 0..256u32,
        ) {
            check::<u32>(&numbers, distance);
            check::<u64>(&numbers, distance);
            check::<u128>(&numbers, distance);
            check::<Wide<3>>(&numbers, distance);
            check::<Wide<4>>(&numbers, distance);
            check::<Wide<5>>(&numbers, distance);
        }
    }
}
