//! The `domineering` census: the values of boards, rules of thumb, and the hottest positions.
//!
//! A board's value is one joint stage, whose regions its threads pass to each other. Its [`margins`], its
//! [`rules`] and the search for the [`hottest`] are cut by position.

mod board;
mod hottest;
mod margins;
mod rules;
mod value;

use gamesweep_shared::budget::Budget;
use gamesweep_shared::partizan::Notation;
use gamesweep_shared::partizan::domineering::positions::{Positions, Rule};
use gamesweep_shared::partizan::domineering::{Board, Solver};
use serde::Deserialize;
use serde_json::{Value, json};

pub use self::board::{OneBoard, with_solver};
use self::margins::Scored;
use crate::contract::plot::*;
use crate::contract::*;

pub struct Domineering {
    boards: Vec<Board>,
    rule: Rule,
    list: u64,
    /// The value of a large board takes far longer than the search within it.
    has_values: bool,
}

const USUAL_LIST: u64 = 10;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameters {
    boards: Vec<String>,
    rule: Option<String>,
    list: Option<u64>,
    #[serde(default)]
    no_values: bool,
}

impl Census for Domineering {
    const NAME: &str = "domineering";
    const KINDS: &[Kind] = &[
        Kind::folded::<value::BoardValue>(),
        Kind::folded::<margins::Margins>(),
        Kind::concatenated::<margins::WrongPairs>(),
        Kind::folded::<rules::Rules>(),
        Kind::folded::<hottest::Hottest>(),
    ];
    const TABLES: &[Table<Self>] = tables! {
        "boards" (board: Position, value: Value, outcome: Text)
            => |it, from, to| it.each(|board| value::rows(board, from, to)),
        "margins" on_request (
            board: Position, depth: Count, margin: Count, pairs: Count, wrong: Count,
        ) => |it, from, to| it.each(|board| margins::margins(board, it.rule, from, to)),
        "thresholds" on_request (
            board: Position, depth: Count, pairs: Count, wrong: Count, never_wrong_from: Count,
        ) => |it, from, to| it.each(|board| margins::thresholds(board, it.rule, from, to)),
        "wrong-pairs" on_request (
            board: Position, depth: Count, margin: Count, player: Text, position: Position,
            fewer: Position, more: Position,
        ) => |it, from, to| it.each(|board| margins::wrong_pairs(board, it.rule, from, to)),
        "rules" on_request (board: Position, rule: Text, lists: Count, right: Count)
            => |it, from, to| it.each(|board| rules::rows(board, from, to)),
        "hottest" on_request (board: Position, position: Position, temperature: Fraction, cells: Count)
            => |it, from, to| it.each(|board| hottest::rows(board, it.list, from, to)),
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
        let rule = parameters.rule.map_or(Ok(Rule::default()), |it| it.parse()).map_err(bad)?;
        let list = list_length(parameters.list.unwrap_or(USUAL_LIST))?;
        Ok(Self { boards, rule, list, has_values: !parameters.no_values })
    }

    fn parameters(&self) -> Value {
        let mut parameters = json!({"boards": texts(&self.boards)});
        let unusual = [
            ("rule", json!(self.rule), self.rule != Rule::default()),
            ("list", json!(self.list), self.list != USUAL_LIST),
            ("no_values", json!(true), !self.has_values),
        ];
        for (name, value, _) in unusual.into_iter().filter(|it| it.2) {
            parameters[name] = value;
        }
        parameters
    }

    fn arguments(&self) -> Vec<String> {
        let rule = flag("--rule", Some(self.rule).filter(|&rule| rule != Rule::default()));
        let list = flag("--list", Some(self.list).filter(|&list| list != USUAL_LIST));
        [texts(&self.boards), rule, list, texts((!self.has_values).then_some("--no-values"))]
            .concat()
    }

    fn plan(&self, plan: &mut Plan) -> Result<(), ReadError> {
        let mut boards = self.boards.clone();
        boards.sort_by_key(Board::free_cells);
        for board in &boards {
            if self.has_values {
                plan.want(value::stage(board), cost(board));
            }
            self.plan_scores(board, plan);
            if plan.is_requested("hottest") {
                hottest::plan(board, self.list, plan);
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
        hottest::self_test()?;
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

impl Domineering {
    /// The stages that go through the positions of a board.
    fn plan_scores(&self, board: &Board, plan: &mut Plan) {
        let scored = Scored::new(board, self.rule);
        let stages = [
            (&["margins", "thresholds"][..], "margins", StageKey::of::<margins::Margins>(&scored)),
            (&["wrong-pairs"], "wrong pairs", StageKey::of::<margins::WrongPairs>(&scored)),
            (&["rules"], "rules", StageKey::of::<rules::Rules>(&OneBoard::new(board))),
        ];
        for (tables, what, key) in stages {
            if !tables.iter().any(|table| plan.is_requested(table)) {
                continue;
            }
            let Some(positions) = Positions::new(board) else {
                let limit = Positions::MAX_CELLS;
                plan.limit.get_or_insert(format!(
                    "{board} has no {what}: they are counted on at most {limit} free cells"
                ));
                return;
            };
            let stage = Stage::with_key(key, format!("{what} of {board}"), positions.units());
            plan.want(Stage { grain: positions.grain(), ..stage }, 4.0 * cost(board));
        }
    }

    fn each(&self, rows: impl FnMut(&Board) -> Result<(), ReadError>) -> Result<(), ReadError> {
        self.boards.iter().try_for_each(rows)
    }
}

/// Each further cell multiplies the work by about this much.
fn cost(board: &Board) -> f64 {
    1.9f64.powi(board.free_cells() as i32)
}
