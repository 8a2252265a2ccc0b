//! What the stages of one board have in common: their parameters, and the worker's solvers.

use gamesweep_shared::partizan;
use gamesweep_shared::partizan::domineering::positions::Positions;
use gamesweep_shared::partizan::domineering::{Board, Solver};
use serde::{Deserialize, Serialize};

use crate::contract::*;

/// The parameters of a stage, or the first of them.
#[derive(Clone, Serialize, Deserialize)]
pub struct OneBoard {
    board: String,
}

impl OneBoard {
    pub fn new(board: &Board) -> Self {
        Self { board: board.to_string() }
    }

    pub fn board(&self) -> Result<Board, Malformed> {
        self.board.parse::<Board>().map_err(malformed)
    }

    pub fn positions(&self) -> Result<Positions, Malformed> {
        Positions::new(&self.board()?).ok_or_else(|| Malformed("the board is too large".into()))
    }
}

/// Lends a solver that earlier shards have filled.
pub fn with_solver<T>(
    context: &Context,
    work: impl FnOnce(&mut Solver) -> Result<T, partizan::Error>,
) -> Result<T, ShardError> {
    let Context { caches, budget, .. } = context;
    caches.lend(
        "domineering",
        "",
        budget,
        || Ok(Solver::new(budget)?),
        |solver| {
            solver.values().report_to(budget);
            Ok(work(solver)?)
        },
    )
}
