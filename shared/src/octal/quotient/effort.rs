//! Work counted in steps, so that every machine stops at the same place.

use crate::budget::Budget;
use crate::octal::diagram::Halt;

/// The steps that a search has left. A step is about one visit to a large table.
pub struct Effort {
    pub budget: Budget,
    allowed: u64,
    spent: u64,
    reported: u64,
}

const STEPS_BETWEEN_REPORTS: u64 = 1 << 10;

impl Effort {
    pub fn new(steps: u64, budget: &Budget) -> Self {
        Self { budget: budget.clone(), allowed: steps, spent: 0, reported: 0 }
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn left(&self) -> u64 {
        self.allowed.saturating_sub(self.spent)
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), Halt> {
        self.spent += steps as u64;
        if self.spent - self.reported >= STEPS_BETWEEN_REPORTS {
            self.budget.advance(self.spent - self.reported)?;
            self.reported = self.spent;
        }
        if self.spent > self.allowed { Err(Halt::Spent) } else { Ok(()) }
    }
}
