//! `--nice`: giving way to the people who use the machine.
//!
//! The kernel weighs niceness only within one session or cgroup, and shares a core equally between
//! those. So the worker also watches what other programs use, and rests a thread for each such core.

use std::time::Duration;

const GLANCE: Duration = Duration::from_millis(200);
/// A program that wants a core gets about half of it from the kernel. Less than this is background.
const IDLE_USE: f64 = 0.25;
/// The kernel's weights fall by this factor for each step of niceness.
const WEIGHT_STEP: f64 = 1.25;

/// Clock ticks on the cores that this process may use.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Ticks {
    cores: u32,
    /// Of programs that are not nice.
    user: u64,
    all: u64,
}

impl Ticks {
    /// `statistics` is the text of /proc/stat.
    fn parse(statistics: &str, is_ours: impl Fn(usize) -> bool) -> Self {
        let mut total = Self::default();
        for (core, rest) in
            statistics.lines().filter_map(|it| it.strip_prefix("cpu")?.split_once(' '))
        {
            if core.parse().is_ok_and(&is_ours) {
                // The later columns repeat parts of these.
                let ticks =
                    Vec::from_iter(rest.split(' ').take(8).filter_map(|it| it.parse::<u64>().ok()));
                total.cores += 1;
                total.user += ticks.first().unwrap_or(&0);
                total.all += ticks.iter().sum::<u64>();
            }
        }
        total
    }

    #[cfg(target_os = "linux")]
    fn now() -> Option<Self> {
        use rustix::thread::{CpuSet, sched_getaffinity};
        let (ours, text) =
            (sched_getaffinity(None).ok()?, std::fs::read_to_string("/proc/stat").ok()?);
        Some(Self::parse(&text, |core| core < CpuSet::MAX_CPU && ours.is_set(core)))
    }

    #[cfg(not(target_os = "linux"))]
    fn now() -> Option<Self> {
        None
    }

    fn threads_to_rest(self, earlier: Self, threads: u32) -> u32 {
        let (user, all) =
            (self.user.saturating_sub(earlier.user), self.all.saturating_sub(earlier.all));
        let used = f64::from(self.cores) * user as f64 / all.max(1) as f64;
        match (used - IDLE_USE).ceil() as u32 {
            0 => 0,
            wanted => threads.saturating_sub(self.cores.saturating_sub(wanted)),
        }
    }
}

/// Call it before the solvers' threads start, so that they inherit the niceness.
pub fn give_way(niceness: i32, threads: u32) {
    // Only a lower priority can be had, so a worker that is nicer already stays as it is.
    let _ = rustix::process::setpriority_process(None, niceness);
    // Without a niceness, its own use would count as that of others.
    let is_nice = niceness > 0 && rustix::process::getpriority_process(None).is_ok_and(|it| it > 0);
    let Some(mut earlier) = Ticks::now().filter(|_| is_nice) else { return };
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(GLANCE);
            let now = Ticks::now().unwrap_or(earlier);
            let resting = now.threads_to_rest(std::mem::replace(&mut earlier, now), threads);
            gamesweep_shared::rest::ask_for(resting, WEIGHT_STEP.powi(-niceness));
        }
    });
}

#[test]
fn a_thread_rests_for_each_core_that_others_want() {
    let resting = |users: [u32; 3], threads| {
        let line = |(core, user)| format!("cpu{core} {user} {} 0 0 0 0 0 0 7 7\n", 100 - user);
        let text =
            format!("cpu  9 9 9 9\n{}ctxt 5\n", String::from_iter((0..).zip(users).map(line)));
        Ticks::parse(&text, |core| core < 2).threads_to_rest(Ticks::default(), threads)
    };
    assert_eq!(resting([5, 5, 100], 8), 0);
    assert_eq!(resting([50, 0, 0], 2), 1);
    assert_eq!(resting([100, 5, 0], 2), 1);
    assert_eq!(resting([100, 0, 0], 1), 0);
    assert_eq!(resting([100, 50, 0], 2), 2);
}
