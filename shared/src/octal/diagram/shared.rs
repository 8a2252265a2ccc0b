//! A store of nodes that threads use side by side, with no locks.
//!
//! It has a fixed size. The thread that fills it raises a flag, at which all of them halt, and its
//! owner then enlarges or empties it. Every operation is a function of its operands alone, so the
//! caches may lose anything, and two threads may compute the same thing.

use std::ops::Range;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize};

use super::operations::{Diagram, HEADER, Halt, Operation};
use crate::budget::{Budget, Stop};
use crate::memory::Metered;
use crate::mixing::MIXER;
use crate::octal::records::hash;
use crate::octal::tuning::STEPS_BETWEEN_REVIEWS;

/// Nodes stay below 2^31, which leaves a bit to mark the keys of other operations than unions.
const MAX_WORDS: usize = 1 << 29;
/// A thread takes this many words at a time.
const CHUNK: usize = 256;

/// Each half of an entry holds the whole key and half of the result, so an entry that is read
/// while it is overwritten is at worst a miss. The key's first 16 bits are implied by its place.
#[derive(Default)]
#[repr(align(16))]
struct Entry([AtomicU64; 2]);

struct Cache(Metered<Entry>);

impl Cache {
    fn new(entries: usize, budget: &Budget) -> Result<Self, Stop> {
        Metered::of_defaults(entries.max(1 << 16), budget).map(Self)
    }

    #[inline]
    fn entry(&self, key: u64) -> &[AtomicU64; 2] {
        &self.0[(key >> (64 - self.0.len().trailing_zeros())) as usize].0
    }

    #[inline]
    fn get(&self, key: u64) -> Option<u32> {
        let [high, low] = self.entry(key).each_ref().map(|half| half.load(Acquire) ^ key << 16);
        ((high | low) >> 16 == 0).then_some((high << 16 | low) as u32)
    }

    #[inline]
    fn set(&self, key: u64, result: u32) {
        let [high, low] = self.entry(key);
        high.store(key << 16 | u64::from(result >> 16), Release);
        low.store(key << 16 | u64::from(result as u16), Release);
    }

    fn copy_to(&self, larger: &Self) {
        let spare_bits = self.0.len().trailing_zeros() - 16;
        for (place, Entry([high, _])) in (0u64..).zip(self.0.iter()) {
            let key = place >> spare_bits << 48 | high.load(Relaxed) >> 16;
            if let Some(result) = self.get(key).filter(|_| key << 16 != 0) {
                larger.set(key, result);
            }
        }
    }
}

pub struct Shared {
    words: Metered<AtomicU32>,
    taken: AtomicUsize,
    /// The hash and the place of each record, or 0. A record has at least four words, so at least half
    /// stay vacant.
    slots: Metered<AtomicU64>,
    cheap: Cache,
    costly: Cache,
    is_full: AtomicBool,
}

impl Shared {
    /// What a word takes, with its share of the slots and the caches.
    pub const BYTES_FOR_A_WORD: u64 = 13;

    /// `words` is a power of two.
    pub fn new(words: usize, budget: &Budget) -> Result<Self, Stop> {
        if words > MAX_WORDS {
            let bytes = |words| words as u64 * Self::BYTES_FOR_A_WORD;
            return Err(Stop::OutOfMemory { needed: bytes(words), limit: bytes(MAX_WORDS) });
        }
        Ok(Self {
            words: Metered::of_defaults(words, budget)?,
            taken: AtomicUsize::new(HEADER),
            slots: Metered::of_defaults(words / 2, budget)?,
            cheap: Cache::new(words / 4, budget)?,
            costly: Cache::new(words / 16, budget)?,
            is_full: AtomicBool::new(false),
        })
    }

    pub fn capacity(&self) -> usize {
        self.words.len()
    }

    /// The words in use. It is past the capacity once a thread has run out.
    pub fn taken(&self) -> usize {
        self.taken.load(Relaxed)
    }

    /// Makes every thread halt soon.
    pub fn halt(&self) -> Halt {
        self.is_full.store(true, Relaxed);
        Halt::Full
    }

    pub fn is_halted(&self) -> bool {
        self.is_full.load(Relaxed)
    }

    pub fn resume(&mut self) {
        *self.is_full.get_mut() = false;
    }

    /// Makes it twice as large. All nodes stay what they are.
    pub fn double(&mut self, budget: &Budget) -> Result<(), Stop> {
        let mut larger = Self::new(2 * self.capacity(), budget)?;
        for (new, old) in larger.words.iter_mut().zip(self.words.iter_mut()) {
            *new.get_mut() = *old.get_mut();
        }
        *larger.taken.get_mut() = self.taken().min(self.capacity());
        let mask = larger.slots.len() - 1;
        for slot in self.slots.iter_mut().map(|slot| *slot.get_mut()).filter(|&slot| slot != 0) {
            let mut index = (slot >> 32) as usize & mask;
            while *larger.slots[index].get_mut() != 0 {
                index = (index + 1) & mask;
            }
            *larger.slots[index].get_mut() = slot;
        }
        self.cheap.copy_to(&larger.cheap);
        self.costly.copy_to(&larger.costly);
        *self = larger;
        Ok(())
    }

