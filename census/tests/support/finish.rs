//! Running a sweep whole.

use gamesweep_census::{MemoryStore, Stage, Sweep, catalog};
use gamesweep_shared::budget::Budget;

/// Gives the titles of the stages that were computed.
pub fn finish(store: &mut MemoryStore, sweep: &dyn Sweep) -> Vec<String> {
    let mut titles = Vec::new();
    let whole = |stage: &Stage| {
        titles.push(stage.title.clone());
        stage.units
    };
    store.run(&catalog(), sweep, &[], &Budget::unlimited(), whole).unwrap();
    titles
}
