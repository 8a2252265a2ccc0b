//! One game's quotient, found and checked on one thread.

use gamesweep_shared::octal::quotient::{
    self, Ending, IDENTITY, Rejection, Relation, Solution, Step, Words,
};
use serde::{Deserialize, Serialize};

use crate::contract::*;
use crate::heap_games::read_game;

pub struct GameQuotient;

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attempt {
    pub game: String,
    pub to: u64,
    pub effort: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Found {
    /// It is first, so that a planner can decode it alone.
    pub verdict: Verdict,
    pub solution: Solution,
    pub relations: Vec<Relation>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub ending: Ending,
    pub heap: u64,
}

impl Verdict {
    fn of(solution: &Solution) -> Self {
        Self { ending: solution.ending, heap: solution.heap() }
    }
}

stage_kind!(GameQuotient(Attempt) = "quotients-game", version 1);

impl Undivided for GameQuotient {
    type Output = Found;

    fn compute(attempt: &Attempt, context: &Context) -> Result<Found, ShardError> {
        let game = read_game(&attempt.game, context)?;
        let unconfirmed = |cause| match cause {
            Rejection::Stopped(stop) => stop.into(),
            _ => ShardError::Failed(format!(
                "the checker rejects the quotient of {}: {cause}",
                attempt.game
            )),
        };
        let solution = Solution::find(&game, attempt.to, attempt.effort, context.budget)
            .map_err(unconfirmed)?;
        let words = Words::new(&solution.monoid).ok_or_else(|| unconfirmed(Rejection::NoMonoid))?;
        let relations = quotient::relations(&words, context.budget)?;
        Ok(Found { verdict: Verdict::of(&solution), solution, relations })
    }

    fn validate(attempt: &Attempt, found: &Found) -> Result<(), Malformed> {
        let Solution { ending, steps, monoid, values } = &found.solution;
        require(Words::new(monoid).is_some(), "the elements are not numbered by their words")?;
        let is_element = |element| usize::from(element) < monoid.order();
        require(
            values.first() == Some(&IDENTITY) && values.iter().copied().all(is_element),
            "a heap's value is no element",
        )?;
        let (heap, order) = (found.solution.heap(), monoid.order() as u64);
        let fits = match *ending {
            Ending::Solved { period, preperiod } => {
                heap <= attempt.to && [period, preperiod].iter().all(|it| (1..=heap).contains(it))
            }
            Ending::Reached => heap == attempt.to,
            Ending::Limit { next_order_at_least } => {
                heap < attempt.to && next_order_at_least >= order
            }
        };
        require(fits && found.verdict == Verdict::of(&found.solution), "the ending does not fit")?;
        let last = steps.last().copied().unwrap_or(Step { heap, order: 1, p_portion: 0 });
        require(
            steps.is_sorted_by(|one, next| one.heap < next.heap && one.order < next.order)
                && last.heap <= heap
                && (last.order, last.p_portion) == (order, monoid.p_portion() as u64),
            "the steps do not lead to the monoid",
        )?;
        let is_relation = |it: &Relation| {
            is_element(it.element) && usize::from(it.generator) < monoid.actions.len()
        };
        require(found.relations.iter().all(is_relation), "a relation is out of range")
    }
}
