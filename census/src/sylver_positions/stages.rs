//! The winning moves of one position, and its winner's strategy.

use gamesweep_shared::budget::Stop;
use gamesweep_shared::search::{Monitor, News};
use gamesweep_shared::semigroup::Semigroup;
use gamesweep_shared::sylver::joint::{Root, Solver, Strategy, draw_p_position};
use serde::{Deserialize, Serialize};

use crate::contract::*;
use crate::sharing::Topic;

const TOPIC: Topic =
    Topic { name: "sylver/v1", interval: 8192, step_work: 4, step_bytes: 256 << 20 };

#[derive(Serialize, Deserialize)]
pub struct Winners {
    position: String,
    only_least: bool,
}

impl Winners {
    pub fn of(position: &Semigroup, only_least: bool) -> Self {
        Self { position: position.to_string(), only_least }
    }

    pub fn stage(&self) -> Stage {
        let stage = Stage::new::<Self>(self, format!("winning moves of {}", self.position), 1);
        Stage { topic: Some(TOPIC.name.into()), ..stage }
    }

    /// Its one input is this stage.
    pub fn strategy(&self) -> Stage {
        let stage =
            Stage::new::<WinnersStrategy>(self, format!("strategy for {}", self.position), 1);
        Stage { topic: Some(TOPIC.name.into()), inputs: vec![self.stage().key], ..stage }
    }

    fn position(&self) -> Result<Semigroup, Malformed> {
        self.position.parse().map_err(malformed)
    }

    fn ask<T>(
        &self,
        context: &Context,
        question: impl FnOnce(&Solver, &Root, &mut Monitor) -> Result<T, Stop>,
    ) -> Result<T, ShardError> {
        let root = Root::new(&self.position()?).map_err(malformed)?;
        TOPIC.with_solver(context, Solver::new, |solver, monitor| {
            Ok(question(solver, &root, monitor)?)
        })
    }
}

impl StageKind for Winners {
    const NAME: &'static str = "sylver-winners";
    const VERSION: u32 = 1;
    const IS_JOINT: bool = true;
    type Parameters = Self;

    /// A visit takes about a microsecond.
    fn claim(_: &Self, hint: &[u8], seed: u64) -> Option<Claim> {
        let (position, microseconds) = draw_p_position(News::facts_in(hint), seed)?;
        Root::new(&position).ok()?;
        let (stage, none) = (Self::of(&position, true).stage(), Vec::<u32>::new());
        Some(Claim { stage, output: encode(&none), microseconds })
    }
}

impl Undivided for Winners {
    type Output = Vec<u32>;

    fn compute(of: &Self, context: &Context) -> Result<Vec<u32>, ShardError> {
        of.ask(context, |solver, root, monitor| solver.winners(root, of.only_least, monitor))
    }

    fn validate(of: &Self, winners: &Vec<u32>) -> Result<(), Malformed> {
        let position = of.position()?;
        let are_moves =
            winners.iter().all(|&number| number > 1 && !position.contains(number.into()));
        let is_list = winners.is_sorted_by(|a, b| a < b) && (winners.len() < 2 || !of.only_least);
        require(are_moves && is_list, format_args!("those are no moves of {position}"))
    }
}

pub struct WinnersStrategy;

stage_kind!(WinnersStrategy(Winners) = "sylver-strategy", version 1);

impl Undivided for WinnersStrategy {
    type Output = Strategy;

    fn compute(of: &Winners, context: &Context) -> Result<Strategy, ShardError> {
        let winner = decode::<Vec<u32>>(context.input(0)?)?.first().copied();
        of.ask(context, |solver, root, monitor| solver.strategy(root, winner, monitor))
    }

    fn validate(of: &Winners, strategy: &Strategy) -> Result<(), Malformed> {
        let is_same = strategy.position.parse() == Ok(of.position()?);
        require(is_same, "that is the strategy of another position")
    }
}
