//! The positions that some thread is in the middle of, so that others can put them off.
//!
//! This is Weill's ABDADA. A mark may be lost or mistaken, so it only ever changes the order of work.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::budget::{Budget, Reservation, Stop};

const SLOT_BITS: u32 = 13;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Begun = 1,
    Solved = 2,
    Abandoned = 3,
}

/// By the hash of a position, whose lowest bits give way to its mark.
pub struct Begun {
    slots: Vec<AtomicU64>,
    _memory: Reservation,
}

impl Begun {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        let _memory = budget.reserve(8 << SLOT_BITS)?;
        Ok(Self { slots: (0..1 << SLOT_BITS).map(|_| AtomicU64::new(0)).collect(), _memory })
    }

    #[inline(always)]
    fn slot(&self, hash: u64) -> &AtomicU64 {
        &self.slots[(hash >> (64 - SLOT_BITS)) as usize]
    }

    #[inline(always)]
    pub fn has(&self, hash: u64, mark: Mark) -> bool {
        self.slot(hash).load(Relaxed) == hash & !3 | mark as u64
    }

    pub fn begin(&self, hash: u64) {
        if !self.has(hash, Mark::Begun) {
            self.slot(hash).store(hash & !3 | Mark::Begun as u64, Relaxed);
        }
    }

    /// Replaces the mark of a position that is begun.
    #[inline(always)]
    pub fn end(&self, hash: u64, mark: Mark) {
        if self.has(hash, Mark::Begun) {
            self.slot(hash).store(hash & !3 | mark as u64, Relaxed);
        }
    }
}
