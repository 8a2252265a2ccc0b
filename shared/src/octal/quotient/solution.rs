//! What a search for a quotient finds. The layout is that of stored results.

use serde::{Deserialize, Serialize};

use super::{Element, Monoid};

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
