//! The value of one position, and the moves that win it.

use super::solver::{Position, Solver};
use super::{Board, Error, Play, Sum};
use crate::budget::Budget;
use crate::search::Monitor;

/// A move in a sum of boards. Boards, rows and columns count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Move {
    /// The index among [`Sum::boards`].
    pub board: usize,
    /// The row and column of each cell that is covered, the upper or left one first.
    pub cells: [(usize, usize); 2],
}

/// The value of a position, with the moves that win it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// Whoever is to move loses exactly if this is 0.
    pub value: u32,
    /// All moves to a position of value 0, in reading order.
    pub winning_moves: Vec<Move>,
}

/// The value of a sum, found on this thread. A misère sum may have at most 256 free cells.
///
/// With less memory in the budget it is slower, and gives the same answer.
pub fn value(sum: &Sum, play: Play, budget: &Budget) -> Result<u32, Error> {
    let position = Position::of(sum.boards(), play)?;
    Ok(Solver::new(play, budget)?.value(&position, &mut Monitor::new(budget, None))?)
}

/// [`value`], with the winning moves.
pub fn analyse(sum: &Sum, play: Play, budget: &Budget) -> Result<Analysis, Error> {
    analyse_with(&Solver::new(play, budget)?, sum, play, &mut Monitor::new(budget, None))
}

/// The solver is for the same kind of play.
#[doc(hidden)]
pub fn analyse_with(
    solver: &Solver,
    sum: &Sum,
    play: Play,
    monitor: &mut Monitor,
) -> Result<Analysis, Error> {
    let position = Position::of(sum.boards(), play)?;
    let value = solver.value(&position, monitor)?;
    let mut winning_moves = Vec::new();
    for (index, &board) in sum.boards().iter().enumerate().filter(|_| value != 0) {
        // In normal play the other boards matter only through their nim-sum, which this must match.
        let (mut boards, wanted) = match play {
            Play::Normal => {
                (Vec::new(), value ^ solver.value(&Position::of(&[board], play)?, monitor)?)
            }
            Play::Misere => ([&sum.boards()[..index], &sum.boards()[index + 1..]].concat(), 0),
        };
        for cells in moves(board) {
            boards.push(board.without(cells[0]).without(cells[1]));
            if solver.has_value(&Position::of(&boards, play)?, wanted, monitor)? {
                winning_moves.push(Move { board: index, cells });
            }
            boards.pop();
        }
    }
    Ok(Analysis { value, winning_moves })
}

fn moves(board: Board) -> impl Iterator<Item = [(usize, usize); 2]> {
    (0..board.rows())
        .flat_map(move |row| (0..board.columns()).map(move |column| (row, column)))
        .flat_map(|cell @ (row, column)| [[cell, (row, column + 1)], [cell, (row + 1, column)]])
        .filter(move |cells| cells.iter().all(|&(row, column)| board.is_free(row, column)))
}
