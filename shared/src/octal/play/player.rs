//! Positions of one game, solved by whichever method is quickest, with what earlier ones have taught.

use std::sync::Arc;

use super::analysis::{self, Analysis};
use crate::budget::{Budget, Stop};
use crate::octal::Error;
use crate::octal::misere::{Fixed, Solver};
use crate::octal::normal::{self, Sequence};
use crate::octal::quotient::{DEFAULT_EFFORT, Ending, LAST_HEAP, Rejection, Solution};
use crate::octal::rules::{Game, Heap, Heaps, MAX_HEAP, Outcome, Ruleset};

const MAX_MISERE_HEAPS: usize = 200;
/// A position this small is searched sooner than an infinite quotient is given up.
const FEW_COUNTERS: u64 = 40;
const FEW_HEAPS: usize = 6;

/// Solves a position in normal play, where a player without a move loses.
///
/// Heaps may have any size once the Grundy values prove their period. Otherwise a heap is refused
/// if it lies beyond the first 2^26 values, or those that 2^33 steps give.
pub fn normal_play(game: &Game, position: &Heaps, budget: &Budget) -> Result<Analysis, Error> {
    Player::new(game.clone(), DEFAULT_EFFORT).normal(position, budget)
}

/// Solves a position in misère play, where a player without a move wins.
///
/// Any position is answered if a fraction of a second's search finds the game's quotient up to its
/// largest heap, or proves a period, as it does for Kayles. Otherwise more than 200 heaps, or a heap
/// above 1,000, are refused, and wild games run out of memory sooner.
pub fn misere_play(game: &Game, position: &Heaps, budget: &Budget) -> Result<Analysis, Error> {
    let mut player = Player::new(game.clone(), DEFAULT_EFFORT);
    match position.sizes().iter().try_fold(FEW_COUNTERS, |left, &heap| left.checked_sub(heap)) {
        Some(_) => player.search(position, budget, analysis::by_search),
        None => player.misere(position, budget),
    }
}

/// Its answers do not depend on what it was asked before.
#[doc(hidden)]
pub struct Player {
    game: Game,
    /// For each search for a quotient.
    effort: u64,
    values: Option<Sequence>,
    quotients: Vec<Arc<Solution>>,
    /// Descending. The solver answers for the positions whose heaps are at most these.
    bound: Vec<Heap>,
    solver: Option<Solver>,
}

fn largest(position: &Heaps) -> u64 {
    position.sizes().last().copied().unwrap_or(0)
}

fn can_search(position: &Heaps) -> bool {
    largest(position) <= MAX_HEAP.into() && position.sizes().len() <= MAX_MISERE_HEAPS
}

#[doc(hidden)]
impl Player {
    pub fn new(game: Game, effort: u64) -> Self {
        Self { game, effort, values: None, quotients: Vec::new(), bound: Vec::new(), solver: None }
    }

    /// Saves starting again, if a position that is larger than all before is sure to come.
    pub fn expect(&mut self, position: &Heaps) {
        if !can_search(position) || self.game.check_listable(largest(position)).is_err() {
            return;
        }
        self.bound.resize(self.bound.len().max(position.sizes().len()), 0);
        for (bound, &size) in self.bound.iter_mut().zip(position.sizes().iter().rev()) {
            if *bound < size as Heap {
                (*bound, self.solver) = (size as Heap, None);
            }
        }
    }

    /// The Grundy value.
    pub fn value(&mut self, position: &Heaps, budget: &Budget) -> Result<u128, Error> {
        let values = normal::reaching(&self.game, &mut self.values, largest(position), budget)?;
        Ok(position.sizes().iter().fold(0, |sum, &heap| sum ^ values.value(heap)))
    }

    pub fn normal(&mut self, position: &Heaps, budget: &Budget) -> Result<Analysis, Error> {
        let values = normal::reaching(&self.game, &mut self.values, largest(position), budget)?;
        Ok(analysis::by_values(&self.game, position, values, budget)?)
    }

    pub fn misere(&mut self, position: &Heaps, budget: &Budget) -> Result<Analysis, Error> {
        match self.quotient_for(position, budget)? {
            Some(solution) => Ok(analysis::by_quotient(&self.game, position, &solution, budget)?),
            None => self.search(position, budget, analysis::by_search),
        }
    }

