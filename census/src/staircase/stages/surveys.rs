//! The choice of levels for a tier. It solves the small heaps, which is too slow for a planner.

use gamesweep_shared::octal::Game;
use gamesweep_shared::octal::closure::Bounds;
use gamesweep_shared::octal::misere::Scope;
use gamesweep_shared::octal::rules::Heap;
use serde::{Deserialize, Serialize};

use crate::contract::*;
use crate::heap_games::read_game;

pub struct Surveys;

/// The positions of at most `heaps` heaps of at most `heap`.
#[derive(Clone, Serialize, Deserialize)]
pub struct TierKey {
    pub game: String,
    pub heaps: u64,
    pub heap: Heap,
}

impl TierKey {
    pub fn scope(&self, context: &Context) -> Result<Scope, ShardError> {
        Ok(self.scope_of(read_game(&self.game, context)?)?)
    }

    pub fn scope_of(&self, game: Game) -> Result<Scope, Malformed> {
        let bounds = Bounds::new(self.heap.into(), self.heaps, 0).map_err(malformed)?;
        Ok(Scope { game, count: bounds.heaps(), largest: self.heap })
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Survey {
    pub levels: Heap,
    /// What the diagram took for the small heaps alone.
    pub steps: u64,
}

pub fn stage(key: &TierKey) -> Stage {
    Stage::new::<Surveys>(key, format!("survey to heap {}", key.heap), 1)
}

stage_kind!(Surveys(TierKey) = "staircase-survey", version 3);

impl Undivided for Surveys {
    type Output = Survey;

    fn compute(key: &TierKey, context: &Context) -> Result<Survey, ShardError> {
        let choice = key.scope(context)?.choose(None, context.budget)?;
        Ok(Survey { levels: choice.levels, steps: choice.steps_alone() as u64 })
    }

    fn validate(key: &TierKey, survey: &Survey) -> Result<(), Malformed> {
        require(survey.levels <= key.heap, "the survey is not of this tier")
    }
}
