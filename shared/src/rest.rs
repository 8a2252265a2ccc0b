//! Resting solver threads: for other programs, for other shards, and while a sweep is paused.
//!
//! Like niceness, it applies to the whole process. Threads rest in [`crate::budget::Budget::advance`].
//! One may hold a lock there, so none rests for ever while another works.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI32, AtomicU64};
use std::time::{Duration, Instant};

const REST: Duration = Duration::from_millis(100);
/// The least work between two rests, in which another thread takes its turn to rest.
const TURN: Duration = Duration::from_millis(20);
/// A suspended thread has a turn this often, if others work.
const SUSPENSION: Duration = Duration::from_secs(1);

static FOR_OTHER_PROGRAMS: AtomicI32 = AtomicI32::new(0);
static WORK_MICROSECONDS: AtomicU64 = AtomicU64::new(0);
static ALLOWED: AtomicI32 = AtomicI32::new(0);
/// Threads that are in a shard, and not suspended.
static WORKING: AtomicI32 = AtomicI32::new(0);
static RESTING: AtomicI32 = AtomicI32::new(0);

thread_local! {
    /// `None` on a thread that is in no shard.
    static NEXT_REST: Cell<Option<Instant>> = const { Cell::new(None) };
    static SUSPENDED_FOR: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// So many more threads may work at a time, or fewer. Those beyond them take turns.
pub fn allow(threads: i32) {
    ALLOWED.fetch_add(threads, Relaxed);
}

/// From now on so many threads rest at a time. After a rest, each works for `share` of its length.
pub fn ask_for(threads: u32, share: f64) {
    WORK_MICROSECONDS.store(REST.mul_f64(share).as_micros() as u64, Relaxed);
    FOR_OTHER_PROGRAMS.store(threads as i32, Relaxed);
}

/// While it lives, the thread that made it is in a shard, and may be made to rest.
pub struct Working(Instant);

impl Working {
    pub fn begin() -> Self {
        let now = Instant::now();
        NEXT_REST.set(Some(now + TURN));
        SUSPENDED_FOR.set(Duration::ZERO);
        WORKING.fetch_add(1, Relaxed);
        Self(now)
    }

    /// Without the time for which it was suspended.
    pub fn elapsed(&self) -> Duration {
        self.0.elapsed().saturating_sub(SUSPENDED_FOR.get())
    }
}

impl Drop for Working {
    fn drop(&mut self) {
        NEXT_REST.set(None);
        WORKING.fetch_sub(1, Relaxed);
    }
}

#[inline]
pub(crate) fn take_if_wanted() {
    let excess = (WORKING.load(Relaxed) - ALLOWED.load(Relaxed)).max(0);
    let wanted = excess + FOR_OTHER_PROGRAMS.load(Relaxed);
    if wanted > 0 {
        take(wanted, excess > 0);
    }
}

fn is_due() -> bool {
    NEXT_REST.get().is_some_and(|time| Instant::now() >= time)
}

#[cold]
fn take(wanted: i32, takes_turns: bool) {
    let join = |resting| (resting < wanted).then_some(resting + 1);
    if RESTING.load(Relaxed) < wanted
        && is_due()
        && RESTING.fetch_update(Relaxed, Relaxed, join).is_ok()
    {
        std::thread::sleep(REST);
        RESTING.fetch_sub(1, Relaxed);
        let for_programs = Duration::from_micros(WORK_MICROSECONDS.load(Relaxed));
        NEXT_REST.set(Some(Instant::now() + if takes_turns { TURN } else { for_programs }));
    }
}

#[cold]
pub(crate) fn take_while(is_suspended: impl Fn() -> bool) {
    if !is_due() {
        return;
    }
    let start = Instant::now();
    WORKING.fetch_sub(1, Relaxed);
    while is_suspended() && (start.elapsed() < SUSPENSION || WORKING.load(Relaxed) == 0) {
        std::thread::sleep(REST);
    }
    WORKING.fetch_add(1, Relaxed);
    SUSPENDED_FOR.set(SUSPENDED_FOR.get() + start.elapsed());
    NEXT_REST.set(Some(Instant::now() + TURN));
}
