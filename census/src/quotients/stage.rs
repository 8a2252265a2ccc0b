//! One game's quotient, found and checked on one thread.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Context, Folded, Malformed, ShardError, StageKind};
use gamesweep_shared::octal::Game;
use gamesweep_shared::octal::quotient::{
    self, Ending, IDENTITY, Rejection, Relation, Solution, Step, Words,
};

pub struct GameQuotient;

#[derive(Clone, Serialize, Deserialize)]
pub struct Attempt {
    pub game: String,
    pub to: u64,
    pub effort: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Found {
    /// It is first, so that a planner can decode it alone.
    pub heading: Heading,
    pub solution: Solution,
    pub relations: Vec<Relation>,
}

#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub struct Heading {
    pub ending: Ending,
    pub heap: u64,
}

impl Heading {
    fn of(solution: &Solution) -> Self {
        Self { ending: solution.ending, heap: solution.heap() }
    }
}

impl StageKind for GameQuotient {
    const NAME: &'static str = "quotients-game";
    const VERSION: u32 = 1;
    type Parameters = Attempt;
}

impl Folded for GameQuotient {
    type Partial = Found;

    fn compute(attempt: &Attempt, _: Range<u64>, context: &Context) -> Result<Found, ShardError> {
        let game = attempt.game.parse::<Game>().map_err(|error| Malformed(error.to_string()))?;
        let unconfirmed = |cause| match cause {
            Rejection::Stopped(stop) => stop.into(),
            _ => ShardError::Failed(format!("the checker rejects the quotient of {game}: {cause}")),
        };
        let solution = Solution::find(&game, attempt.to, attempt.effort, context.budget)
            .map_err(unconfirmed)?;
        let words = Words::new(&solution.monoid).ok_or_else(|| unconfirmed(Rejection::NoMonoid))?;
        let relations = quotient::relations(&words, context.budget)?;
        Ok(Found { heading: Heading::of(&solution), solution, relations })
    }

    fn validate(attempt: &Attempt, _: Range<u64>, found: &Found) -> Result<(), Malformed> {
        let require =
            |holds, cause: &str| if holds { Ok(()) } else { Err(Malformed(cause.into())) };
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
        require(fits && found.heading == Heading::of(&found.solution), "the ending does not fit")?;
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

    /// There is one unit, so nothing is ever folded in.
    fn fold(_: &mut Found, _: Found) {}
}
