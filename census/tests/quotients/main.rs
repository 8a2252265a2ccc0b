//! The `quotients` census.

mod contract;
mod known;
#[allow(dead_code, reason = "the tests of the subject use the rest")]
#[path = "../../../shared/tests/twins/presented.rs"]
mod presented;
mod shifts;
#[allow(dead_code, reason = "the tests of the subject use the rest")]
#[path = "../../../shared/tests/twins/octal.rs"]
mod twin;

use gamesweep_census::MemoryStore;
use gamesweep_census::{Stage, Sweep, catalog};
use gamesweep_shared::budget::Budget;
use serde_json::Value;

fn sweep(parameters: Value) -> Box<dyn Sweep> {
    catalog().sweep("quotients", &parameters).unwrap()
}

/// Gives the titles of the stages that were computed.
fn finish(store: &mut MemoryStore, sweep: &dyn Sweep) -> Vec<String> {
    let mut titles = Vec::new();
    let whole = |stage: &Stage| {
        titles.push(stage.title.clone());
        stage.units
    };
    store.run(&catalog(), sweep, &[], &Budget::unlimited(), whole).unwrap();
    titles
}

fn table(store: &MemoryStore, sweep: &dyn Sweep, name: &str) -> Vec<Vec<String>> {
    store.texts(sweep, name).unwrap()
}

/// The summary, the steps and the monoids of a sweep on an empty store.
fn tables(parameters: Value) -> [Vec<Vec<String>>; 3] {
    let (sweep, mut store) = (sweep(parameters), MemoryStore::default());
    finish(&mut store, &*sweep);
    ["summary", "steps", "monoids"].map(|name| table(&store, &*sweep, name))
}
