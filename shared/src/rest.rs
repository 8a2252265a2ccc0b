//! Resting solver threads, so that other programs get their cores.
//!
//! Like niceness, it applies to the whole process. Threads rest in [`crate::budget::Budget::advance`].

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::time::{Duration, Instant};

const REST: Duration = Duration::from_millis(100);

static WANTED: AtomicU32 = AtomicU32::new(0);
static RESTING: AtomicU32 = AtomicU32::new(0);
static WORK_MICROSECONDS: AtomicU64 = AtomicU64::new(0);

thread_local! {
    /// `None` on a thread that never rests.
    static NEXT_REST: Cell<Option<Instant>> = const { Cell::new(None) };
}

pub fn allow_on_this_thread() {
    NEXT_REST.set(Some(Instant::now()));
}

/// From now on so many threads rest at a time. After a rest, each works for `share` of its length.
pub fn ask_for(threads: u32, share: f64) {
    WORK_MICROSECONDS.store(REST.mul_f64(share).as_micros() as u64, Relaxed);
    WANTED.store(threads, Relaxed);
}

#[inline]
pub(crate) fn take_if_wanted() {
    if WANTED.load(Relaxed) > 0 {
        take();
    }
}

#[cold]
fn take() {
    let join = |resting| (resting < WANTED.load(Relaxed)).then_some(resting + 1);
    if NEXT_REST.get().is_some_and(|time| Instant::now() >= time)
        && RESTING.fetch_update(Relaxed, Relaxed, join).is_ok()
    {
        std::thread::sleep(REST);
        RESTING.fetch_sub(1, Relaxed);
        NEXT_REST
            .set(Some(Instant::now() + Duration::from_micros(WORK_MICROSECONDS.load(Relaxed))));
    }
}
