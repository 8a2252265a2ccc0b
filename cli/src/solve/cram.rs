//! Positions of Cram.

use clap::Args;
use gamesweep_census::{Cell, row};
use gamesweep_shared::budget::Budget;
use gamesweep_shared::cram::solver::Solver;
use gamesweep_shared::cram::{self, Analysis, Board, Move, Play, Sum};
use gamesweep_shared::search::with_helpers;

use super::answer::Answer;
use super::batch::{Batch, solve_each};
use super::threads::Threads;
use crate::failure::Failure;
use crate::input::list_header::Spelling;

/// The value of a Cram board, grid or sum, with the winning moves drawn on it
#[derive(Args)]
#[command(after_help = "\
Examples:
  gamesweep solve cram 3x4+3x6
  gamesweep solve cram '..#..|.....|#...#' --misere")]
pub struct Position {
    /// Rows by columns (3x4), a grid ('..#|...': . is free, # is taken), or a sum (3x4+3x5)
    #[arg(required_unless_present = "from")]
    position: Vec<String>,
    #[command(flatten)]
    batch: Batch,
    /// Whoever makes the last move loses
    #[arg(long)]
    misere: bool,
    #[command(flatten)]
    threads: Threads,
}

impl Position {
    pub fn solve(self, budget: &Budget, answer: &mut Answer) -> Result<(), Failure> {
        let sums = self.batch.positions(&self.position, Spelling::Symbols, str::parse::<Sum>)?;
        let play = if self.misere { Play::Misere } else { Play::Normal };
        let (solver, threads) = (Solver::new(play, budget)?, self.threads.count());
        solve_each(&sums, Sum::to_string, |sum| {
            let analysis = with_helpers(threads, budget, |monitor| {
                cram::analyse_with(&solver, sum, play, monitor)
            })?;
            add(sum, self.misere, &analysis, answer);
            Ok(())
        })
    }
}

fn add(
    sum: &Sum,
    is_misere: bool,
    Analysis { value, winning_moves, .. }: &Analysis,
    answer: &mut Answer,
) {
    let (position, play) = (Cell::text(sum), if is_misere { "misere" } else { "normal" });
    let moves = Cell::list(winning_moves.iter().map(|it| name(it, sum)));
    let row = row![position.clone(), *value, if *value == 0 { "P" } else { "N" }, moves, play];
    answer.add("positions", &["position", "value", "outcome", "winning_moves", "play"], vec![row]);

    let mut lines = Vec::new();
    for moves in winning_moves.chunk_by(|one, other| one.board == other.board) {
        let (number, board) = (moves[0].board as u64 + 1, sum.boards()[moves[0].board]);
        let picture = draw(board, moves).into_iter();
        lines.extend(picture.map(|(row, line)| row![number, row, line, position.clone()]));
    }
    answer.add("pictures", &["board", "row", "picture", "position"], lines);
}

/// `r1c2-r1c3`, and `b2:r1c2-r1c3` on the second board of a sum.
fn name(Move { board, cells, .. }: &Move, sum: &Sum) -> String {
    let board = if sum.boards().len() > 1 { format!("b{}:", board + 1) } else { String::new() };
    board + &cells.map(|(row, column)| format!("r{}c{}", row + 1, column + 1)).join("-")
}

/// The lines of a board on which each move joins its two cells, with the numbers of its rows.
fn draw(board: Board, moves: &[Move]) -> Vec<(Option<u64>, String)> {
    let mut lines = vec![vec![' '; 2 * board.columns() - 1]; 2 * board.rows() - 1];
    for (row, line) in lines.iter_mut().step_by(2).enumerate() {
        for (column, cell) in line.iter_mut().step_by(2).enumerate() {
            *cell = if board.is_free(row, column) { '.' } else { '#' };
        }
    }
    for &Move { cells: [(top, left), (bottom, right)], .. } in moves {
        (lines[2 * top][2 * left], lines[2 * bottom][2 * right]) = ('o', 'o');
        lines[top + bottom][left + right] = if top == bottom { '-' } else { '|' };
    }
    let numbered = (0..).zip(lines).map(|(index, line)| {
        ((index % 2 == 0).then_some(index / 2 + 1), String::from_iter(line).trim_end().to_owned())
    });
    numbered.collect()
}