    /// As [`Self::misere`], without the work on the winning moves.
    pub fn misere_outcome(&mut self, position: &Heaps, budget: &Budget) -> Result<Outcome, Error> {
        let is_p = match self.quotient_for(position, budget)? {
            Some(solution) => analysis::is_p_in(&solution, position),
            None => self
                .search(position, budget, |_, heaps, solver, budget| solver.is_p(heaps, budget))?,
        };
        Ok(Outcome::p_if(is_p))
    }

    /// The quotient at this heap or, if the effort does not reach so far, the last that it does.
    pub fn quotient(&mut self, heap: u64, budget: &Budget) -> Result<Arc<Solution>, Error> {
        self.game.check_heap(heap)?;
        let heap = heap.min(LAST_HEAP);
        let serves = |solution: &&Arc<Solution>| {
            let goes_no_further = solution.ending != Ending::Reached;
            solution.steps.last().is_none_or(|step| step.heap <= heap)
                && (heap <= solution.heap() || goes_no_further)
        };
        if let Some(known) = self.quotients.iter().find(serves) {
            return Ok(Arc::clone(known));
        }
        let solution = match Solution::find(&self.game, heap, self.effort, budget) {
            Ok(solution) => Arc::new(solution),
            Err(Rejection::Stopped(stop)) => return Err(stop.into()),
            Err(cause) => {
                let game = self.game.name();
                return Err(Error::Refused(format!(
                    "the checker rejects the quotient of {game}: {cause}"
                )));
            }
        };
        self.quotients.retain(|known| known.steps != solution.steps);
        self.quotients.push(Arc::clone(&solution));
        Ok(solution)
    }

    /// `None` if the position must be searched.
    fn quotient_for(
        &mut self,
        position: &Heaps,
        budget: &Budget,
    ) -> Result<Option<Arc<Solution>>, Error> {
        let largest = largest(position);
        match self.quotient(largest, budget) {
            Ok(solution) if solution.value(largest).is_some() => Ok(Some(solution)),
            Ok(_) | Err(Error::Stopped(Stop::OutOfMemory { .. })) if can_search(position) => {
                Ok(None)
            }
            Ok(solution) => Err(Error::Refused(format!(
                "with an effort of {}, the misère quotient of {} is found to heap {} and proves no \
                 period. Past that, at most {MAX_MISERE_HEAPS} heaps of at most {MAX_HEAP} counters \
                 are solved; this position has {}, and the largest has {largest}",
                self.effort,
                self.game.name(),
                solution.heap(),
                position.sizes().len()
            ))),
            Err(error) => Err(error),
        }
    }

    fn search<T>(
        &mut self,
        position: &Heaps,
        budget: &Budget,
        ask: impl Fn(&Game, &[Heap], &mut Solver, &Budget) -> Result<T, Stop>,
    ) -> Result<T, Error> {
        self.game.check_listable(largest(position))?;
        let heaps = Vec::from_iter(position.sizes().iter().map(|&size| size as Heap));
        loop {
            let had_solver = self.solver.is_some();
            self.expect(position);
            // One that is outgrown once would be again, by each position with another larger heap.
            if had_solver && self.solver.is_none() && self.bound.len() <= FEW_HEAPS {
                self.bound = vec![self.bound[0]; self.bound.len()];
            }
            let bound = Vec::from_iter(self.bound.iter().rev().copied());
            let is_alone = self.solver.is_none() && bound == heaps;
            let build = || {
                let rules = Ruleset::new(&self.game, bound.last().copied().unwrap_or(0), budget)?;
                Solver::of(rules, bound, Fixed::default(), budget)
            };
            // A solver that has been stopped is of no more use.
            let answer =
                self.solver.take().map_or_else(build, Ok).and_then(|mut solver| {
                    Ok((ask(&self.game, &heaps, &mut solver, budget)?, solver))
                });
            match answer {
                Ok((answer, solver)) => {
                    self.solver = Some(solver);
                    return Ok(answer);
                }
                // It may fit without what other positions have left.
                Err(Stop::OutOfMemory { .. }) if !is_alone => self.bound.clear(),
                Err(stop) => {
                    self.bound.clear();
                    return Err(stop.into());
                }
            }
        }
    }
}
