//! A search on several threads of one process.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Monitor;
use crate::budget::{Budget, Stop};

/// The answer of `ask` on this thread, while others ask the same and so do a part of its work.
pub fn with_helpers<T>(
    threads: u32,
    budget: &Budget,
    ask: impl Fn(&mut Monitor) -> Result<T, Stop> + Sync,
) -> Result<T, Stop> {
    let (is_over, ask) = (&AtomicBool::new(false), &ask);
    std::thread::scope(|scope| {
        let help = move || {
            let mut listener = |_: &mut Vec<u8>, _| {
                if is_over.load(Relaxed) { Err(Stop::Cancelled) } else { Ok(u64::MAX) }
            };
            let _ = ask(&mut Monitor::new(budget, Some(&mut listener)));
        };
        for _ in 1..threads {
            // A helper that cannot be started is done without.
            let _ = std::thread::Builder::new().spawn_scoped(scope, help);
        }
        let answer = ask(&mut Monitor::new(budget, None));
        is_over.store(true, Relaxed);
        answer
    })
}
