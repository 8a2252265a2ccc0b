//! The positions that a search has solved.
//!
//! A position of genus g is fixed by g bits: for each gap x, whether x + m is a gap too. That is
//! its Apéry set in unary, and about half as long as its mask. Each genus has a table of its own,
//! so an entry is only as long as it must be, and growing copies a small part of the whole.

use super::position::Position;
use crate::budget::{Budget, Reservation, Stop};
use crate::cpu::{Cpu, prefetch};
use crate::mask::Mask;
use crate::mixing::MIXER;

/// An entry starts with 0 if it is vacant, 1 for a P-position, and otherwise a winning move.
pub const VALUE_BITS: u32 = 12;
const VALUE: u64 = (1 << VALUE_BITS) - 1;

#[derive(Clone, Copy)]
pub struct Key<M> {
    /// The entry, with a value of 0.
    entry: M,
    genus: u32,
    hash: u64,
}

impl<M: Mask> Key<M> {
    /// The genus plus [`VALUE_BITS`] must be less than the width of the mask.
    #[inline(always)]
    pub fn new(cpu: impl Cpu, position: Position<M>) -> Self {
        let (gaps, upper) = (position.0, position.0 >> position.multiplicity());
        let (mut entry, mut length) = (M::EMPTY, 0);
        for index in 0..M::BITS as usize / 64 {
            let bits = cpu.extract(upper.word(index), gaps.word(index));
            entry = entry | bits.resized::<M>() << (length + VALUE_BITS);
            length += gaps.word(index).size();
        }
        let words = (0..M::BITS as usize / 64).map(|index| entry.word(index));
        Self { entry, genus: length, hash: hash(words) }
    }
}

/// Trailing zero words change nothing, so the width of a mask does not matter.
#[inline(always)]
fn hash(words: impl DoubleEndedIterator<Item = u64>) -> u64 {
    words.rfold(0, |hash, word| {
        let product = u128::from(hash ^ word) * u128::from(MIXER);
        ((product >> 64) as u64 ^ product as u64).wrapping_mul(0xd6e8_feb8_6659_fd93)
    })
}

/// Open addressing with linear probing. The standard tables need entries of a fixed length.
struct GenusTable {
    words: Vec<u64>,
    entry_words: usize,
    slots: usize,
    used: usize,
}

impl GenusTable {
    fn new(entry_words: usize, slots: usize) -> Self {
        Self { words: vec![0; entry_words * slots], entry_words, slots, used: 0 }
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.slots as u128) >> 64) as usize * self.entry_words
    }

    /// Where the first entry from `hash` on starts that is vacant or `is_wanted`.
    #[inline(always)]
    fn find(&self, hash: u64, is_wanted: impl Fn(&[u64]) -> bool) -> usize {
        let mut at = self.home(hash);
        while self.words[at] != 0 && !is_wanted(&self.words[at..at + self.entry_words]) {
            at += self.entry_words;
            if at == self.words.len() {
                at = 0;
            }
        }
        at
    }

    #[inline(always)]
    fn find_key<M: Mask>(&self, key: &Key<M>) -> usize {
        self.find(
            key.hash,
            #[inline(always)]
            |entry| {
                entry[0] & !VALUE == key.entry.word(0)
                    && (1..entry.len()).all(|index| entry[index] == key.entry.word(index))
            },
        )
    }

    fn grown(&self, slots: usize) -> Self {
        let mut larger = Self { used: self.used, ..Self::new(self.entry_words, slots) };
        for entry in self.words.chunks_exact(self.entry_words).filter(|entry| entry[0] != 0) {
            let key = [entry[0] & !VALUE].into_iter().chain(entry[1..].iter().copied());
            let at = larger.find(hash(key), |_| false);
            larger.words[at..at + entry.len()].copy_from_slice(entry);
        }
        larger
    }
}

pub struct Memo {
    by_genus: Vec<GenusTable>,
    memory: Reservation,
}

impl Memo {
    /// For positions up to `genus`.
    pub fn new(genus: u32, budget: &Budget) -> Result<Self, Stop> {
        const SLOTS: usize = 4;
        let lengths = (0..=genus).map(|genus| (genus + VALUE_BITS).div_ceil(64) as usize);
        let memory = budget.reserve((8 * SLOTS * lengths.clone().sum::<usize>()) as u64)?;
        Ok(Self {
            by_genus: lengths.map(|length| GenusTable::new(length, SLOTS)).collect(),
            memory,
        })
    }

    #[inline(always)]
    pub fn prefetch<M: Mask>(&self, key: &Key<M>) {
        let table = &self.by_genus[key.genus as usize];
        prefetch(&table.words, table.home(key.hash));
    }

    /// If the position is solved: a winning move, if it has one.
    #[inline(always)]
    pub fn get<M: Mask>(&self, key: &Key<M>) -> Option<Option<u32>> {
        let table = &self.by_genus[key.genus as usize];
        let value = (table.words[table.find_key(key)] & VALUE) as u32;
        (value > 0).then_some((value > 1).then_some(value))
    }

    /// The position is not there yet.
    #[inline(always)]
    pub fn insert<M: Mask>(&mut self, key: &Key<M>, winner: Option<u32>) -> Result<(), Stop> {
        let table = &mut self.by_genus[key.genus as usize];
        if 4 * (table.used + 1) > 3 * table.slots {
            let slots = table.slots + table.slots / 2;
            let (old, new) = (8 * table.words.len() as u64, (8 * slots * table.entry_words) as u64);
            self.memory.resize(self.memory.bytes() + new)?;
            *table = table.grown(slots);
            self.memory.resize(self.memory.bytes() - old)?;
        }
        let at = table.find(key.hash, |_| false);
        for (index, word) in table.words[at..at + table.entry_words].iter_mut().enumerate() {
            *word = key.entry.word(index);
        }
        table.words[at] |= u64::from(winner.unwrap_or(1));
        table.used += 1;
        Ok(())
    }
}
