//! A sweep with published results, for the tests to disturb.

use serde_json::Value;

use crate::lab::Outcome;
use crate::turn::eventually;

/// Enough work to outlast the faults. The tests pause it while they wait for something else.
const GENUS: usize = 63;
const COUNTS: &str = include_str!("../../shared/tests/data/semigroup_counts.csv");

/// The CSV of `semigroups --genus GENUS`.
pub fn published_counts(genus: usize) -> String {
    COUNTS.lines().skip(1).take(genus + 2).flat_map(|line| [line, "\n"]).collect()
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

    pub fn submit(&self) {
        self.ok(&format!("submit semigroups --genus {GENUS} --label counts"));
    }

    /// Until a worker of that name has delivered a shard since it joined, and is in another.
    pub fn wait_until_busy(&self, name: &str) {
        eventually(&format!("{name} is in a shard"), || {
            self.assert_unfinished();
            self.status("workers").iter().any(|it| {
                let is_named = it["worker"].as_str().unwrap().starts_with(&format!("{name}@"));
                is_named && it["finished_shards"] != 0 && it["running_shards"] != 0
            })
        });
    }

    fn progress(&self) -> f64 {
        self.status("sweeps")[0]["progress"].as_f64().unwrap()
    }

    pub fn assert_unfinished(&self) {
        assert_ne!(self.status("sweeps")[0]["state"], "finished", "raise GENUS");
    }

    /// It may take long on a slow machine, so only a standstill fails.
    pub fn assert_it_finishes_right(&self) {
        let is_finished = || self.status("sweeps")[0]["state"] == "finished";
        while !is_finished() {
            let before = self.progress();
            eventually("the sweep advances", || self.progress() > before || is_finished());
            std::thread::sleep(std::time::Duration::from_secs(1));
        }
        assert_eq!(self.ok("results counts --format csv"), published_counts(GENUS));
        self.ok("verify");
    }
}
