//! The `cram` census: the values of boards, in normal or in misère play.
//!
//! An easy board is one unit of work. A hard one is a [`tree`] of [`questions`] about positions near
//! its root, whose solvers help each other through [`sharing`].

mod questions;
mod sharing;
mod tree;
mod valuation;

use serde::Deserialize;
use serde_json::{Value, json};
pub(super) use valuation::Valuation;

use super::{
    BadParameters, Census, Kind, Malformed, Outputs, Plan, ReadError, RowSink, Sweep, Table,
    read_parameters,
};
use gamesweep_shared::budget::Budget;
use gamesweep_shared::cram::{self, Board, ParseError, Play};

/// The most boards or sums in a list.
const MAX_ITEMS: usize = 10_000;

pub struct Cram;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Parameters {
    boards: Vec<String>,
    #[serde(default)]
    misere: bool,
}

pub(super) fn bad(cause: impl ToString) -> BadParameters {
    BadParameters(cause.to_string())
}

pub(super) fn require(holds: bool, otherwise: &str) -> Result<(), Malformed> {
    if holds { Ok(()) } else { Err(Malformed(otherwise.into())) }
}

/// Reads a list whose entries may be ranges.
pub(super) fn read_list<T>(
    texts: &[String],
    read: impl Fn(&str) -> Result<Vec<T>, ParseError>,
) -> Result<Vec<T>, BadParameters> {
    let mut items = Vec::new();
    for text in texts {
        items.extend(read(text).map_err(bad)?);
        if items.len() > MAX_ITEMS {
            return Err(bad(format!("the list passes the limit of {MAX_ITEMS} items at {text:?}")));
        }
    }
    if items.is_empty() {
        return Err(bad("no board is named. For example: 3x4 4x5..7"));
    }
    Ok(items)
}

pub(super) fn texts(items: &[impl ToString]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}

impl Census for Cram {
    fn name(&self) -> &'static str {
        "cram"
    }

    fn sweep(&self, parameters: &Value) -> Result<Box<dyn Sweep>, BadParameters> {
        let Parameters { boards, misere } = read_parameters(parameters)?;
        let boards = read_list(&boards, Board::range)?;
        let valuation = Valuation::new(&boards, questions::play(misere)).map_err(bad)?;
        Ok(Box::new(Boards { boards, misere, valuation }))
    }

    fn kinds(&self) -> Vec<Kind> {
        vec![Kind::concatenated::<questions::Values>(), Kind::folded::<questions::HasValue>()]
    }

    fn self_test(&self) -> Result<(), String> {
        for (text, play, known) in
            [("3x6", Play::Normal, 4), ("4x5", Play::Normal, 2), ("5x5", Play::Misere, 2)]
        {
            let sum = text.parse().map_err(|error: ParseError| error.to_string())?;
            if cram::value(&sum, play, &Budget::unlimited()) != Ok(known) {
                return Err(format!("{text} does not have its known value"));
            }
        }
        Ok(())
    }
}

/// Boards with checked parameters.
struct Boards {
    boards: Vec<Board>,
    misere: bool,
    valuation: Valuation,
}

impl Sweep for Boards {
    fn parameters(&self) -> Value {
        json!({"boards": texts(&self.boards), "misere": self.misere})
    }

    fn arguments(&self) -> Vec<String> {
        let flag = self.misere.then(|| "--misere".to_owned());
        ["cram".to_owned()].into_iter().chain(texts(&self.boards)).chain(flag).collect()
    }

    fn tables(&self) -> &'static [Table] {
        &[Table { name: "boards", columns: &["board", "value"], on_request: false }]
    }

    fn plan(&self, plan: &mut Plan) -> Result<(), ReadError> {
        self.valuation.plan(plan)
    }

    fn rows(&self, _: &str, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
        for (board, value) in self.boards.iter().zip(self.valuation.values(outputs)?) {
            if let Some(value) = value {
                sink(vec![board.to_string().into(), value.into()])?;
            }
        }
        Ok(())
    }

    fn smaller(&self) -> &'static str {
        "smaller boards"
    }
}
