//! The `cram` and `cram-sums` censuses.

#[allow(dead_code, reason = "the tests of the subject use the rest")]
#[path = "../../../shared/tests/twins/cram.rs"]
mod plain;
mod stages;
mod sums;
mod values;

use gamesweep_census::MemoryStore;
use gamesweep_census::{Stage, catalog};
use gamesweep_shared::budget::Budget;
use serde_json::Value;

type Rows = Vec<Vec<String>>;

/// Finishes a sweep in `store`, and gives its tables.
fn run_in(
    store: &mut MemoryStore,
    census: &str,
    parameters: &Value,
    cut: impl FnMut(&Stage) -> u64,
) -> Vec<Rows> {
    let sweep = catalog().sweep(census, parameters).unwrap();
    store.run(&catalog(), &*sweep, &[], &Budget::unlimited(), cut).unwrap();
    sweep.tables().iter().map(|table| store.texts(&*sweep, table.name).unwrap()).collect()
}

/// The first table of a sweep.
fn run(census: &str, parameters: Value) -> Rows {
    run_in(&mut MemoryStore::default(), census, &parameters, |stage| stage.grain).remove(0)
}

/// The rows of a file of known values, without its source line and its header.
fn known(text: &str) -> Rows {
    text.lines().skip(2).map(|line| line.split(',').map(String::from).collect()).collect()
}

fn column(rows: &Rows, index: usize) -> Vec<&str> {
    rows.iter().map(|row| &row[index][..]).collect()
}
