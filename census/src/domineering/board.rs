//! What the stages of one board have in common: their parameters, and the worker's solvers.

use std::sync::{Mutex, PoisonError};

use gamesweep_shared::partizan;
use gamesweep_shared::partizan::domineering::positions::Positions;
use gamesweep_shared::partizan::domineering::{Board, Solver};
use serde::{Deserialize, Serialize};

use crate::contract::*;

/// The parameters of every stage of this census.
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

/// Lends a solver that earlier shards have filled. A worker keeps as many as it runs at once.
pub fn with_solver<T>(
    context: &Context,
    work: impl FnOnce(&mut Solver) -> Result<T, partizan::Error>,
) -> Result<T, ShardError> {
    let no_solvers = || Ok(Mutex::new(Vec::<Solver>::new()));
    let idle = context.caches.share("domineering", "", context.budget, no_solvers)?;
    let idle = || idle.lock().unwrap_or_else(PoisonError::into_inner);
    let solver = idle().pop();
    let mut solver = solver.map_or_else(|| Solver::new(context.budget), Ok)?;
    solver.values().report_to(context.budget);
    let result = work(&mut solver)?;
    idle().push(solver);
    Ok(result)
}
