//! Each subject, against its slow twin and its known values.

mod partizan {
    mod measures;
    mod rulesets;
    mod text;
    mod values;
}
mod cram;
mod domineering;
mod heap_games;
mod infinite_quotients;
mod nim_values;
mod octal_closures;
mod octal_play;
mod octal_sections;
mod octal_spelling;
mod quotient_checker;
mod quotients;
mod sums;
#[path = "../twins/mod.rs"]
mod twins;

use gamesweep_shared::budget::Budget;
use gamesweep_shared::octal::quotient::{self, Solution};
use gamesweep_shared::partizan::Values;

fn store() -> Values {
    Values::new(&Budget::unlimited()).unwrap()
}

/// Not checked.
fn search(code: &str, to: u64, steps: u64) -> Solution {
    quotient::search(&code.parse().unwrap(), to, steps, &Budget::unlimited()).unwrap()
}
