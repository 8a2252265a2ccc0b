//! The value of one board.

use gamesweep_shared::partizan::domineering::Board;
use gamesweep_shared::partizan::{Error, Limit, Notation};
use serde::{Deserialize, Serialize};

use super::board::{OneBoard, with_solver};
use crate::contract::*;

pub struct BoardValue;

#[derive(Serialize, Deserialize)]
pub struct Solved {
    /// In braces. `None` if it is too long to print.
    value: Option<String>,
    outcome: String,
}

pub fn stage(board: &Board) -> Stage {
    Stage::new::<BoardValue>(&OneBoard::new(board), format!("value of {board}"), 1)
}

stage_kind!(BoardValue(OneBoard) = "domineering-value", version 1);

impl Undivided for BoardValue {
    type Output = Solved;

    fn compute(board: &OneBoard, context: &Context) -> Result<Solved, ShardError> {
        let board = board.board()?;
        with_solver(context, |solver| {
            let (value, values) = (solver.value(&board)?, solver.values());
            let outcome = values.outcome(value)?.to_string();
            match values.print(value, Notation::Braces) {
                Err(Error::Refused(Limit::Text)) => Ok(Solved { value: None, outcome }),
                text => Ok(Solved { value: Some(text?), outcome }),
            }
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
