//! Positions of partizan games.

use clap::Args;
use gamesweep_census::Row;
use gamesweep_shared::budget::Budget;
use gamesweep_shared::grid::Sum;
use gamesweep_shared::partizan::domineering::{Board, Solver};
use gamesweep_shared::partizan::{self, Form, Limit, Notation, Step, Value, Values};

use super::answer::Answer;
use crate::failure::{Exit, Failure};
use crate::presentation::output::Format;

/// Each step shows a whole form twice, so a wide form's steps are quadratic in its text.
const MAX_STEPS_TEXT: usize = 64 << 20;

/// The canonical form of a partizan game, and who wins it
#[derive(Args)]
#[command(after_help = "\
Examples:
  gamesweep solve form '{0,*|1}' --steps
  gamesweep solve form '^* + {2|0||-1} - 1/2'
  gamesweep solve form -1/2 --format json")]
pub struct Expression {
    /// A value such as -1/2, *2, ^*, +-1, Tiny(2), {0,*|1} or {0||0|-1}, or a sum of values
    #[arg(allow_hyphen_values = true)]
    position: String,
    /// Add the table steps: each deletion and bypass, with the comparison that allows it
    #[arg(long)]
    steps: bool,
}

impl Expression {
    pub fn solve(self, budget: &Budget, answer: &mut Answer) -> Result<(), Failure> {
        let mut values = Values::new(budget)?;
        let (value, forms) = (values.parse_with_forms(&self.position)).map_err(|error| {
            error.stop().map_or_else(|| Failure::bad_input(&error), Failure::from)
        })?;
        add_position(self.position.trim(), value, &mut values, answer)?;
        if self.steps || answer.output.tables().contains(&"steps".into()) {
            let columns = ["step", "form", "side", "reduction", "option", "because", "result"];
            let mut rows = Vec::new();
            let finished = steps(forms, &mut values, notation(answer), &mut rows);
            answer.add("steps", &columns, rows);
            finished?;
        }
        Ok(())
    }
}

fn steps(
    forms: Vec<Form>,
    values: &mut Values,
    notation: Notation,
    rows: &mut Vec<Row>,
) -> Result<(), Failure> {
    let mut bytes = 0;
    for mut form in forms {
        for step in values.steps(&form)? {
            let before = values.print_form(&form, notation)?;
            let (Step::Delete { side, option, .. } | Step::Bypass { side, option, .. }) = step;
            let option = values.print(option, notation)?;
            let worse = if side == partizan::Side::Left { '<' } else { '>' };
            let (reduction, because) = match step {
                Step::Delete { better, .. } => {
                    ("delete", format!("{option} {worse} {}", values.print(better, notation)?))
                }
                Step::Bypass { reply, .. } => {
                    ("bypass", format!("{} {worse}= {before}", values.print(reply, notation)?))
                }
            };
            values.apply(&mut form, step)?;
            let after = values.print_form(&form, notation)?;
            let texts = [before, side.to_string(), reduction.into(), option, because, after];
            bytes += texts.iter().map(String::len).sum::<usize>();
            let number = rows.len() as u64 + 1;
            rows.push([number.into()].into_iter().chain(texts.map(Into::into)).collect());
            if bytes > MAX_STEPS_TEXT {
                return Err(Failure::new(Exit::Limit, "the steps are cut off at 64 MiB of text"));
            }
        }
    }
    Ok(())
}

/// The value of a Domineering position, and who wins it. Left places the vertical dominoes
#[derive(Args)]
#[command(after_help = "\
Examples:
  gamesweep solve domineering 4x4
  gamesweep solve domineering '..#|...+2x5'")]
pub struct Domineering {
    /// Rows by columns such as 3x4, a grid such as '..#|...', or a sum such as 3x4+2x5
    #[arg(required = true)]
    position: Vec<String>,
}

impl Domineering {
    pub fn solve(self, budget: &Budget, answer: &mut Answer) -> Result<(), Failure> {
        let position: Sum = self.position.join(" ").parse().map_err(Failure::bad_input)?;
        let mut solver = Solver::new(budget)?;
        let add = |sum, board: &Board| {
            let value = solver.value(board)?;
            solver.values().sum(sum, value)
        };
        let value = position.boards().iter().try_fold(Value::ZERO, add)?;
        add_position(&position.to_string(), value, solver.values(), answer)
    }
}

fn notation(answer: &Answer) -> Notation {
    if answer.output.format == Format::Table { Notation::Short } else { Notation::Braces }
}

/// The outcome is given even if the value is too long to print.
fn add_position(
    position: &str,
    value: Value,
    values: &mut Values,
    answer: &mut Answer,
) -> Result<(), Failure> {
    let (outcome, text) = (values.outcome(value)?, values.print(value, notation(answer)));
    let row = vec![position.into(), text.clone().ok().into(), outcome.to_string().into()];
    answer.add("positions", &["position", "value", "outcome"], vec![row]);
    Ok(text.map(drop)?)
}

impl From<partizan::Error> for Failure {
    fn from(error: partizan::Error) -> Self {
        match error {
            partizan::Error::Stopped(stop) => stop.into(),
            partizan::Error::Refused(Limit::Text | Limit::Store) => Self::new(Exit::Limit, error),
            error => Self::bad_input(error),
        }
    }
}
