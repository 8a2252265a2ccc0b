//! What a search reports: the count of its work, and the facts that were expensive to find.

use crate::budget::{Budget, Stop};

/// The visits between two reports: a few milliseconds.
const INTERVAL: u64 = 2048;

/// Is given the latest facts and visits, and answers with the least work that is worth a fact.
pub type Listener<'a> = dyn FnMut(&mut Vec<u8>, u64) -> Result<u64, Stop> + 'a;

/// One thread's link to its budget, and to whoever listens.
pub struct Monitor<'a> {
    pub(crate) budget: &'a Budget,
    listener: Option<&'a mut Listener<'a>>,
    /// Since the last report, in the game's own encoding.
    pub(crate) facts: Vec<u8>,
    notable_work: u64,
    visits: u64,
    reported: u64,
}

impl<'a> Monitor<'a> {
    pub fn new(budget: &'a Budget, listener: Option<&'a mut Listener<'a>>) -> Self {
        Self { budget, listener, facts: Vec::new(), notable_work: u64::MAX, visits: 0, reported: 0 }
    }

    #[inline(always)]
    pub(crate) fn visits(&self) -> u64 {
        self.visits
    }

    /// Says whether it was time for a report.
    #[inline(always)]
    pub(crate) fn count_visit(&mut self) -> Result<bool, Stop> {
        self.visits += 1;
        if self.visits - self.reported < INTERVAL {
            return Ok(false);
        }
        self.report().map(|()| true)
    }

    #[cold]
    pub(crate) fn report(&mut self) -> Result<(), Stop> {
        let visits = self.visits - std::mem::replace(&mut self.reported, self.visits);
        if let Some(listener) = &mut self.listener {
            self.notable_work = listener(&mut self.facts, visits)?;
            self.facts.clear();
        }
        self.budget.advance(visits)
    }

    #[inline(always)]
    pub(crate) fn is_notable(&self, work: u64) -> bool {
        work >= self.notable_work
    }
}
