//! A cluster under random SIGKILLs and SIGSTOPs. `GAMESWEEP_SOAK_FAULTS` sets how many, and
//! `GAMESWEEP_SOAK_SEED` their order.

use std::time::Duration;

use rustix::process::Signal;

use crate::lab::{Lab, Process};
use crate::logs::{DEBUG_LOGS, acknowledged, assert_nothing_acknowledged_is_granted_again};

const SWEEPS: [&str; 2] =
    ["staircase dawson --to 24 --positions 4 --tests 3", "staircase 0.3122 --to 10"];

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

/// Member 0 is the coordinator.
fn start(lab: &Lab, member: usize) -> Process {
    lab.spawn(&match member {
        0 => format!("serve --lease-timeout 1 {DEBUG_LOGS}"),
        _ => format!(
            "work --access gamesweep-store/worker.json --name {member} --threads 1 {DEBUG_LOGS}"
        ),
    })
}

/// Finishes the sweeps under at most `faults` faults, and gives the number that fell.
fn round(random: &mut fastrand::Rng, faults: u64, calm: &[serde_json::Value]) -> u64 {
    let lab = Lab::new();
    for (label, sweep) in SWEEPS.iter().enumerate() {
        lab.ok(&format!("submit {sweep} --label sweep{label} --check 0.1"));
    }
    let mut members = vec![start(&lab, 0)];
    members[0].wait_for("Listening on");
    members.extend((1..=3).map(|member| start(&lab, member)));
    let watch = |label| {
        let watcher = format!("status sweep{label} --watch --access gamesweep-store/reader.json");
        lab.spawn(&watcher)
    };
    let mut watchers = [0, 1].map(watch);
    let (mut fallen, mut stopped) = (0, Vec::new());
    let is_quiet = |watchers: &mut [Process; 2]| {
        // A watcher that finds no coordinator at its first try gives up.
        for (label, watcher) in watchers.iter_mut().enumerate() {
            if watcher.has_ended() && watcher.stdout().is_empty() {
                *watcher = watch(label);
                return false;
            }
        }
        watchers.iter_mut().all(Process::has_ended)
    };
    while fallen < faults && !is_quiet(&mut watchers) {
        std::thread::sleep(Duration::from_millis(random.u64(..300)));
        for (member, _) in stopped.extract_if(.., |&mut (_, until)| until <= fallen) {
            Process::signal(&mut members[member], Signal::CONT);
        }
        let member = random.usize(..members.len());
        if random.bool() {
            members[member].signal(Signal::STOP);
            // Some are woken before their leases expire, and some after.
            stopped.push((member, fallen + random.u64(1..12)));
        } else {
            members[member].signal(Signal::KILL);
            crate::lab::wait_until("it is dead", || members[member].has_ended());
            members[member] = start(&lab, member);
        }
        fallen += 1;
    }
    members.iter_mut().for_each(|member| member.signal(Signal::CONT));
    members[0].wait_for("Listening on");
    for (label, calm) in calm.iter().enumerate() {
        assert_eq!(&lab.json(&format!("resume sweep{label} --wait"))["tables"], calm);
    }
    lab.ok("verify");
    let logs = lab.all_logs();
    assert!(!logs.contains("panicked") && !logs.contains("damaged"), "{logs}");
    assert_nothing_acknowledged_is_granted_again(&logs);
    println!("{fallen} faults, {} results acknowledged", acknowledged(&logs).len());
    assert!(fallen > 0, "the sweeps ended before any fault");
    fallen
}

#[test]
fn no_acknowledged_result_is_lost_and_the_tables_are_those_of_a_calm_run() {
    let calm = SWEEPS.map(|sweep| Lab::new().json(&format!("run {sweep}"))["tables"].take());
    let mut random = fastrand::Rng::with_seed(setting("GAMESWEEP_SOAK_SEED", 1));
    let mut faults = setting("GAMESWEEP_SOAK_FAULTS", 20);
    while faults > 0 {
        faults -= round(&mut random, faults, &calm);
    }
}
