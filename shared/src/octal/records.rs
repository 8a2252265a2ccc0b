//! A hash table for keys of any length.

use crate::budget::{Budget, Stop};
use crate::memory::Metered;
use crate::mixing::MIXER;

/// Where a record starts among the words of its table. It is never 0, and is below 2^31.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Record(pub u32);

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    record: Record,
}

const VACANT: Slot = Slot { hash: 0, record: Record(0) };
const MAX_WORDS: usize = 1 << 31;

/// A hash table of records of any length, each a key and then a value, end to end in one array.
///
/// No key may be the start of another: let its first word decide its length.
pub struct Records {
    /// The first two are zero, and belong to no record.
    words: Metered<u32>,
    slots: Metered<Slot>,
    records: usize,
    budget: Budget,
}

#[inline]
pub fn hash(key: &[u32]) -> u32 {
    let mix = |hash: u64, &word| (hash.rotate_left(29) ^ u64::from(word)).wrapping_mul(MIXER);
    (key.iter().fold(MIXER, mix) >> 32) as u32
}

impl Records {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        Self::with_room(0, 0, budget)
    }

    /// It takes so many records of `length` words with no more memory.
    pub fn with_room(records: usize, length: usize, budget: &Budget) -> Result<Self, Stop> {
        let mut words = Metered::filled(0, 2, budget)?;
        words.make_room(records * length)?;
        let slots = Metered::filled(VACANT, (2 * records).next_power_of_two().max(64), budget)?;
        Ok(Self { words, slots, records: 0, budget: budget.clone() })
    }

    pub fn records(&self) -> usize {
        self.records
    }

    #[inline]
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The records in the order of their first storing, if each has `N` words.
    pub fn entries<const N: usize>(&self) -> impl Iterator<Item = &[u32; N]> {
        self.words[2..].as_chunks().0.iter()
    }

    /// The slot that holds the key, or the vacant one where it belongs.
    #[inline]
    fn probe(&self, key: &[u32], hash: u32) -> usize {
        let mask = self.slots.len() - 1;
        let mut index = hash as usize & mask;
        loop {
            let slot = self.slots[index];
            let stored = || self.words[slot.record.0 as usize..].iter();
            if slot.record == VACANT.record
                || slot.hash == hash && stored().zip(key).all(|(stored, word)| stored == word)
            {
                return index;
            }
            index = (index + 1) & mask;
        }
    }

    #[inline]
    pub fn get<const N: usize>(&self, key: &[u32]) -> Option<[u32; N]> {
        let record = self.slots[self.probe(key, hash(key))].record;
        let value = record.0 as usize + key.len();
        (record != VACANT.record).then(|| std::array::from_fn(|index| self.words[value + index]))
    }

    /// Stores a value, in place of any that the key has. All values of a table have one length.
    #[inline]
    pub fn set<const N: usize>(&mut self, key: &[u32], value: [u32; N]) -> Result<Record, Stop> {
        if 8 * self.records >= 5 * self.slots.len() {
            self.double()?;
        }
        let hash = hash(key);
        let index = self.probe(key, hash);
        let mut record = self.slots[index].record;
        if record == VACANT.record {
            let end = self.words.len() + key.len() + N;
            if end > MAX_WORDS {
                return Err(Stop::OutOfMemory { needed: 4 * end as u64, limit: 4 << 31 });
            }
            record = Record(self.words.len() as u32);
            self.words.make_room(key.len() + N)?;
            self.words.extend(key)?;
            self.words.extend(&value)?;
            self.slots[index] = Slot { hash, record };
            self.records += 1;
        } else {
            self.words[record.0 as usize + key.len()..][..N].copy_from_slice(&value);
        }
        Ok(record)
    }

    #[cold]
    fn double(&mut self) -> Result<(), Stop> {
        let mut slots = Metered::filled(VACANT, 2 * self.slots.len(), &self.budget)?;
        let mask = slots.len() - 1;
        for slot in self.slots.iter().filter(|slot| slot.record != VACANT.record) {
            let mut index = slot.hash as usize & mask;
            while slots[index].record != VACANT.record {
                index = (index + 1) & mask;
            }
            slots[index] = *slot;
        }
        self.slots = slots;
        Ok(())
    }
}