    /// Forgets every node.
    pub fn clear(&mut self) {
        *self.taken.get_mut() = HEADER;
        self.slots.fill_with(Default::default);
        self.cheap.0.fill_with(Default::default);
        self.costly.0.fill_with(Default::default);
    }

    /// The cache for an operation, and its key. The product with an odd number loses no bit.
    #[inline]
    fn cache_for(&self, operation: Operation) -> (&Cache, u64) {
        let (cache, first, second) = match operation {
            Operation::Union(first, second) => (&self.cheap, first.0, second.0),
            Operation::Shift(node, heap) => (&self.cheap, node.0, 1 << 31 | u32::from(heap)),
            Operation::Costly(kind, first, second) => {
                (&self.costly, first, 1 << 31 | (kind as u32) << 27 | second)
            }
        };
        (cache, (u64::from(first) << 32 | u64::from(second)).wrapping_mul(MIXER))
    }
}

/// One thread's use of a shared store, until the next halt.
pub struct View<'a> {
    pub store: &'a Shared,
    words: &'a [AtomicU32],
    /// The words that this thread has taken and not used.
    free: Range<usize>,
    stack: Metered<u32>,
    pub budget: &'a Budget,
    pub steps: u64,
    pub max_steps: u64,
    next_review: u64,
}

impl<'a> View<'a> {
    pub fn new(store: &'a Shared, budget: &'a Budget) -> Result<Self, Stop> {
        Ok(Self {
            store,
            words: &store.words,
            free: 0..0,
            stack: Metered::new(budget)?,
            budget,
            steps: 0,
            max_steps: u64::MAX,
            next_review: STEPS_BETWEEN_REVIEWS,
        })
    }

    /// Counts work that is not on nodes, and heeds a halt or a cancellation.
    #[inline]
    pub fn advance(&mut self, work: u64) -> Result<(), Halt> {
        self.budget.advance(work)?;
        if self.store.is_halted() { Err(Halt::Full) } else { Ok(()) }
    }

    #[cold]
    fn review(&mut self) -> Result<(), Halt> {
        self.next_review = self.steps + STEPS_BETWEEN_REVIEWS;
        self.advance(STEPS_BETWEEN_REVIEWS)?;
        if self.steps > self.max_steps { Err(Halt::Spent) } else { Ok(()) }
    }
}

impl Diagram for View<'_> {
    const TAG_BITS: u32 = 2;

    #[inline]
    fn word(&self, place: usize) -> u32 {
        self.words[place].load(Relaxed)
    }

    #[inline]
    fn stack(&mut self) -> &mut Metered<u32> {
        &mut self.stack
    }

    #[inline]
    fn intern(&mut self, start: usize, children: usize) -> Result<u32, Halt> {
        let (record, slots) = (&self.stack[start..][..HEADER + children], &*self.store.slots);
        let hash = hash(record);
        let mut index = hash as usize & (slots.len() - 1);
        loop {
            let mut slot = slots[index].load(Acquire);
            if slot == 0 {
                if self.free.len() < record.len() {
                    let length = record.len().max(CHUNK);
                    let first = self.store.taken.fetch_add(length, Relaxed);
                    if first + length > self.words.len() {
                        return Err(self.store.halt());
                    }
                    self.free = first..first + length;
                }
                // The record is written before its slot shows it to other threads.
                let place = self.free.start;
                for (word, &value) in self.words[place..].iter().zip(record) {
                    word.store(value, Relaxed);
                }
                let own = u64::from(hash) << 32 | place as u64;
                match slots[index].compare_exchange(0, own, AcqRel, Acquire) {
                    Ok(_) => {
                        self.free.start += record.len();
                        return Ok(place as u32);
                    }
                    Err(other) => slot = other,
                }
            }
            let stored = || self.words[slot as u32 as usize..].iter().map(|it| it.load(Relaxed));
            if (slot >> 32) as u32 == hash && stored().zip(record).all(|(it, &word)| it == word) {
                return Ok(slot as u32);
            }
            index = (index + 1) & (slots.len() - 1);
        }
    }

    #[inline]
    fn admit(&self, _: usize) -> Result<(), Halt> {
        Ok(())
    }

    #[inline]
    fn recall(&self, operation: Operation) -> Option<u32> {
        let (cache, key) = self.store.cache_for(operation);
        cache.get(key)
    }

    #[inline]
    fn remember(&mut self, operation: Operation, result: u32) -> Result<(), Stop> {
        let (cache, key) = self.store.cache_for(operation);
        cache.set(key, result);
        Ok(())
    }

    #[inline]
    fn step(&mut self, steps: u64) -> Result<(), Halt> {
        self.steps += steps;
        if self.steps >= self.next_review { self.review() } else { Ok(()) }
    }
}
