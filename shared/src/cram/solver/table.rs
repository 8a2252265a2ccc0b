//! The transposition table, which threads share without locks.
//!
//! An entry is one atomic word: all but the top 16 bits of the cells, then the width, the work and
//! the [`Knowledge`]. The top bits are added to the number of the bucket, and there are always
//! enough buckets to tell them apart. So bucket and entry give back the whole shape: there is no
//! false hit. A race can only lose an entry, as can a full bucket.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, TryLockError};
use std::time::Duration;

use portable_atomic::AtomicU128;

use super::facts::Facts;
use super::knowledge::Knowledge;
use crate::budget::{Budget, Reservation, Stop};
use crate::cpu::prefetch;
use crate::cram::shape::Shape;
use crate::huge_pages::ask_for_huge_pages;
use crate::mask::{Mask, Word};
use crate::mixing::MIXER;

const SLOTS: usize = 4;
/// The fewest buckets to search with: they take all the entries made between two refreshes.
const LEAST_LENGTH: usize = 1024;
/// The buckets that are made or copied between two looks at the budget.
const STRIDE: usize = 1 << 16;
/// The facts whose buckets are fetched together.
const BATCH: usize = 256;
/// The bits of an entry that hold no cells.
const TAIL: u32 = 16;
/// The bits of an entry that are not its key.
const PAYLOAD: u32 = Knowledge::BITS + 3;

/// Entries within one cache line. An empty entry is 0, which no width is.
trait Bucket: Default {
    type Entry: Word;
    fn load(&self, slot: usize) -> Self::Entry;
    fn store(&self, slot: usize, entry: Self::Entry);
}

macro_rules! bucket {
    ($name:ident, $atomic:ty, $entry:ty, $bytes:literal) => {
        #[derive(Default)]
        #[repr(align($bytes))]
        struct $name([$atomic; SLOTS]);

        impl Bucket for $name {
            type Entry = $entry;

            #[inline(always)]
            fn load(&self, slot: usize) -> $entry {
                self.0[slot].load(Relaxed)
            }
            #[inline(always)]
            fn store(&self, slot: usize, entry: $entry) {
                self.0[slot].store(entry, Relaxed);
            }
        }
    };
}

bucket!(Narrow, AtomicU64, u64, 32);
bucket!(Wide, AtomicU128, u128, 64);

struct Buckets<B> {
    buckets: Vec<B>,
    _reserved: Reservation,
}

impl<B: Bucket> Buckets<B> {
    fn new(length: usize, budget: &Budget) -> Result<Self, Stop> {
        let (reserved, mut buckets) =
            (budget.reserve((length * size_of::<B>()) as u64)?, Vec::new());
        let (needed, limit) = (budget.memory_used(), budget.memory_limit());
        buckets.try_reserve_exact(length).map_err(|_| Stop::OutOfMemory { needed, limit })?;
        ask_for_huge_pages(buckets.spare_capacity_mut());
        while buckets.len() < length {
            budget.advance(1)?;
            buckets.resize_with(length.min(buckets.len() + STRIDE), B::default);
        }
        Ok(Self { buckets, _reserved: reserved })
    }

