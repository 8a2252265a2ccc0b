//! The quotient at a heap that has no value in the one before.
//!
//! There are two ways. The diagram of the game itself keeps its work from one growth to the next,
//! but slows down with every heap. A [`Guess`] has few levels at any heap, but starts from nothing,
//! and its small game may have an infinite quotient where the real one has not. So they take turns,
//! with twice the steps each round, and the last one to succeed goes first and gets the most.

mod guess;
mod model;

use self::guess::{Grown, Guess};
pub use self::model::Model;
use self::model::Sum;
use crate::budget::{Budget, Stop};
use crate::octal::diagram::Halt;
use crate::octal::quotient::effort::Effort;
use crate::octal::quotient::monoid::Products;
use crate::octal::quotient::{Element, IDENTITY};
use crate::octal::rules::Game;

const FIRST_TURN: u64 = 1 << 15;
/// With more heaps than this that have a move, the diagram of the game itself is not tried.
const MAX_EXACT_LEVELS: usize = 256;

pub struct Growth<'a> {
    game: &'a Game,
    exact: Model,
    guess_goes_first: bool,
}

impl<'a> Growth<'a> {
    pub fn new(game: &'a Game, budget: &Budget) -> Result<Self, Stop> {
        Ok(Self { game, exact: Model::new(budget)?, guess_goes_first: false })
    }

    /// The quotient at the heap after those whose values are given.
    pub fn grow(
        &mut self,
        products: &Products,
        values: &[Element],
        effort: &mut Effort,
    ) -> Result<Grown, Halt> {
        let (heap, mut guess) = (values.len(), None);
        let live = (1..=heap as u64).filter(|&it| self.game.has_move(it)).count();
        // No turn depends on the effort that is left, so a larger effort takes the same path.
        let mut turn = FIRST_TURN + effort.spent() / 2;
        loop {
            for (guesses, steps) in
                [(self.guess_goes_first, turn), (!self.guess_goes_first, turn / 4)]
            {
                let grown = match &mut guess {
                    Some(guess) if guesses => Guess::quotient(guess, steps, effort)?,
                    None if guesses => {
                        let first = Guess::new(self.game, products, values, effort)?;
                        guess.insert(first).quotient(steps, effort)?
                    }
                    _ if live <= MAX_EXACT_LEVELS => self.exactly(heap, steps, effort)?,
                    _ => None,
                };
                if let Some(grown) = grown {
                    self.guess_goes_first = guesses;
                    return Ok(grown);
                }
            }
            turn *= 2;
        }
    }

    fn exactly(
        &mut self,
        heap: usize,
        steps: u64,
        effort: &mut Effort,
    ) -> Result<Option<Grown>, Halt> {
        while self.exact.stand_ins().len() <= heap {
            self.exact.add(self.game, effort)?;
        }
        Ok(self.exact.quotient(steps, effort)?.map(|(monoid, of_levels)| {
            let value = |sum: &Sum| sum.first().map_or(IDENTITY, |&it| of_levels[usize::from(it)]);
            (monoid, self.exact.stand_ins().iter().map(value).collect())
        }))
    }

    /// A floor for the order at the last heap that was tried. A guess proves none.
    pub fn least_order(self, steps: u64) -> Result<usize, Stop> {
        self.exact.least_order(steps)
    }
}
