//! The `forms`, `domineering`, `companies` and `recipes` censuses.

mod companies;
mod domineering;
mod forms;
#[allow(dead_code, reason = "the tests of the subject use the rest")]
#[path = "../../../shared/tests/twins/domineering.rs"]
mod grids;
mod hottest;
#[allow(dead_code, reason = "the tests of the subject use the rest")]
#[path = "../../../shared/tests/twins/measures.rs"]
mod measures;
mod pools;
mod recipes;
#[allow(dead_code, reason = "the tests of the subject use the rest")]
#[path = "../../../shared/tests/twins/rulesets.rs"]
mod rulesets;
#[allow(dead_code, reason = "the tests of the subject use the rest")]
#[path = "../../../shared/tests/twins/trees.rs"]
mod trees;

use gamesweep_census::MemoryStore;
use gamesweep_census::catalog;
use gamesweep_shared::budget::Budget;
use gamesweep_shared::partizan::Values;
use serde_json::Value;

type Rows = Vec<Vec<String>>;

fn store() -> Values {
    Values::new(&Budget::unlimited()).unwrap()
}

fn run(census: &str, parameters: &Value, table: &str, cut: Option<u64>) -> Rows {
    let (sweep, mut store) = (catalog().sweep(census, parameters).unwrap(), MemoryStore::default());
    let mut random = fastrand::Rng::with_seed(cut.unwrap_or(0));
    store.cold = cut.is_some();
    let units = |stage: &gamesweep_census::Stage| match cut {
        Some(_) => random.u64(1..=stage.units.div_ceil(3)),
        None => stage.units,
    };
    store.run(&catalog(), &*sweep, &[table.into()], &Budget::unlimited(), units).unwrap();
    store.texts(&*sweep, table).unwrap()
}

/// A table, from one shard for each stage.
fn table(census: &str, parameters: Value, table: &str) -> Rows {
    run(census, &parameters, table, None)
}

/// The same, checked against a run with random cuts and cold caches.
fn table_however_cut(census: &str, parameters: Value, table: &str) -> Rows {
    let rows = run(census, &parameters, table, None);
    assert_eq!(rows, run(census, &parameters, table, Some(rows.len() as u64)), "{parameters}");
    rows
}

fn refusal(census: &str, parameters: Value) -> String {
    catalog().sweep(census, &parameters).err().expect("it is accepted").0
}

/// The rows of a file of known values, after its source and its header.
fn known(text: &str) -> Rows {
    let mut reader = csv::ReaderBuilder::new().comment(Some(b'#')).from_reader(text.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

#[test]
fn the_self_tests_pass() {
    catalog().self_test().unwrap();
}
