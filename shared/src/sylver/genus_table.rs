//! The solved positions of one genus, which threads share without locks.
//!
//! It has open addressing with linear probing, and entries only as long as the genus needs. An entry
//! never changes once it is written, so no reader sees half of one.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::key::{self, P, VALUE, entry_words};
use crate::budget::{Budget, Reservation, Stop};
use crate::cpu::prefetch;
use crate::huge_pages::ask_for_huge_pages;

/// The first word of an entry whose others are being written. No move is so large.
const CLAIMED: u64 = VALUE;

/// On a cache line of their own, since readers never need them.
#[derive(Default)]
#[repr(align(64))]
struct Counts {
    entries: AtomicUsize,
    p_positions: AtomicUsize,
}

pub struct GenusTable {
    words: Vec<AtomicU64>,
    pub entry_words: usize,
    pub slots: usize,
    counts: Counts,
    _memory: Option<Reservation>,
}

impl GenusTable {
    /// It takes no entry, and next to no memory.
    pub fn empty(genus: u32) -> Self {
        let (words, entry_words) = (vec![AtomicU64::new(0)], entry_words(genus));
        Self { words, entry_words, slots: 0, counts: Counts::default(), _memory: None }
    }

    pub fn bytes(&self, slots: usize) -> u64 {
        (8 * slots * self.entry_words) as u64
    }

    pub fn p_positions(&self) -> usize {
        self.counts.p_positions.load(Relaxed)
    }

    /// Whether it should be replaced by a larger one. It takes some more entries meanwhile.
    #[inline(always)]
    pub fn is_crowded(&self) -> bool {
        4 * self.counts.entries.load(Relaxed) >= 3 * self.slots
    }

    /// A table of so many slots, with the entries that `keeps`, given their hashes and values.
    pub fn copy(
        &self,
        slots: usize,
        keeps: impl Fn(u64, u64) -> bool,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (memory, entry_words) = (budget.reserve(self.bytes(slots))?, self.entry_words);
        let mut words = Vec::with_capacity(slots * entry_words);
        ask_for_huge_pages(words.spare_capacity_mut());
        words.resize_with(slots * entry_words, AtomicU64::default);
        let mut copy =
            Self { words, entry_words, slots, counts: Counts::default(), _memory: Some(memory) };
        let (mut entries, mut p_positions) = (0, 0);
        for entry in self.words.chunks_exact(entry_words) {
            let value = entry[0].load(Acquire) & VALUE;
            if value == 0 || value == CLAIMED || entries >= slots / 8 * 7 {
                continue;
            }
            let hash = key::hash(entry_words, |index| entry[index].load(Relaxed));
            if keeps(hash, value) {
                let mut at = copy.home(hash);
                while *copy.words[at].get_mut() != 0 {
                    at = copy.next(at);
                }
                for (new, old) in copy.words[at..].iter_mut().zip(entry) {
                    *new.get_mut() = old.load(Relaxed);
                }
                (entries, p_positions) = (entries + 1, p_positions + usize::from(value == P));
            }
        }
        copy.counts = Counts { entries: entries.into(), p_positions: p_positions.into() };
        Ok(copy)
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.slots as u128) >> 64) as usize * self.entry_words
    }

    #[inline(always)]
    fn next(&self, at: usize) -> usize {
        if at + self.entry_words == self.words.len() { 0 } else { at + self.entry_words }
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        prefetch(&self.words, self.home(hash));
    }

    /// From `at` on, the entry with these words but for its value, or else a vacant one, with its value.
    #[inline(always)]
    fn find(&self, mut at: usize, word: &impl Fn(usize) -> u64) -> (usize, u64) {
        loop {
            let first = self.words[at].load(Acquire);
            let is_same = |index: usize| self.words[at + index].load(Relaxed) == word(index);
            if first == 0
                || (first ^ word(0)) & !VALUE == 0
                    && first != CLAIMED
                    && (1..self.entry_words).all(is_same)
            {
                return (at, first & VALUE);
            }
            at = self.next(at);
        }
    }

    /// 0 if it is not here.
    #[inline(always)]
    pub fn value(&self, hash: u64, word: impl Fn(usize) -> u64) -> u64 {
        self.find(self.home(hash), &word).1
    }

    /// Says whether there was room.
    #[inline(always)]
    pub fn insert(&self, hash: u64, word: impl Fn(usize) -> u64) -> bool {
        let (mut at, value) = self.find(self.home(hash), &word);
        if value != 0 {
            return true;
        }
        if self.counts.entries.fetch_add(1, Relaxed) >= self.slots / 8 * 7 {
            return false;
        }
        while self.words[at].compare_exchange(0, CLAIMED, Relaxed, Relaxed).is_err() {
            at = self.next(at);
        }
        (1..self.entry_words).for_each(|index| self.words[at + index].store(word(index), Relaxed));
        self.words[at].store(word(0), Release);
        if word(0) & VALUE == P {
            self.counts.p_positions.fetch_add(1, Relaxed);
        }
        true
    }
}
