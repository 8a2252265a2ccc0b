//! A sweep with published results, for the tests to disturb.

use std::ops::RangeInclusive;
use std::time::Duration;

use serde_json::Value;

use crate::lab::{Outcome, wait_until};

/// Each takes half again as long as the last, and a test goes on until its faults are over.
const GENERA: RangeInclusive<usize> = 63..=72;
const COUNTS: &str = include_str!("../known/semigroup_counts.csv");

/// The CSV of `semigroups --genus GENUS`.
pub fn published_counts(genus: usize) -> String {
    COUNTS.lines().skip(1).take(genus + 2).flat_map(|line| [line, "\n"]).collect()
}

/// For conditions that take a process to find out.
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    wait_until(what, || {
        holds() || {
            std::thread::sleep(Duration::from_millis(200));
            false
        }
    });
}

/// Runs gamesweep with these arguments, beside the coordinator's store.
pub struct Client<F>(pub F);

impl<F: Fn(&str) -> Outcome> Client<F> {
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        let outcome = self.0(arguments);
        assert_eq!(outcome.code, Some(0), "{arguments}: {}", outcome.stderr);
        outcome.stdout
    }

    pub fn status(&self, table: &str) -> Vec<Value> {
        let status = self.ok("status --access gamesweep-store/reader.json --format json");
        serde_json::from_str::<Value>(&status).unwrap()["tables"][table].as_array().unwrap().clone()
    }

    pub fn wait_for_workers(&self, count: usize) {
        eventually(&format!("there are {count} workers"), || self.status("workers").len() == count);
    }

    /// The last sweep's row of `status`. Its label is `counts` and its genus.
    fn sweep(&self) -> Option<Value> {
        self.status("sweeps").into_iter().max_by_key(genus_of)
    }

    pub fn label(&self) -> String {
        format!("counts{}", genus_of(&self.sweep().unwrap()))
    }

    /// Submits the first sweep, or checks a finished one and submits a larger one.
    /// So no test rests on how fast its machine is.
    pub fn keep_sweeping(&self) {
        let genus = match self.sweep() {
            None => *GENERA.start(),
            Some(sweep) if sweep["state"] == "finished" => {
                self.assert_it_finishes_right();
                genus_of(&sweep) + 1
            }
            Some(_) => return,
        };
        assert!(GENERA.contains(&genus), "every sweep finished before its faults did");
        self.ok(&format!("submit semigroups --genus {genus} --label counts{genus}"));
    }

    /// Until `count` workers of that name have each delivered a shard, and are in another.
    pub fn wait_until_busy(&self, name: &str, count: usize) {
        let is_busy = |it: &&Value| {
            let is_named = it["worker"].as_str().unwrap().starts_with(&format!("{name}@"));
            is_named && it["finished_shards"] != 0 && it["running_shards"] != 0
        };
        eventually(&format!("{count} of {name} are in a shard"), || {
            self.keep_sweeping();
            self.status("workers").iter().filter(is_busy).count() == count
        });
    }

    /// It may take long on a slow machine, so only a standstill fails.
    pub fn assert_it_finishes_right(&self) {
        let progress = || self.sweep().unwrap()["progress"].as_f64().unwrap();
        let is_finished = || self.sweep().unwrap()["state"] == "finished";
        while !is_finished() {
            let before = progress();
            eventually("the sweep advances", || progress() > before || is_finished());
            std::thread::sleep(Duration::from_secs(1));
        }
        let counts = self.ok(&format!("results {} --format csv", self.label()));
        assert_eq!(counts, published_counts(genus_of(&self.sweep().unwrap())));
        self.ok("verify");
    }
}

fn genus_of(sweep: &Value) -> usize {
    sweep["label"].as_str().unwrap().strip_prefix("counts").unwrap().parse().unwrap()
}
