//! The `domineering` census: the values of boards, and how often the fewest replies mislead.
//!
//! A board's value is one unit, since all of its regions share one table. Its [`margins`] are cut
//! by position.

mod margins;
mod value;

use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    BadParameters, Census, Context, Kind, Malformed, Outputs, Plan, ReadError, RowSink, ShardError,
    Sweep, Table, read_parameters,
};
use gamesweep_shared::budget::Budget;
use gamesweep_shared::partizan::domineering::positions::Positions;
use gamesweep_shared::partizan::domineering::{Board, Solver};
use gamesweep_shared::partizan::{self, Notation};

pub struct Domineering;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Parameters {
    boards: Vec<String>,
}

const MAX_BOARDS: usize = 10_000;

impl Census for Domineering {
    fn name(&self) -> &'static str {
        "domineering"
    }

    fn sweep(&self, parameters: &Value) -> Result<Box<dyn Sweep>, BadParameters> {
        let Parameters { boards: texts } = read_parameters(parameters)?;
        let (mut boards, mut seen) = (Vec::new(), std::collections::HashSet::new());
        for text in &texts {
            let range = Board::range(text).map_err(|error| BadParameters(error.to_string()))?;
            boards.extend(range.into_iter().filter(|&board| seen.insert(board)));
        }
        if !(1..=MAX_BOARDS).contains(&boards.len()) {
            let cause = format!("a sweep takes 1 to {MAX_BOARDS} boards, not {}", boards.len());
            return Err(BadParameters(format!("{cause}. For example: 4x4 3x4..9")));
        }
        Ok(Box::new(Boards(boards)))
    }

    fn kinds(&self) -> Vec<Kind> {
        vec![
            Kind::folded::<value::BoardValue>(),
            Kind::folded::<margins::Margins>(),
            Kind::concatenated::<margins::WrongPairs>(),
        ]
    }

    fn self_test(&self) -> Result<(), String> {
        for (board, known) in [("2x4", "{{2|0}|0}"), ("3x4", "-3/2")] {
            let solve = || -> Result<String, Box<dyn std::error::Error>> {
                let mut solver = Solver::new(&Budget::unlimited())?;
                let value = solver.value(&board.parse()?)?;
                Ok(solver.values().print(value, Notation::Braces)?)
            };
            if solve().map_err(|error| error.to_string())? != known {
                return Err(format!("{board} does not have its known value"));
            }
        }
        Ok(())
    }
}

/// The parameters of every stage of this census.
#[derive(Clone, Serialize, Deserialize)]
pub struct OneBoard {
    board: String,
}

impl OneBoard {
    pub fn new(board: &Board) -> Self {
        Self { board: board.to_string() }
    }

    fn board(&self) -> Result<Board, Malformed> {
        self.board.parse::<Board>().map_err(|error| Malformed(error.to_string()))
    }

    pub fn positions(&self) -> Result<Positions, Malformed> {
        Positions::new(&self.board()?).ok_or_else(|| Malformed("the board is too large".into()))
    }
}

impl From<partizan::Error> for ShardError {
    fn from(error: partizan::Error) -> Self {
        match error {
            partizan::Error::Stopped(stop) => Self::Stopped(stop),
            error => Self::Failed(error.to_string()),
        }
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

/// Each further cell multiplies the work by about this much.
pub fn cost(board: &Board) -> f64 {
    1.9f64.powi(board.free_cells() as i32)
}

struct Boards(Vec<Board>);

const TABLES: &[Table] = &[
    Table { name: "boards", columns: &["board", "value", "outcome"], on_request: false },
    Table {
        name: "margins",
        columns: &["board", "depth", "margin", "pairs", "wrong"],
        on_request: true,
    },
    Table {
        name: "thresholds",
        columns: &["board", "depth", "pairs", "wrong", "never_wrong_from"],
        on_request: true,
    },
    Table {
        name: "wrong-pairs",
        columns: &["board", "depth", "margin", "player", "position", "fewer", "more"],
        on_request: true,
    },
];

impl Sweep for Boards {
    fn parameters(&self) -> Value {
        json!({"boards": self.0.iter().map(Board::to_string).collect::<Vec<_>>()})
    }

    fn arguments(&self) -> Vec<String> {
        ["domineering".into()].into_iter().chain(self.0.iter().map(Board::to_string)).collect()
    }

    fn tables(&self) -> &'static [Table] {
        TABLES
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

    fn rows(
        &self,
        table: &str,
        outputs: &dyn Outputs,
        sink: &mut RowSink,
    ) -> Result<(), ReadError> {
        let rows = match table {
            "boards" => value::rows,
            "margins" => margins::margins,
            "thresholds" => margins::thresholds,
            "wrong-pairs" => margins::wrong_pairs,
            _ => return Err(ReadError::Failed(format!("domineering has no table {table:?}"))),
        };
        self.0.iter().try_for_each(|board| rows(board, outputs, sink))
    }

    fn smaller(&self) -> &'static str {
        "a smaller board, or fewer --threads"
    }
}
