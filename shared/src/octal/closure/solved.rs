//! A closure with all its outcomes, and the questions that it answers.

#![warn(missing_docs)]

use super::{Bounds, OutcomeTable, row_holds};
use crate::budget::{Budget, Stop};
use crate::memory::Metered;
use crate::octal::Error;
use crate::octal::misere::{Fixed, Scope, Solver, tiers};
use crate::octal::rules::{Game, Heap, Heaps, Outcome, multisets};

/// A solved closure. Two of its positions share a class if they have the same misère outcome
/// beside each of its tests.
///
/// ```
/// use gamesweep_shared::{budget::Budget, octal::Closure};
///
/// let budget = Budget::unlimited();
/// let closure = Closure::solve(&"dawson".parse()?, 11, 3, 2, &budget)?;
/// assert_eq!(closure.class_of(&"1+9".parse()?, &budget)?.to_string(), "11");
/// let test = closure.least_test_between(&"5".parse()?, &"9".parse()?, &budget)?;
/// assert!(test.is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Closure {
    bounds: Bounds,
    table: OutcomeTable,
}

impl Closure {
    /// Solves the positions of at most `positions` heaps beside the tests of at most `tests` heaps,
    /// all of at most `heap` counters.
    ///
    /// It is refused beyond heap 1,000, 32 heaps in a sum, 2^33 sums, or 2^42 outcomes in all rows.
    pub fn solve(
        game: &Game,
        heap: u64,
        positions: u64,
        tests: u64,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let bounds = Bounds::new(heap, positions, tests)?;
        game.check_listable(heap)?;
        let mut table = OutcomeTable::new(bounds, budget)?;
        for tier in tiers(bounds.heap) {
            let scope = Scope { game: game.clone(), count: bounds.heaps(), largest: *tier.end() };
            let mut solver = Solver::new(&scope, Fixed::default(), budget)?;
            for heap in tier {
                table.add_layer(&solver.layer(heap, budget)?)?;
            }
        }
        Ok(Self { bounds, table })
    }

    /// The misère outcome of a position. Here and below, one outside the closure is refused.
    pub fn outcome(&self, position: &Heaps, budget: &Budget) -> Result<Outcome, Error> {
        Ok(Outcome::p_if(row_holds(&self.row(position, budget)?, 0)))
    }

    /// The name of the class that holds a position, which is its least member.
    pub fn class_of(&self, position: &Heaps, budget: &Budget) -> Result<Heaps, Error> {
        let (row, mut other) = (self.row(position, budget)?, self.blank_row(budget)?);
        for candidate in multisets::by_name(self.bounds.positions, self.bounds.heap) {
            budget.advance(1)?;
            self.table.read_row(&candidate, &mut other);
            if *other == *row {
                return Ok(multisets::name(&candidate));
            }
        }
        Ok(position.clone())
    }

    /// The least test beside which two positions differ in outcome, or none if they share a class.
    pub fn least_test_between(
        &self,
        first: &Heaps,
        second: &Heaps,
        budget: &Budget,
    ) -> Result<Option<Heaps>, Error> {
        let (first, second) = (self.row(first, budget)?, self.row(second, budget)?);
        for test in multisets::by_name(self.bounds.tests, self.bounds.heap) {
            budget.advance(1)?;
            let rank = multisets::rank(&test);
            if row_holds(&first, rank) != row_holds(&second, rank) {
                return Ok(Some(multisets::name(&test)));
            }
        }
        Ok(None)
    }

    fn blank_row(&self, budget: &Budget) -> Result<Metered<u64>, Stop> {
        Metered::filled(0, self.table.row_length(), budget)
    }

    fn row(&self, position: &Heaps, budget: &Budget) -> Result<Metered<u64>, Error> {
        let (Bounds { heap, positions, .. }, sizes) = (self.bounds, position.sizes());
        if sizes.len() > positions || sizes.last().is_some_and(|&size| size > heap.into()) {
            return Err(Error::Refused(format!(
                "{position} is outside this closure, whose positions have at most {positions} \
                 heaps of at most {heap} counters"
            )));
        }
        let mut padded = vec![0; positions - sizes.len()];
        padded.extend(sizes.iter().map(|&size| size as Heap));
        let mut row = self.blank_row(budget)?;
        self.table.read_row(&padded, &mut row);
        Ok(row)
    }
}
