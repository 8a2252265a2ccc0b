//! The value of one board.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{OneBoard, with_solver};
use crate::{
    Context, Folded, Malformed, Outputs, ReadError, RowSink, ShardError, Stage, StageKind,
};
use gamesweep_shared::partizan::domineering::Board;
use gamesweep_shared::partizan::{Error, Limit, Notation};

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

impl StageKind for BoardValue {
    const NAME: &'static str = "domineering-value";
    const VERSION: u32 = 1;
    type Parameters = OneBoard;
}

impl Folded for BoardValue {
    type Partial = Solved;

    fn compute(board: &OneBoard, _: Range<u64>, context: &Context) -> Result<Solved, ShardError> {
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

    fn validate(_: &OneBoard, _: Range<u64>, solved: &Solved) -> Result<(), Malformed> {
        let is_text = |text: &String| text.bytes().all(|it| b"0123456789-/^v*{|},".contains(&it));
        let is_sound = solved.value.iter().all(is_text)
            && ["L", "R", "P", "N"].contains(&solved.outcome.as_str());
        if is_sound { Ok(()) } else { Err(Malformed("that is no value and outcome".into())) }
    }

    /// There is one unit, so nothing is ever folded in.
    fn fold(_: &mut Solved, _: Solved) {}
}

pub fn rows(board: &Board, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    let Some(solved) = outputs.folded::<BoardValue>(&OneBoard::new(board))? else { return Ok(()) };
    sink(vec![board.to_string().into(), solved.value.into(), solved.outcome.into()])
}
