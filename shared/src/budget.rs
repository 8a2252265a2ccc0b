//! What a solver may use, and how it is told to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use bytesize::ByteSize;

/// Why a solver gave up. Neither cause says anything about the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// [`Budget::cancel`] was called.
    #[error("cancelled")]
    Cancelled,
    /// A reservation would have passed the limit.
    #[error(
        "out of memory: at least {} is needed, and the budget is {}",
        ByteSize(*needed),
        ByteSize(*limit)
    )]
    OutOfMemory {
        /// Bytes in use, with those that were refused.
        needed: u64,
        /// Bytes allowed.
        limit: u64,
    },
}

#[derive(Debug)]
struct Memory {
    limit: u64,
    used: AtomicU64,
}

#[derive(Debug, Default)]
struct Signals {
    cancelled: AtomicBool,
    suspended: AtomicBool,
    progress: AtomicU64,
}

/// A limit on memory, a way to cancel, and a count of work done. Clones share all three.
///
/// ```
/// use gamesweep_shared::budget::Budget;
///
/// let budget = Budget::with_memory(1000);
/// let table = budget.reserve(800).unwrap();
/// assert!(budget.reserve(800).is_err());
/// drop(table);
/// assert!(budget.reserve(800).is_ok());
/// ```
#[derive(Clone, Debug)]
pub struct Budget {
    memory: Arc<Memory>,
    signals: Arc<Signals>,
}

impl Budget {
    /// A budget that never runs out of memory.
    pub fn unlimited() -> Self {
        Self::with_memory(u64::MAX)
    }

    /// A budget of `limit` bytes.
    pub fn with_memory(limit: u64) -> Self {
        Self {
            memory: Arc::new(Memory { limit, used: AtomicU64::new(0) }),
            signals: Arc::default(),
        }
    }

    /// A budget that draws on the same memory, but is cancelled and counted by itself.
    pub fn sibling(&self) -> Self {
        Self { memory: Arc::clone(&self.memory), signals: Arc::default() }
    }

    /// Bytes allowed.
    pub fn memory_limit(&self) -> u64 {
        self.memory.limit
    }

    /// Bytes reserved now.
    pub fn memory_used(&self) -> u64 {
        self.memory.used.load(Relaxed)
    }

    /// Reserves `bytes` until the reservation is dropped. Call it before allocating.
    pub fn reserve(&self, bytes: u64) -> Result<Reservation, Stop> {
        let mut reservation = Reservation { memory: Arc::clone(&self.memory), bytes: 0 };
        reservation.resize(bytes)?;
        Ok(reservation)
    }

    /// Counts `steps` of work, and fails once the budget is cancelled.
    ///
    /// Solvers call this many times a second: one whose count stands still is taken for stalled.
    #[inline]
    pub fn advance(&self, steps: u64) -> Result<(), Stop> {
        self.signals.progress.fetch_add(steps, Relaxed);
        crate::rest::take_if_wanted();
        if self.is_suspended() {
            crate::rest::take_while(|| self.is_suspended() && !self.is_cancelled());
        }
        if self.is_cancelled() { Err(Stop::Cancelled) } else { Ok(()) }
    }

    /// The steps counted so far.
    pub fn progress(&self) -> u64 {
        self.signals.progress.load(Relaxed)
    }

    /// Makes the solver return [`Stop::Cancelled`] soon.
    pub fn cancel(&self) {
        self.signals.cancelled.store(true, Relaxed);
    }

    /// Holds a shard's thread in [`Budget::advance`], or lets it go on.
    #[doc(hidden)]
    pub fn set_suspended(&self, is_suspended: bool) {
        self.signals.suspended.store(is_suspended, Relaxed);
    }

    #[doc(hidden)]
    #[inline]
    pub fn is_suspended(&self) -> bool {
        self.signals.suspended.load(Relaxed)
    }

    /// Whether [`Budget::cancel`] was called.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.signals.cancelled.load(Relaxed)
    }
}

/// Memory reserved from a [`Budget`], and given back on drop.
#[derive(Debug)]
pub struct Reservation {
    memory: Arc<Memory>,
    bytes: u64,
}

impl Reservation {
    /// Bytes reserved.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Changes the reservation to `bytes`. On failure it is as it was.
    pub fn resize(&mut self, bytes: u64) -> Result<(), Stop> {
        let Memory { limit, used } = &*self.memory;
        let after = |used: u64| (used - self.bytes).saturating_add(bytes);
        used.fetch_update(Relaxed, Relaxed, |used| {
            Some(after(used)).filter(|&after| after <= *limit && after < u64::MAX)
        })
        .map_err(|used| Stop::OutOfMemory { needed: after(used), limit: *limit })?;
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.memory.used.fetch_sub(self.bytes, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refused_resize_keeps_the_reservation() {
        let budget = Budget::with_memory(100);
        let mut reserved = budget.reserve(60).unwrap();
        assert_eq!(reserved.resize(101), Err(Stop::OutOfMemory { needed: 101, limit: 100 }));
        assert_eq!(budget.memory_used(), 60);
        reserved.resize(10).unwrap();
        assert_eq!(budget.memory_used(), 10);
    }

    #[test]
    fn siblings_share_memory_but_not_cancellation() {
        let budget = Budget::with_memory(100);
        let sibling = budget.sibling();
        let _reserved = sibling.reserve(70).unwrap();
        sibling.cancel();
        assert!(budget.reserve(40).is_err());
        assert_eq!(sibling.advance(1), Err(Stop::Cancelled));
        assert_eq!(budget.advance(1), Ok(()));
    }
}
