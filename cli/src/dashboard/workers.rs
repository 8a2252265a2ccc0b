//! Workers as the dashboard shows them: one for each name, with a speed.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use gamesweep_proto::v1 as wire;
use serde::Serialize;

/// If the processes of one worker differ, the first of these is shown.
pub const STATES: [&str; 4] = ["quarantined", "working", "idle", "silent"];
const WINDOW: Duration = Duration::from_secs(60);
/// Shards aim at a second, so a shorter time would give mostly noise.
const SHORTEST_WINDOW: Duration = Duration::from_secs(2);

#[derive(Default, Serialize)]
pub struct Worker {
    pub name: String,
    pub state: String,
    pub threads: u64,
    pub memory: u64,
    pub running_shards: u64,
    pub finished_shards: u64,
    pub finished_units: u64,
    /// Not shards, which are cut to take every worker the same time.
    pub units_per_second: Option<f64>,
}

/// Each worker's count of finished units, at the times in the last minute when somebody looked.
#[derive(Default)]
pub struct Speeds(BTreeMap<String, VecDeque<(Instant, u64)>>);

impl Speeds {
    pub fn read(&mut self, processes: &[wire::Worker], now: Instant) -> Vec<Worker> {
        let mut workers = merged(processes);
        self.0.retain(|name, _| workers.contains_key(name.as_str()));
        for worker in workers.values_mut() {
            let (counts, count) =
                (self.0.entry(worker.name.clone()).or_default(), worker.finished_units);
            // A count that falls is that of a process that has joined again.
            if counts.back().is_some_and(|&(_, last)| last > count) {
                counts.clear();
            }
            counts.retain(|&(time, _)| now - time <= WINDOW);
            counts.push_back((now, count));
            let (then, before) = counts[0];
            worker.units_per_second = (now - then >= SHORTEST_WINDOW)
                .then(|| (count - before) as f64 / (now - then).as_secs_f64());
        }
        workers.into_values().collect()
    }
}

/// Two processes of one name are one worker, and Prometheus refuses a series that comes twice.
fn merged(processes: &[wire::Worker]) -> BTreeMap<&str, Worker> {
    let rank = |state: &str| STATES.iter().position(|&it| it == state).unwrap_or(STATES.len());
    let mut workers = BTreeMap::<&str, Worker>::new();
    for process in processes {
        let worker = workers.entry(&process.worker).or_default();
        worker.name.clone_from(&process.worker);
        if rank(&process.state) <= rank(&worker.state) {
            worker.state.clone_from(&process.state);
        }
        worker.threads += u64::from(process.threads);
        worker.memory = worker.memory.saturating_add(process.memory);
        worker.running_shards += process.running_shards;
        worker.finished_shards += process.finished_shards;
        worker.finished_units = worker.finished_units.saturating_add(process.finished_units);
    }
    workers
}

#[test]
fn speed_is_over_the_last_minute_and_starts_again_with_the_worker() {
    let (mut speeds, start) = (Speeds::default(), Instant::now());
    let mut speed = |second, finished_units| {
        let process = wire::Worker { worker: "a".into(), finished_units, ..Default::default() };
        speeds.read(&[process], start + Duration::from_secs(second))[0].units_per_second
    };
    let readings = [(0, 100), (30, 160), (90, 460), (91, 3), (97, 6)];
    let speeds = readings.map(|(second, units)| speed(second, units));
    assert_eq!(speeds, [None, Some(2.0), Some(5.0), None, Some(0.5)]);
}
