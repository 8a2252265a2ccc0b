//! `--nice`: giving way to the people who use the machine.
//!
//! The kernel weighs niceness only within one session or cgroup, and shares a core equally between
//! those. So the worker also watches what other programs use, and rests a thread for each such core.

use std::time::Duration;

use gamesweep_platform::core_ticks;

const GLANCE: Duration = Duration::from_millis(200);
/// A program that wants a core gets about half of it from the kernel. Less than this is background.
const IDLE_USE: f64 = 0.25;
/// The kernel's weights fall by this factor for each step of niceness.
const WEIGHT_STEP: f64 = 1.25;

/// From two readings of [`core_ticks`].
fn threads_to_rest(earlier: &[[u64; 2]], now: &[[u64; 2]], threads: u32) -> u32 {
    let [user, all] = [0, 1].map(|part| {
        let sum = |cores: &[[u64; 2]]| cores.iter().map(|ticks| ticks[part]).sum::<u64>();
        sum(now).saturating_sub(sum(earlier))
    });
    let cores = now.len() as u32;
    let used = f64::from(cores) * user as f64 / all.max(1) as f64;
    match (used - IDLE_USE).ceil() as u32 {
        0 => 0,
        wanted => threads.saturating_sub(cores.saturating_sub(wanted)),
    }
}

/// Call it before the solvers' threads start, so that they inherit the niceness.
pub fn give_way(niceness: i32, threads: u32) {
    // Only a lower priority can be had, so a worker that is nicer already stays as it is.
    let _ = rustix::process::setpriority_process(None, niceness);
    // Without a niceness, its own use would count as that of others.
    let is_nice = niceness > 0 && rustix::process::getpriority_process(None).is_ok_and(|it| it > 0);
    let Some(mut earlier) = core_ticks().filter(|_| is_nice) else { return };
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(GLANCE);
            let now = core_ticks().unwrap_or_else(|| earlier.clone());
            let resting = threads_to_rest(&earlier, &now, threads);
            earlier = now;
            gamesweep_shared::rest::ask_for(resting, WEIGHT_STEP.powi(-niceness));
        }
    });
}

#[test]
fn a_thread_rests_for_each_core_that_others_want() {
    let resting =
        |users: [u64; 2], threads| threads_to_rest(&[], &users.map(|it| [it, 100]), threads);
    assert_eq!(resting([5, 5], 8), 0);
    assert_eq!(resting([50, 0], 2), 1);
    assert_eq!(resting([100, 5], 2), 1);
    assert_eq!(resting([100, 0], 1), 0);
    assert_eq!(resting([100, 50], 2), 2);
}
