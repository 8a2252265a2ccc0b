//! The `staircase` census.

mod agreement;
mod contract;
mod known;
#[allow(dead_code, reason = "the tests of the subject use the rest")]
#[path = "../../../shared/tests/twins/octal.rs"]
mod twin;

use gamesweep_census::MemoryStore;
use gamesweep_census::{Sweep, catalog};
use gamesweep_shared::budget::Budget;
use serde_json::Value;

/// A finished sweep.
struct Finished {
    sweep: Box<dyn Sweep>,
    store: MemoryStore,
}

impl Finished {
    fn new(parameters: Value, on_request: &[String]) -> Self {
        let (sweep, mut store) = (sweep(parameters), MemoryStore::default());
        store
            .run(&catalog(), &*sweep, on_request, &Budget::unlimited(), |stage| stage.grain)
            .unwrap();
        Self { sweep, store }
    }

    fn table(&self, name: &str) -> Vec<Vec<String>> {
        table(&self.store, &*self.sweep, name)
    }
}

fn sweep(parameters: Value) -> Box<dyn Sweep> {
    catalog().sweep("staircase", &parameters).unwrap()
}

fn table(store: &MemoryStore, sweep: &dyn Sweep, name: &str) -> Vec<Vec<String>> {
    store.texts(sweep, name).unwrap()
}
