//! A directory of heads, by their fingerprints.
//!
//! A head's fingerprint is the sum, modulo 2^96, of a fixed random number for each heap. So a
//! move changes it by an addition, and looking it up is one visit to memory. Two heads are
//! confused only if their sums agree, and among 2^30 of them the odds of that are about 2^-37.

use std::num::{NonZeroU32, Wrapping};

use crate::budget::{Budget, Stop};
use crate::cpu::prefetch;
use crate::memory::Metered;
use crate::octal::rules::Heap;

/// It lies in the upper bits, so that it shares a word with a number.
pub type Fingerprint = Wrapping<u128>;

const NUMBER_BITS: u32 = 32;

pub fn fingerprint_of(heap: Heap) -> Fingerprint {
    let hash = blake3::hash(&heap.to_le_bytes());
    Wrapping(u128::from_le_bytes(std::array::from_fn(|at| hash.as_bytes()[at])) << NUMBER_BITS)
}

/// A head with the number of its strip.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Entry(u128);

/// Nothing has the number 0.
const VACANT: Entry = Entry(0);

impl Entry {
    pub fn new(head: Fingerprint, number: u32) -> Self {
        Self(head.0 | u128::from(number))
    }

    pub fn head(self) -> Fingerprint {
        Wrapping(self.0 >> NUMBER_BITS << NUMBER_BITS)
    }

    pub fn number(self) -> u32 {
        self.0 as u32
    }
}

/// A line of the processor's cache, filled from the front. Its overflow goes to the next.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Bucket([Entry; 4]);

impl Bucket {
    /// The number, or 0. It has no branch, which would often be mispredicted.
    #[inline]
    fn find(&self, Wrapping(head): Fingerprint) -> u32 {
        let (high, low) = ((head >> 64) as u64, head as u64);
        self.0.iter().fold(0, |found, entry| {
            let rest = entry.0 as u64 ^ low;
            let differs = (entry.0 >> 64) as u64 ^ high | rest >> NUMBER_BITS;
            found | rest as u32 & u32::from(differs == 0).wrapping_neg()
        })
    }

    #[inline]
    fn has_room(&self) -> bool {
        self.0[3] == VACANT
    }
}

pub struct Directory {
    buckets: Metered<Bucket>,
    count: usize,
}

impl Directory {
    /// A table that is five eighths full with so many heads.
    pub fn with_room(count: usize, budget: &Budget) -> Result<Self, Stop> {
        let buckets = Self::bytes_for(count as u64) / size_of::<Bucket>() as u64;
        let buckets = Metered::filled(Bucket([VACANT; 4]), buckets as usize + 16, budget)?;
        Ok(Self { buckets, count: 0 })
    }

    pub fn bytes_for(count: u64) -> u64 {
        count.saturating_mul(size_of::<Entry>() as u64 * 8) / 5
    }

    pub fn count(&self) -> usize {
        self.count
    }

    #[inline]
    fn home(&self, Wrapping(head): Fingerprint) -> usize {
        // The halves are mixed again, because sums of the same few numbers cluster.
        let (high, low) = ((head >> 64) as u64, head as u64);
        let hash = (high ^ high >> 32).wrapping_mul(low | 1);
        ((u128::from(hash) * self.buckets.len() as u128) >> 64) as usize
    }

    #[inline]
    fn after(&self, index: usize) -> usize {
        if index + 1 == self.buckets.len() { 0 } else { index + 1 }
    }

    /// Starts to load what a look-up will read.
    #[inline]
    pub fn prefetch(&self, head: Fingerprint) {
        prefetch(&self.buckets, self.home(head));
    }

    #[inline]
    pub fn get(&self, head: Fingerprint) -> Option<NonZeroU32> {
        let mut index = self.home(head);
        loop {
            match self.buckets[index].find(head) {
                0 if self.buckets[index].has_room() => return None,
                0 => index = self.after(index),
                number => return NonZeroU32::new(number),
            }
        }
    }

    /// A head that has a number keeps it.
    #[inline]
    pub fn add(&mut self, entry: Entry, budget: &Budget) -> Result<(), Stop> {
        if self.count >= 3 * self.buckets.len() {
            *self = self.filtered(self.count + self.count / 2, |_| true, budget)?;
        }
        let mut index = self.home(entry.head());
        while self.buckets[index].find(entry.head()) == 0 {
            if let Some(vacant) = self.buckets[index].0.iter_mut().find(|it| **it == VACANT) {
                *vacant = entry;
                self.count += 1;
                break;
            }
            index = self.after(index);
        }
        Ok(())
    }

    /// A directory with room for `count` heads, of the entries that are kept.
    #[cold]
    pub fn filtered(
        &self,
        count: usize,
        is_kept: impl Fn(Entry) -> bool,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let mut copy = Self::with_room(count, budget)?;
        for chunk in self.buckets.chunks(1 << 14) {
            budget.advance(1)?;
            let entries = chunk.iter().flat_map(|bucket| bucket.0);
            for entry in entries.filter(|&entry| entry != VACANT && is_kept(entry)) {
                copy.add(entry, budget)?;
            }
        }
        Ok(copy)
    }
}
