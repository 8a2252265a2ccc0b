//! The positions that some thread is in the middle of, so that others can take other moves.
//!
//! This is Weill's ABDADA. A mark may be lost or mistaken, so it only ever changes the order of work.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::budget::{Budget, Reservation, Stop};

const SLOT_BITS: u32 = 13;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    /// By another machine. This is never sent.
    Elsewhere = 0,
    Begun = 1,
    Solved = 2,
    Abandoned = 3,
}

/// The hash of a position, whose lowest bits give way to its [`State`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Mark(pub u64);

impl Mark {
    #[inline(always)]
    pub fn new(hash: u64, state: State) -> Self {
        Self(hash & !3 | state as u64)
    }
}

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
    pub fn contains(&self, hash: u64) -> bool {
        let mark = Mark::new(hash, State::Begun);
        self.slot(mark).load(Relaxed) | 1 == mark.0
    }

    #[inline(always)]
    fn slot(&self, mark: Mark) -> &AtomicU64 {
        &self.slots[(mark.0 >> (64 - SLOT_BITS)) as usize]
    }

    #[inline(always)]
    pub(super) fn has(&self, mark: Mark) -> bool {
        self.slot(mark).load(Relaxed) == mark.0
    }

    /// Sets the mark of another machine.
    pub(super) fn learn(&self, mark: Mark) {
        match mark == Mark::new(mark.0, State::Begun) {
            true => self.slot(mark).store(Mark::new(mark.0, State::Elsewhere).0, Relaxed),
            false => self.set(mark),
        }
    }

    /// Only a position that is begun can end.
    pub(super) fn set(&self, mark: Mark) {
        if self.contains(mark.0) != (mark == Mark::new(mark.0, State::Begun)) {
            self.slot(mark).store(mark.0, Relaxed);
        }
    }
}
