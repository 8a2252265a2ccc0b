//! Misère quotients heap by heap, and their periods. **Internal**: any release may change it.
//!
//! [`search`] gives each heap its value by the mex rule (`extension`), and asks the diagram for a
//! larger monoid where there is none (`growth`). [`check`] then confirms the result by itself.

mod checker;
mod effort;
mod elements;
mod extension;
mod growth;
mod guess;
mod model;
mod monoid;
mod needs;
mod options;
mod order;
mod presentation;
mod search;
mod words;

use serde::{Deserialize, Serialize};

use super::rules::Game;
use crate::budget::Budget;

pub use checker::{Rejection, check};
pub use monoid::{Element, IDENTITY, Monoid};
pub use order::{Quotient, quotients};
pub use presentation::{Relation, relations};
pub use search::search;
pub use words::Words;

/// Effort is counted in millions of steps.
pub const DEFAULT_EFFORT: u64 = 5;
pub const MAX_EFFORT: u64 = 1_000_000;
pub const STEPS_IN_EFFORT: u64 = 1_000_000;
/// The largest heap whose value is computed, and not read from a period.
pub const LAST_HEAP: u64 = 1_000_000;

/// A heap at which the quotient grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    pub heap: u64,
    pub order: u64,
    pub p_portion: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// The values so far prove that heap n + `period` has that of heap n, for all n ≥ `preperiod`.
    Solved { period: u64, preperiod: u64 },
    /// The last heap that was asked for has a value, and no period is proved.
    Reached,
    /// The effort ran out at the next heap, whose quotient may or may not be finite.
    Limit { next_order_at_least: u64 },
}

/// The quotient of a game at some heap.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Solution {
    pub ending: Ending,
    pub steps: Vec<Step>,
    pub monoid: Monoid,
    /// The pretending function, from heap 0 on.
    pub values: Vec<Element>,
}

impl Solution {
    /// Searches up to heap `to`, and checks what it finds.
    pub fn find(game: &Game, to: u64, effort: u64, budget: &Budget) -> Result<Self, Rejection> {
        let solution = search(game, to, effort.min(MAX_EFFORT) * STEPS_IN_EFFORT, budget)?;
        check(game, &solution, budget)?;
        Ok(solution)
    }

    /// The last heap whose value is listed.
    pub fn heap(&self) -> u64 {
        self.values.len() as u64 - 1
    }

    /// `None` past the last heap, unless the game is solved.
    pub fn value(&self, heap: u64) -> Option<Element> {
        let heap = match self.ending {
            Ending::Solved { period, preperiod } if heap >= preperiod => {
                preperiod + (heap - preperiod) % period
            }
            _ => heap,
        };
        self.values.get(usize::try_from(heap).ok()?).copied()
    }
}
