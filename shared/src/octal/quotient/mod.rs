//! Misère quotients heap by heap, and their periods.
//!
//! [`search`] gives each heap its value by the mex rule (`extension`), and asks the diagram for a
//! larger monoid where there is none (`growth`). [`check`] then confirms the result by itself.
//! Where the effort runs out, [`Proof::find`] may show that the next quotient is infinite.

mod certificate;
mod checker;
mod effort;
mod elements;
mod extension;
mod growth;
mod infinite;
mod monoid;
mod needs;
mod options;
mod order;
mod presentation;
mod search;
mod shift;
mod solution;
mod words;

use super::rules::Game;
use crate::budget::Budget;

pub use certificate::{CertificateError, Confirmed, Periodic, QuotientCertificate};
pub use checker::{Rejection, check};
pub use elements::{Element, IDENTITY};
pub use infinite::{Counter, Family, Flaw, LAST_INFINITE_HEAP, Proof, ProofNode, check_proof};
pub use monoid::Monoid;
pub use order::{Quotient, quotients};
pub use presentation::relations;
pub use search::search;
pub use shift::{Shift, StandardForm};
pub use solution::{Ending, LAST_HEAP, Solution, Step};
pub use words::{Relation, Words};

/// Effort is counted in millions of steps.
pub const DEFAULT_EFFORT: u64 = 5;
pub const MAX_EFFORT: u64 = 1_000_000;
pub const STEPS_IN_EFFORT: u64 = 1_000_000;

impl Solution {
    /// Searches up to heap `to`, and checks what it finds.
    pub fn find(game: &Game, to: u64, effort: u64, budget: &Budget) -> Result<Self, Rejection> {
        let solution = search(game, to, effort.min(MAX_EFFORT) * STEPS_IN_EFFORT, budget)?;
        check(game, &solution, budget)?;
        Ok(solution)
    }
}
