//! The value of one board.

use gamesweep_shared::budget::Budget;
use gamesweep_shared::partizan::domineering::{Board, joint};
use gamesweep_shared::partizan::{Error, Limit, Notation, Value, Values};
use gamesweep_shared::search::{Monitor, News};
use serde::{Deserialize, Serialize};

use super::board::{OneBoard, TOPIC, with_solver_and_exchange};
use crate::contract::*;

pub struct BoardValue;

#[derive(Serialize, Deserialize)]
pub struct Solved {
    /// In braces. `None` if it is too long to print.
    value: Option<String>,
    outcome: String,
}

impl Solved {
    fn new(value: Value, values: &mut Values) -> Result<Self, Error> {
        let outcome = values.outcome(value)?.to_string();
        match values.print(value, Notation::Braces) {
            Err(Error::Refused(Limit::Text)) => Ok(Self { value: None, outcome }),
            text => Ok(Self { value: Some(text?), outcome }),
        }
    }
}

/// A smaller board is solved before help could arrive.
fn is_hard(board: &Board) -> bool {
    board.free_cells() > 25
}

pub fn stage(board: &Board) -> Stage {
    let stage = Stage::new::<BoardValue>(&OneBoard::new(board), format!("value of {board}"), 1);
    Stage { topic: is_hard(board).then(|| TOPIC.name.into()), ..stage }
}

impl StageKind for BoardValue {
    const NAME: &'static str = "domineering-value";
    const VERSION: u32 = 1;
    const IS_JOINT: bool = true;
    type Parameters = OneBoard;

    fn claim(_: &OneBoard, hint: &[u8], seed: u64) -> Option<Claim> {
        let values = &mut Values::new(&Budget::unlimited()).ok()?;
        let (board, value) = joint::draw_region(News::facts_in(hint), seed, values)?;
        // The guess at the cost is about a thousand for each microsecond.
        let microseconds = (super::cost(&board) / 1000.0) as u64 + 1;
        let output = encode(&Solved::new(value, values).ok()?);
        Some(Claim { stage: stage(&board), output, microseconds })
    }
}

impl Undivided for BoardValue {
    type Output = Solved;

    fn compute(board: &OneBoard, context: &Context) -> Result<Solved, ShardError> {
        let board = board.board()?;
        with_solver_and_exchange(context, |solver, exchange| {
            let mut solve = |monitor: &mut Monitor| joint::value(solver, &[board], monitor);
            let value = match is_hard(&board) {
                true => exchange.with_monitor(context, solve),
                false => solve(&mut Monitor::new(context.budget, None)),
            };
            Solved::new(value?, solver.values())
        })
    }

    fn validate(_: &OneBoard, solved: &Solved) -> Result<(), Malformed> {
        let is_text = |text: &String| text.bytes().all(|it| b"0123456789-/^v*{|},".contains(&it));
        let is_sound = solved.value.iter().all(is_text)
            && ["L", "R", "P", "N"].contains(&solved.outcome.as_str());
        require(is_sound, "that is no value and outcome")
    }
}

pub fn rows(board: &Board, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    let Some(solved) = outputs.folded::<BoardValue>(&OneBoard::new(board))? else { return Ok(()) };
    sink(row![Cell::text(board), solved.value, solved.outcome])
}
