//! `/metrics`, in Prometheus's text format. The names and labels are promised to users.

use std::fmt::Write;

use gamesweep_proto::v1::{Sweep, SweepState};

use super::overview::Overview;
use super::workers::{self, Worker};

pub const CONTENT_TYPE: &str = "text/plain; version=0.0.4; charset=utf-8";

/// A name, its help, and how it is read from a sweep or a worker.
type Measure<T> = (&'static str, &'static str, fn(&T) -> Option<f64>);

const OF_A_SWEEP: [Measure<Sweep>; 7] = [
    ("sweep_progress_ratio", "The estimated share that is done.", |it| Some(it.progress)),
    ("sweep_remaining_seconds", "The estimated time left.", |it| it.seconds_left),
    ("sweep_checked_ratio", "The share of the work that was done twice.", |it| Some(it.checked)),
    ("sweep_finished_stages", "Stages in the store.", |it| Some(it.finished_stages as f64)),
    ("sweep_running_shards", "Shards being computed.", |it| {
        Some(it.open_stages.iter().map(|stage| stage.running_shards).sum::<u64>() as f64)
    }),
    ("sweep_computed_seconds", "The time that workers spent on the stored shards.", |it| {
        Some(it.contributors.iter().fold(0.0, |seconds, worker| seconds + worker.seconds))
    }),
    ("sweep_problems", "Problems that status lists.", |it| Some(it.problems.len() as f64)),
];

const OF_A_WORKER: [Measure<Worker>; 5] = [
    ("worker_threads", "Shards that it can compute at once.", |it| Some(it.threads as f64)),
    ("worker_memory_bytes", "The most memory that it may use.", |it| Some(it.memory as f64)),
    ("worker_running_shards", "Shards that it holds.", |it| Some(it.running_shards as f64)),
    ("worker_finished_shards_total", "Shards that it has delivered since it joined.", |it| {
        Some(it.finished_shards as f64)
    }),
    ("worker_finished_units_total", "The units in those shards.", |it| {
        Some(it.finished_units as f64)
    }),
];

/// `prometheus-client` does not escape labels. `prometheus` drops a family that has no sample, and
/// takes as many lines to feed as this takes to write.
#[derive(Default)]
struct Exposition {
    text: String,
    family: &'static str,
}

impl Exposition {
    fn family(&mut self, name: &'static str, help: &str) {
        let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
        let _ = writeln!(self.text, "# HELP gamesweep_{name} {help}");
        let _ = writeln!(self.text, "# TYPE gamesweep_{name} {kind}");
        self.family = name;
    }

    fn sample(&mut self, labels: &[(&str, &str)], value: f64) {
        let label = |(name, text): &(&str, &str)| {
            let text = text.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
            format!("{name}=\"{text}\"")
        };
        let labels = labels.iter().map(label).collect::<Vec<_>>().join(",");
        let labels = if labels.is_empty() { labels } else { format!("{{{labels}}}") };
        let _ = writeln!(self.text, "gamesweep_{}{labels} {value}", self.family);
    }
}

pub fn metrics(Overview { version, sweeps, workers, warnings, .. }: &Overview) -> String {
    let mut page = Exposition::default();
    page.family("build_info", "The coordinator's release.");
    page.sample(&[("version", version)], 1.0);
    page.family("warnings_total", "Warnings that the coordinator has logged since it started.");
    page.sample(&[], *warnings as f64);

    page.family("sweeps", "Sweeps in each state.");
    for state in (1..).map_while(|number| SweepState::try_from(number).ok()) {
        let count = sweeps.iter().filter(|sweep| sweep.state() == state).count();
        page.sample(&[("state", &state.name())], count as f64);
    }
    page.family("sweep_info", "Each sweep's label, census and state.");
    for sweep in sweeps {
        let (Sweep { id, label, census, .. }, state) = (sweep, sweep.state().name());
        page.sample(&[("sweep", id), ("label", label), ("census", census), ("state", &state)], 1.0);
    }
    for (name, help, measure) in OF_A_SWEEP {
        page.family(name, help);
        for (sweep, value) in sweeps.iter().filter_map(|it| Some((it, measure(it)?))) {
            page.sample(&[("sweep", &sweep.id)], value);
        }
    }

    page.family("workers", "Workers in each state.");
    for state in workers::STATES {
        let count = workers.iter().filter(|worker| worker.state == state).count();
        page.sample(&[("state", state)], count as f64);
    }
    page.family("worker_info", "Each worker's state.");
    for worker in workers {
        page.sample(&[("worker", &worker.name), ("state", &worker.state)], 1.0);
    }
    for (name, help, measure) in OF_A_WORKER {
        page.family(name, help);
        for (worker, value) in workers.iter().filter_map(|it| Some((it, measure(it)?))) {
            page.sample(&[("worker", &worker.name)], value);
        }
    }
    page.text
}
