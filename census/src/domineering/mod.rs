//! The `domineering` census: the values of boards, and how often the fewest replies mislead.
//!
//! A board's value is one unit, since all of its regions share one table. Its [`margins`] are cut
//! by position.

mod board;
mod margins;
mod value;

use gamesweep_shared::budget::Budget;
use gamesweep_shared::partizan::Notation;
use gamesweep_shared::partizan::domineering::positions::Positions;
use gamesweep_shared::partizan::domineering::{Board, Solver};
use serde::Deserialize;
use serde_json::{Value, json};

pub use self::board::{OneBoard, with_solver};
use crate::contract::plot::*;
use crate::contract::*;

pub struct Domineering(Vec<Board>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameters {
    boards: Vec<String>,
}

impl Census for Domineering {
    const NAME: &str = "domineering";
    const KINDS: &[Kind] = &[
        Kind::folded::<value::BoardValue>(),
        Kind::folded::<margins::Margins>(),
        Kind::concatenated::<margins::WrongPairs>(),
    ];
    const TABLES: &[Table<Self>] = tables! {
        "boards" (board: Position, value: Value, outcome: Text)
            => |it, from, to| it.0.iter().try_for_each(|it| value::rows(it, from, to)),
        "margins" on_request (
            board: Position, depth: Count, margin: Count, pairs: Count, wrong: Count,
        ) => |it, from, to| it.0.iter().try_for_each(|it| margins::margins(it, from, to)),
        "thresholds" on_request (
            board: Position, depth: Count, pairs: Count, wrong: Count, never_wrong_from: Count,
        ) => |it, from, to| it.0.iter().try_for_each(|it| margins::thresholds(it, from, to)),
        "wrong-pairs" on_request (
            board: Position, depth: Count, margin: Count, player: Text, position: Position,
            fewer: Position, more: Position,
        ) => |it, from, to| it.0.iter().try_for_each(|it| margins::wrong_pairs(it, from, to)),
    };
    type Parameters = Parameters;

    fn new(parameters: Parameters) -> Result<Self, BadParameters> {
        let (mut boards, mut seen) = (Vec::new(), std::collections::HashSet::new());
        for text in &parameters.boards {
            let range = Board::range(text).map_err(bad)?;
            boards.extend(range.into_iter().filter(|&board| seen.insert(board)));
        }
        if !(1..=MAX_LISTED_BOARDS).contains(&boards.len()) {
            let cause =
                format!("a sweep takes 1 to {MAX_LISTED_BOARDS} boards, not {}", boards.len());
            return Err(BadParameters(format!("{cause}. For example: 4x4 3x4..9")));
        }
        Ok(Self(boards))
    }

    fn parameters(&self) -> Value {
        json!({"boards": texts(&self.0)})
    }

    fn arguments(&self) -> Vec<String> {
        texts(&self.0)
    }

    fn plan(&self, plan: &mut Plan) -> Result<(), ReadError> {
        let wants_margins = plan.is_requested("margins") || plan.is_requested("thresholds");
        let wants_pairs = plan.is_requested("wrong-pairs");
        let mut boards = self.0.clone();
        boards.sort_by_key(Board::free_cells);
        for board in &boards {
            plan.want(value::stage(board), cost(board));
            if !wants_margins && !wants_pairs {
                continue;
            }
            let Some(positions) = Positions::new(board) else {
                let limit = Positions::MAX_CELLS;
                plan.limit.get_or_insert(format!(
                    "{board} has no margins: they are counted on at most {limit} free cells"
                ));
                continue;
            };
            if wants_margins {
                let stage = margins::stage::<margins::Margins>("margins", board, &positions);
                plan.want(stage, 4.0 * cost(board));
            }
            if wants_pairs {
                let stage = margins::stage::<margins::WrongPairs>("wrong pairs", board, &positions);
                plan.want(stage, 4.0 * cost(board));
            }
        }
        Ok(())
    }

    fn plot(&self, rows: &[Record]) -> Plot {
        let outcomes = [
            ("L", "Left (vertical)", BLUE),
            ("R", "Right (horizontal)", RED),
            ("N", "the first player", GREEN),
            ("P", "the second player", GREY),
        ];
        let tile = |row: &Record| Tile {
            board: row.text("board"),
            value: row.text("value"),
            colour: outcomes.iter().find(|it| it.0 == row.text("outcome")).map_or(PALE, |it| it.2),
        };
        let legend = Part::Legend(outcomes.map(|(_, name, it)| (name, it, Mark::Tint)).into());
        let parts = vec![legend, Part::Boards(rows.iter().map(tile).collect())];
        Plot::new("Domineering", "The value of each board, coloured by who wins", parts)
    }

    fn self_test() -> SelfTest {
        let mut solver = Solver::new(&Budget::unlimited())?;
        [("2x4", "{{2|0}|0}"), ("3x4", "-3/2")].into_iter().try_for_each(|(board, known)| {
            let value = solver.value(&board.parse()?)?;
            is_known(board, solver.values().print(value, Notation::Braces)?, known)
        })
    }

    fn smaller(&self) -> &'static str {
        "a smaller board, or fewer --threads"
    }
}

/// Each further cell multiplies the work by about this much.
fn cost(board: &Board) -> f64 {
    1.9f64.powi(board.free_cells() as i32)
}