    /// The bucket of a key whose top bits are 0.
    #[inline(always)]
    fn home(&self, key: B::Entry) -> usize {
        let (low, high) = (key.widen() as u64, (key.widen() >> 64) as u64);
        let hash = (low ^ high.wrapping_mul(0xd6e8_feb8_6659_fd93)).wrapping_mul(MIXER);
        ((u128::from(hash) * self.buckets.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    fn bucket(&self, key: B::Entry, top: usize) -> &B {
        let index = self.home(key) + top;
        &self.buckets[index.min(index.wrapping_sub(self.buckets.len()))]
    }

    /// Says whether the key is new.
    #[inline(always)]
    fn put(&self, key: B::Entry, top: usize, mut knowledge: Knowledge, mut level: u32) -> bool {
        let bucket = self.bucket(key, top);
        // The slot of this key, or else an empty one, or else the cheapest to compute again.
        let mut best = u32::MAX;
        for slot in 0..SLOTS {
            let entry = bucket.load(slot);
            let payload = entry.widen() as u32 % (1 << PAYLOAD);
            let rank = u32::from(entry >> PAYLOAD != key) << PAYLOAD | payload;
            best = best.min(rank << 2 | slot as u32);
        }
        let (rank, slot) = (best >> 2, best as usize % SLOTS);
        let is_new = rank >> PAYLOAD != 0;
        if !is_new {
            knowledge = knowledge.and(Knowledge::from_bits(rank as u16));
            level = level.max(rank >> Knowledge::BITS);
        }
        let payload = level << Knowledge::BITS | u32::from(knowledge.bits());
        bucket.store(slot, key << PAYLOAD | B::Entry::truncate(payload.into()));
        is_new
    }

    fn enlarged(&self, length: usize, budget: &Budget) -> Result<Self, Stop> {
        let larger = Self::new(length, budget)?;
        for (index, bucket) in self.buckets.iter().enumerate() {
            if index % STRIDE == 0 {
                budget.advance(1)?;
            }
            for entry in (0..SLOTS).map(|slot| bucket.load(slot)) {
                if entry != B::Entry::EMPTY {
                    let (key, payload) = (entry >> PAYLOAD, entry.widen() as u16 % (1 << PAYLOAD));
                    let top = index.wrapping_sub(self.home(key));
                    let top = top.min(top.wrapping_add(self.buckets.len()));
                    let level = u32::from(payload) >> Knowledge::BITS;
                    larger.put(key, top, Knowledge::from_bits(payload), level);
                }
            }
        }
        Ok(larger)
    }
}

/// The buckets for shapes of one word size.
struct OfWordSize<B> {
    buckets: Arc<Buckets<B>>,
    /// Entries made: in the table, by all threads; in a view, since it was last refreshed.
    entries: usize,
}

impl<B: Bucket> OfWordSize<B> {
    fn new(budget: &Budget) -> Result<Self, Stop> {
        Ok(Self { buckets: Arc::new(Buckets::new(1, budget)?), entries: 0 })
    }

    fn view(&self) -> Self {
        Self { buckets: Arc::clone(&self.buckets), entries: 0 }
    }

    /// Makes enough buckets to tell apart all shapes of up to `area` cells.
    fn admit(&mut self, area: u32, budget: &Budget) -> Result<(), Stop> {
        let top_bits = (area.min(B::Entry::BITS) + TAIL).saturating_sub(B::Entry::BITS);
        let length = LEAST_LENGTH.max(1 << top_bits);
        if self.buckets.buckets.len() < length {
            self.buckets = Arc::new(self.buckets.enlarged(length, budget)?);
        }
        Ok(())
    }

    /// Adds the entries of a view, and makes the table larger if it is filling and there is room.
    fn count(&mut self, entries: usize, budget: &Budget) -> Result<(), Stop> {
        let length = self.buckets.buckets.len();
        self.entries += entries;
        if self.entries < length * SLOTS / 2 {
            return Ok(());
        }
        // An eighth is left to other shards, and to checks, which make tables of their own.
        let room = (budget.memory_limit() / 8 * 7).saturating_sub(budget.memory_used());
        let mut larger = usize::try_from(room / size_of::<B>() as u64).unwrap_or(usize::MAX);
        // Old and new buckets exist together, so the last step should be a long one.
        while larger / 4 >= 2 * length {
            larger /= 4;
        }
        if larger >= length + length / 2 {
            match self.buckets.enlarged(larger, budget) {
                Ok(buckets) => self.buckets = Arc::new(buckets),
                Err(Stop::OutOfMemory { .. }) => {}
                Err(stop) => return Err(stop),
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn split(shape: Shape<B::Entry>) -> (B::Entry, usize) {
        let key = (shape.cells << TAIL) >> PAYLOAD | B::Entry::truncate(shape.width.into());
        (key, (shape.cells >> (B::Entry::BITS - TAIL)).widen() as usize)
    }

    #[inline(always)]
    fn prefetch(&self, shape: Shape<B::Entry>) {
        let (key, top) = Self::split(shape);
        prefetch(std::slice::from_ref(self.buckets.bucket(key, top)), 0);
    }

    #[inline(always)]
    fn get(&self, shape: Shape<B::Entry>) -> Knowledge {
        let (key, top) = Self::split(shape);
        let (bucket, mut found) = (self.buckets.bucket(key, top), B::Entry::EMPTY);
        for slot in 0..SLOTS {
            let entry = bucket.load(slot);
            found = select_unpredictable(entry >> PAYLOAD == key, entry, found);
        }
        Knowledge::from_bits(found.widen() as u16)
    }

    #[inline(always)]
    fn put(&mut self, shape: Shape<B::Entry>, knowledge: Knowledge, work: u64) {
        let (key, top) = Self::split(shape);
        // The top three bits of the payload, so that the least payload is the cheapest entry.
        let level = (work | 1).ilog2().div_ceil(2).min(7);
        self.entries += usize::from(self.buckets.put(key, top, knowledge, level));
    }
}

/// One thread's hold on the table. It must be refreshed now and then, to follow the table's growth.
pub struct View {
    narrow: OfWordSize<Narrow>,
    wide: OfWordSize<Wide>,
}

impl View {
    #[inline(always)]
    pub fn prefetch<W: Word>(&self, shape: Shape<W>) {
        match is_narrow(shape) {
            true => self.narrow.prefetch(shape.cast()),
            false => self.wide.prefetch(shape.cast()),
        }
    }

    #[inline(always)]
    pub fn get<W: Word>(&self, shape: Shape<W>) -> Knowledge {
        if is_narrow(shape) { self.narrow.get(shape.cast()) } else { self.wide.get(shape.cast()) }
    }

    /// `work` is the number of positions that were searched to learn it.
    #[inline(always)]
    pub fn put<W: Word>(&mut self, shape: Shape<W>, knowledge: Knowledge, work: u64) {
        match is_narrow(shape) {
            true => self.narrow.put(shape.cast(), knowledge, work),
            false => self.wide.put(shape.cast(), knowledge, work),
        }
    }
}

#[inline(always)]
pub fn is_narrow<W: Word>(shape: Shape<W>) -> bool {
    W::BITS == 64 || shape.area() <= 64
}

/// What is known of the nimbers of regions. It starts small and grows as it fills.
pub struct NimberTable(Mutex<View>);

impl NimberTable {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        Ok(Self(Mutex::new(View {
            narrow: OfWordSize::new(budget)?,
            wide: OfWordSize::new(budget)?,
        })))
    }

    /// A view that may be used for shapes of up to `area` cells, and for no others.
    pub fn view(&self, area: u32, budget: &Budget) -> Result<View, Stop> {
        let mut table = lock(&self.0, budget)?;
        table.narrow.admit(area, budget)?;
        if area > 64 {
            table.wide.admit(area, budget)?;
        }
        Ok(View { narrow: table.narrow.view(), wide: table.wide.view() })
    }

    /// Grows the table if it is due, and brings the view up to date.
    pub fn refresh(&self, view: &mut View, budget: &Budget) -> Result<(), Stop> {
        let mut table = lock(&self.0, budget)?;
        table.narrow.count(view.narrow.entries, budget)?;
        table.wide.count(view.wide.entries, budget)?;
        *view = View { narrow: table.narrow.view(), wide: table.wide.view() };
        Ok(())
    }

    /// Adds what another solver has reported.
    pub fn learn(&self, facts: &[u8], budget: &Budget) -> Result<(), Stop> {
        let mut batch = Vec::with_capacity(BATCH);
        Facts(facts).read(|regions, knowledge, work| {
            if let &[region] = regions {
                batch.push((region, knowledge, work));
            }
            if batch.len() == BATCH { self.put_all(&mut batch, budget) } else { Ok(()) }
        })?;
        self.put_all(&mut batch, budget)
    }

    fn put_all(
        &self,
        batch: &mut Vec<(Shape, Knowledge, u64)>,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let Some(area) = batch.iter().map(|fact| fact.0.area()).max() else { return Ok(()) };
        let mut view = match self.view(area, budget) {
            // Facts for which there is no room are merely lost.
            Err(Stop::OutOfMemory { .. }) => {
                batch.clear();
                return Ok(());
            }
            view => view?,
        };
        batch.iter().for_each(|fact| view.prefetch(fact.0));
        batch.drain(..).for_each(|(region, knowledge, work)| view.put(region, knowledge, work));
        self.refresh(&mut view, budget)
    }
}

/// Polls, so that a thread that waits for another's copying can be cancelled and is not stalled.
fn lock<'a, T>(mutex: &'a Mutex<T>, budget: &Budget) -> Result<std::sync::MutexGuard<'a, T>, Stop> {
    loop {
        budget.advance(1)?;
        match mutex.try_lock() {
            Ok(guard) => return Ok(guard),
            Err(TryLockError::Poisoned(guard)) => return Ok(guard.into_inner()),
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_micros(20)),
        }
    }
}
