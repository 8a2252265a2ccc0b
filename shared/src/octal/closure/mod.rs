//! The closure (a, b) at a heap: positions of at most a heaps, told apart by tests of at most b.

mod rows;
mod separation;

pub use rows::{OutcomeTable, layer_length, row_holds};
pub use separation::separate;

use super::Error;
use super::misere::{Fixed, Solver, tiers};
use super::rules::{Game, Heap, Heaps, MAX_HEAP, Outcome, multisets};
use crate::budget::{Budget, Stop};
use crate::memory::Metered;

const MAX_HEAPS: u64 = 32;
/// The most positions of a + b heaps: their outcomes fill 1 GiB.
const MAX_SUMS: u64 = 1 << 33;
/// The most positions times tests at one heap.
const MAX_OUTCOMES: u64 = 1 << 42;

/// The bounds of a closure, which are within the limits.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub heap: Heap,
    pub positions: usize,
    pub tests: usize,
}

impl Shape {
    pub fn new(heap: u64, positions: u64, tests: u64) -> Result<Self, Error> {
        let refuse = |cause: String| Err(Error::Refused(cause));
        if !(1..=MAX_HEAP.into()).contains(&heap) {
            return refuse(format!("the last heap must be from 1 to {MAX_HEAP}, not {heap}"));
        }
        if positions == 0 || positions.saturating_add(tests) > MAX_HEAPS {
            return refuse(format!(
                "the closure ({positions}, {tests}) is out of range: positions need at least 1 \
                 heap, and positions and tests may have {MAX_HEAPS} together"
            ));
        }
        let shape =
            Self { heap: heap as Heap, positions: positions as usize, tests: tests as usize };
        if !shape.fits() {
            let last = (1..shape.heap).rfind(|&heap| shape.at(heap).fits()).unwrap_or(1);
            return refuse(format!(
                "the closure ({positions}, {tests}) at heap {heap} is too large: the limits are \
                 2^33 positions of {} heaps and 2^42 outcomes in all rows. It fits up to heap \
                 {last}; fewer heaps in positions or tests go further",
                shape.heaps()
            ));
        }
        Ok(shape)
    }

    fn fits(self) -> bool {
        multisets::count(self.heaps(), self.heap) <= MAX_SUMS
            && self.position_count().saturating_mul(self.test_count()) <= MAX_OUTCOMES
    }

    /// The same closure at a smaller heap.
    pub fn at(self, heap: Heap) -> Self {
        Self { heap, ..self }
    }

    /// The most heaps in a position and a test together.
    pub fn heaps(self) -> usize {
        self.positions + self.tests
    }

    pub fn position_count(self) -> u64 {
        multisets::count(self.positions, self.heap)
    }

    pub fn test_count(self) -> u64 {
        multisets::count(self.tests, self.heap)
    }
}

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
    shape: Shape,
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
        let shape = Shape::new(heap, positions, tests)?;
        let mut table = OutcomeTable::new(shape, budget)?;
        for tier in tiers(shape.heap) {
            let mut solver =
                Solver::new(game, shape.heaps(), *tier.end(), Fixed::default(), budget)?;
            for heap in tier {
                table.add_layer(&solver.layer(heap, budget)?)?;
            }
        }
        Ok(Self { shape, table })
    }

    /// The misère outcome of a position. Here and below, one outside the closure is refused.
    pub fn outcome(&self, position: &Heaps, budget: &Budget) -> Result<Outcome, Error> {
        Ok(Outcome::p_if(row_holds(&self.row(position, budget)?, 0)))
    }

    /// The name of the class that holds a position, which is its least member.
    pub fn class_of(&self, position: &Heaps, budget: &Budget) -> Result<Heaps, Error> {
        let (row, mut other) = (self.row(position, budget)?, self.blank_row(budget)?);
        for candidate in multisets::by_name(self.shape.positions, self.shape.heap) {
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
        for test in multisets::by_name(self.shape.tests, self.shape.heap) {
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
        let (Shape { heap, positions, .. }, sizes) = (self.shape, position.sizes());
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
