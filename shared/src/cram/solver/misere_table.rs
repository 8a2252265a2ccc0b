//! What is known of misère positions. Their keys have any length, and are stored whole.

use std::hash::BuildHasher;
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::quality::FixedState;
use hashbrown::HashTable;

use super::facts::Facts;
use super::knowledge::Knowledge;
use crate::budget::{Budget, Reservation, Stop};
use crate::cram::shape::Shape;

#[derive(Clone, Copy)]
struct Entry {
    start: u32,
    length: u16,
    knowledge: Knowledge,
    /// The logarithm of the work that it took.
    level: u8,
}

impl Entry {
    fn key(self, keys: &[u8]) -> &[u8] {
        &keys[self.start as usize..][..self.length.into()]
    }
}

/// The bytes of keys that a segment has room for, for each entry.
const KEY_BYTES: usize = 16;
/// Hash tables hold seven entries for each eight slots.
const LEAST_ENTRIES: usize = 56;
/// So that an offset among the keys fits 32 bits.
const MOST_ENTRIES: usize = 7 << 25;

struct Segment {
    entries: HashTable<Entry>,
    keys: Vec<u8>,
    capacity: usize,
    reserved: Reservation,
}

pub fn hash(key: &[u8]) -> u64 {
    FixedState::default().hash_one(key)
}

fn bytes_for(capacity: usize) -> u64 {
    (capacity / 7 * 8 * (size_of::<Entry>() + 1) + capacity * KEY_BYTES) as u64
}

impl Segment {
    fn new(capacity: usize, budget: &Budget) -> Result<Self, Stop> {
        let reserved = budget.reserve(bytes_for(capacity))?;
        let keys = Vec::with_capacity(capacity * KEY_BYTES);
        Ok(Self { entries: HashTable::with_capacity(capacity), keys, capacity, reserved })
    }

    fn has_room(&self, key: &[u8]) -> bool {
        self.entries.len() < self.capacity && self.keys.len() + key.len() <= self.keys.capacity()
    }

    fn insert(&mut self, key: &[u8], knowledge: Knowledge, level: u8) {
        let (start, length) = (self.keys.len() as u32, key.len() as u16);
        self.keys.extend(key);
        let entry = Entry { start, length, knowledge, level };
        self.entries.insert_unique(hash(key), entry, |entry| hash(entry.key(&self.keys)));
    }

    /// Doubles, or else forgets the cheaper half. An eighth of the memory is left to others.
    fn make_room(&mut self, budget: &Budget) {
        let room = (budget.memory_limit() / 8 * 7).saturating_sub(budget.memory_used());
        if self.capacity < MOST_ENTRIES
            && 2 * self.reserved.bytes() <= room
            && let Ok(mut larger) = Self::new(2 * self.capacity, budget)
        {
            for entry in &self.entries {
                larger.insert(entry.key(&self.keys), entry.knowledge, entry.level);
            }
            *self = larger;
            return;
        }
        // This copy is one segment's entries, and is short-lived: that eighth covers it.
        let mut kept: Vec<Entry> = self.entries.drain().collect();
        kept.sort_unstable_by_key(|entry| std::cmp::Reverse((entry.level, entry.start)));
        kept.truncate(kept.len() / 2);
        kept.sort_unstable_by_key(|entry| entry.start);
        let mut end = 0;
        for mut entry in kept {
            let (start, length) = (entry.start as usize, usize::from(entry.length));
            self.keys.copy_within(start..start + length, end);
            (entry.start, end) = (end as u32, end + length);
            let hash_of = |entry: &Entry| hash(entry.key(&self.keys));
            self.entries.insert_unique(hash_of(&entry), entry, hash_of);
        }
        self.keys.truncate(end);
    }
}

/// Each has its own lock, and grows or forgets by itself.
const SEGMENTS: usize = 64;

pub struct MisereTable(Vec<Mutex<Segment>>);

impl MisereTable {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        let segments = (0..SEGMENTS).map(|_| Segment::new(LEAST_ENTRIES, budget).map(Mutex::new));
        segments.collect::<Result<_, _>>().map(Self)
    }

    pub fn key<'a>(regions: &[Shape], buffer: &'a mut Vec<u8>) -> &'a [u8] {
        buffer.clear();
        regions.iter().for_each(|region| region.write(buffer));
        buffer
    }

    /// A hash table uses the lowest and the highest bits of a hash, so these are from the middle.
    fn segment(&self, hash: u64) -> MutexGuard<'_, Segment> {
        self.0[(hash >> 40) as usize % SEGMENTS].lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, key: &[u8]) -> Knowledge {
        let hash = hash(key);
        let Segment { entries, keys, .. } = &*self.segment(hash);
        let entry = entries.find(hash, |entry| entry.key(keys) == key);
        entry.map_or(Knowledge::default(), |entry| entry.knowledge)
    }

    /// Adds what another solver has reported.
    pub fn learn(&self, facts: &[u8], budget: &Budget) -> Result<(), Stop> {
        let mut key = Vec::new();
        Facts(facts).read(|regions, knowledge, work| {
            self.put(Self::key(regions, &mut key), knowledge, work, budget);
            Ok(())
        })
    }

    /// `work` is the number of positions that were searched to learn it.
    pub fn put(&self, key: &[u8], knowledge: Knowledge, work: u64, budget: &Budget) {
        let (hash, level) = (hash(key), (work | 1).ilog2() as u8);
        let segment = &mut *self.segment(hash);
        if let Some(entry) = segment.entries.find_mut(hash, |it| it.key(&segment.keys) == key) {
            (entry.knowledge, entry.level) =
                (entry.knowledge.and(knowledge), entry.level.max(level));
            return;
        }
        if !segment.has_room(key) {
            segment.make_room(budget);
        }
        if segment.has_room(key) {
            segment.insert(key, knowledge, level);
        }
    }
}
