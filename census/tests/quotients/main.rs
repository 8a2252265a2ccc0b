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

#[path = "../support/finish.rs"]
mod finish;

use gamesweep_census::MemoryStore;
use gamesweep_census::{Sweep, catalog};
use serde_json::Value;

use self::finish::finish;

fn sweep(parameters: Value) -> Box<dyn Sweep> {
    catalog().sweep("quotients", &parameters).unwrap()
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
