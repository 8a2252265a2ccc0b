//! All that the checkers need to confirm a result, in a form that users keep and publish.

use serde::{Deserialize, Serialize};

use super::infinite::{Flaw, Proof, check_proof};
use super::monoid::MAX_ORDER;
use super::{Element, Ending, LAST_HEAP, Monoid, Rejection, Solution, Step, check};
use crate::budget::{Budget, Stop};
use crate::octal::ParseError;
use crate::octal::rules::Game;

const MAX_GENERATORS: usize = 1000;

/// A game's quotient at some heap, and perhaps a proof that the next heap's is infinite.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct QuotientCertificate {
    pub game: String,
    /// `P` or `N` for each element, from the identity on.
    pub outcomes: String,
    /// For each generator, its product with each element.
    pub transitions: Vec<Vec<Element>>,
    /// The pretending function, from heap 0 on.
    pub values: Vec<Element>,
    pub steps: Vec<Step>,
    pub periodic: Option<Periodic>,
    pub infinite: Option<Proof>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Periodic {
    pub period: u64,
    pub preperiod: u64,
}

/// What a certificate proves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Confirmed {
    /// The quotient at `heap`, and with a period at every later heap too.
    Finite { heap: u64, order: u64, p_portion: u64, periodic: Option<Periodic> },
    /// The quotient is infinite at `heap`, and finite before it.
    Infinite { heap: u64, signatures: u64 },
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CertificateError {
    #[error(transparent)]
    Stopped(#[from] Stop),
    #[error(transparent)]
    Game(#[from] ParseError),
    #[error("{0}")]
    Malformed(&'static str),
    #[error("in the finite quotient, {0}")]
    Finite(Rejection),
    #[error("in the proof that the quotient is infinite, {0}")]
    Infinite(Flaw),
}

fn require(holds: bool, otherwise: &'static str) -> Result<(), CertificateError> {
    if holds { Ok(()) } else { Err(CertificateError::Malformed(otherwise)) }
}

impl QuotientCertificate {
    pub fn new(game: String, solution: Solution, infinite: Option<Proof>) -> Self {
        let Solution { ending, steps, monoid, values } = solution;
        let outcomes = monoid.is_p.iter().map(|&is_p| if is_p { 'P' } else { 'N' }).collect();
        let periodic = match ending {
            Ending::Solved { period, preperiod } => Some(Periodic { period, preperiod }),
            _ => None,
        };
        Self { game, outcomes, transitions: monoid.actions, values, steps, periodic, infinite }
    }

    pub fn check(self, budget: &Budget) -> Result<Confirmed, CertificateError> {
        let Self { game, outcomes, transitions, values, steps, periodic, infinite } = self;
        let game: Game = game.parse()?;
        require(outcomes.chars().all(|it| "PN".contains(it)), "an outcome is neither P nor N")?;
        require(outcomes.len() <= MAX_ORDER, "it has over 32,768 elements")?;
        require(transitions.len() <= MAX_GENERATORS, "it has over 1,000 generators")?;
        require(values.len() as u64 <= LAST_HEAP + 1, "it has values past heap 1,000,000")?;
        let is_within_rules = game.last_heap().is_none_or(|last| values.len() as u64 <= last + 1);
        require(is_within_rules, "it has values past the end of the table of rules")?;
        let is_p = outcomes.chars().map(|outcome| outcome == 'P').collect();
        let solved = |Periodic { period, preperiod }| Ending::Solved { period, preperiod };
        let (ending, monoid) =
            (periodic.map_or(Ending::Reached, solved), Monoid { actions: transitions, is_p });
        let solution = Solution { ending, steps, monoid, values };
        check(&game, &solution, budget).map_err(|cause| match cause {
            Rejection::Stopped(stop) => stop.into(),
            _ => CertificateError::Finite(cause),
        })?;
        let (heap, monoid) = (solution.heap(), solution.monoid);
        let Some(proof) = infinite else {
            let (order, p_portion) = (monoid.order() as u64, monoid.p_portion() as u64);
            return Ok(Confirmed::Finite { heap, order, p_portion, periodic });
        };
        let is_next = proof.heaps.last() == Some(&(heap + 1));
        require(is_next, "the finite quotient must end just before the last of `heaps`")?;
        let signatures = check_proof(&game, &proof, budget).map_err(|cause| match cause {
            Flaw::Stopped(stop) => stop.into(),
            _ => CertificateError::Infinite(cause),
        })?;
        Ok(Confirmed::Infinite { heap: heap + 1, signatures: signatures as u64 })
    }
}
