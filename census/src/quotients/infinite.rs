//! The search for a proof that a quotient is infinite, at the heap after a limit.

use gamesweep_shared::octal::quotient::{Ending, LAST_INFINITE_HEAP, Proof};
use serde::{Deserialize, Serialize};

use super::stage::{Attempt, Verdict};
use crate::contract::*;
use crate::heap_games::read_game;

pub struct InfiniteQuotient;

#[derive(Serialize, Deserialize)]
pub struct Question {
    pub game: String,
    pub heap: u64,
    pub effort: u64,
}

impl Question {
    /// The one that an attempt leaves open, if any.
    pub fn after(Attempt { game, effort, .. }: &Attempt, verdict: &Verdict) -> Option<Self> {
        let is_open =
            matches!(verdict.ending, Ending::Limit { .. }) && verdict.heap < LAST_INFINITE_HEAP;
        is_open.then(|| Self { game: game.clone(), heap: verdict.heap + 1, effort: *effort })
    }

    /// Whether a proof is stored. Its absence takes one byte, so this reads nothing.
    pub fn is_proved(&self, outputs: &dyn Outputs) -> bool {
        outputs.length(&StageKey::of::<InfiniteQuotient>(self)).is_some_and(|bytes| bytes > 1)
    }
}

stage_kind!(InfiniteQuotient(Question) = "quotients-infinite", version 1);

impl Undivided for InfiniteQuotient {
    type Output = Option<Proof>;

    fn compute(question: &Question, context: &Context) -> Result<Option<Proof>, ShardError> {
        let game = read_game(&question.game, context)?;
        Ok(Proof::find(&game, question.heap, question.effort, context.budget)?)
    }

    fn validate(question: &Question, proof: &Option<Proof>) -> Result<(), Malformed> {
        let is_at_heap = |proof: &Proof| proof.heaps.last() == Some(&question.heap);
        require(proof.iter().all(is_at_heap), "the proof is about another heap")
    }
}
