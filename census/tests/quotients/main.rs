//! The `quotients` census, and the search and the checker behind it.

mod agreement;
mod checker;
mod contract;
mod known;
mod presented;
#[allow(dead_code, reason = "the staircase's tests use the rest")]
#[path = "../staircase/twin.rs"]
mod twin;

use gamesweep_census::bare::Bare;
use gamesweep_census::{Stage, Sweep, catalog};
use gamesweep_shared::budget::Budget;
use gamesweep_shared::octal::quotient::{self, Solution};
use serde_json::Value;

fn sweep(parameters: Value) -> Box<dyn Sweep> {
    catalog().sweep("quotients", &parameters).unwrap()
}

/// Gives the titles of the stages that were computed.
fn finish(store: &mut Bare, sweep: &dyn Sweep) -> Vec<String> {
    let mut titles = Vec::new();
    let whole = |stage: &Stage| {
        titles.push(stage.title.clone());
        stage.units
    };
    store.run(&catalog(), sweep, &[], &Budget::unlimited(), whole).unwrap();
    titles
}

fn table(store: &Bare, sweep: &dyn Sweep, name: &str) -> Vec<Vec<String>> {
    let rows = store.table(sweep, name).unwrap();
    rows.iter().map(|row| row.iter().map(ToString::to_string).collect()).collect()
}

/// The summary, the steps and the monoids of a sweep on an empty store.
fn tables(parameters: Value) -> [Vec<Vec<String>>; 3] {
    let (sweep, mut store) = (sweep(parameters), Bare::default());
    finish(&mut store, &*sweep);
    ["summary", "steps", "monoids"].map(|name| table(&store, &*sweep, name))
}

/// Not checked.
fn search(code: &str, to: u64, steps: u64) -> Solution {
    quotient::search(&code.parse().unwrap(), to, steps, &Budget::unlimited()).unwrap()
}

/// An octal code of up to five digits; one in six starts with 4.
fn random_code(random: &mut fastrand::Rng) -> String {
    let digits: String = (0..random.usize(1..=5)).map(|_| random.digit(8)).collect();
    format!("{}.{digits}", if random.u8(..6) == 0 { 4 } else { 0 })
}
