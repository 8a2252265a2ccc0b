//! The tables of steps to the canonical form, and from there to the reduced one.

use gamesweep_census::{ColumnType, Row};
use gamesweep_shared::partizan::{Form, Notation, ReducedStep, Side, Step, Value, Values};

use super::measures::notation;
use crate::failure::{Exit, Failure};
use crate::solve::answer::Answer;
use crate::text::elided;

pub const CANONICAL: &str = "steps";
pub const REDUCED: &str = "reduced-steps";
const COLUMNS: [&str; 8] =
    ["step", "form", "side", "reduction", "option", "because", "result", "position"];
const TYPES: &[(&str, ColumnType)] =
    &[("form", ColumnType::Value), ("option", ColumnType::Value), ("result", ColumnType::Value)];

/// Each step shows a whole form twice, so a wide form's steps are quadratic in its text.
const MAX_TEXT: usize = 64 << 20;

struct Steps<'a> {
    values: &'a mut Values,
    notation: Notation,
    rows: Vec<Row>,
    bytes: usize,
}

pub fn add_canonical(
    position: &str,
    forms: Vec<Form>,
    values: &mut Values,
    answer: &mut Answer,
) -> Result<(), Failure> {
    add(CANONICAL, position, values, answer, |steps| {
        for mut form in forms {
            for step in steps.values.steps(&form)? {
                steps.take(&mut form, step, ["", "="])?;
            }
        }
        Ok(())
    })
}

pub fn add_reduced(
    position: &str,
    value: Value,
    values: &mut Values,
    answer: &mut Answer,
) -> Result<(), Failure> {
    add(REDUCED, position, values, answer, |steps| {
        steps.values.reduced_steps(value)?.into_iter().try_for_each(|step| match step {
            ReducedStep::Hot { mut form, step } => steps.take(&mut form, step, ["=Inf"; 2]),
            ReducedStep::Number { value, number } => {
                let (value, number) = (steps.print(value)?, steps.print(number)?);
                let because = format!("both stops are {number}");
                steps.push([value, String::new(), "number".into(), String::new(), because, number])
            }
        })
    })
}

/// The rows before a failure are kept.
fn add(
    table: &'static str,
    position: &str,
    values: &mut Values,
    answer: &mut Answer,
    fill: impl FnOnce(&mut Steps) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let mut steps = Steps { values, notation: notation(answer), rows: Vec::new(), bytes: 0 };
    let filled = fill(&mut steps);
    steps.rows.iter_mut().for_each(|row| row.push(elided(position, 60).into()));
    answer.add_typed(table, &COLUMNS, TYPES, steps.rows);
    filled
}

impl Steps<'_> {
    fn print(&mut self, value: Value) -> Result<String, Failure> {
        Ok(self.values.print(value, self.notation)?)
    }

    /// `signs` follow the < or > of a deletion, and of a bypass.
    fn take(&mut self, form: &mut Form, step: Step, signs: [&str; 2]) -> Result<(), Failure> {
        let before = self.values.print_form(form, self.notation)?;
        let (Step::Delete { side, option, .. } | Step::Bypass { side, option, .. }) = step;
        let (option, worse) = (self.print(option)?, if side == Side::Left { '<' } else { '>' });
        let (reduction, because) = match step {
            Step::Delete { better, .. } => {
                ("delete", format!("{option} {worse}{} {}", signs[0], self.print(better)?))
            }
            Step::Bypass { reply, .. } => {
                ("bypass", format!("{} {worse}{} {before}", self.print(reply)?, signs[1]))
            }
        };
        self.values.apply(form, step)?;
        let after = self.values.print_form(form, self.notation)?;
        self.push([before, side.to_string(), reduction.into(), option, because, after])
    }

    fn push(&mut self, texts: [String; 6]) -> Result<(), Failure> {
        self.bytes += texts.iter().map(String::len).sum::<usize>();
        let number = self.rows.len() as u64 + 1;
        let cells = texts.map(|text| Some(text).filter(|text| !text.is_empty()).into());
        self.rows.push([number.into()].into_iter().chain(cells).collect());
        if self.bytes > MAX_TEXT {
            return Err(Failure::new(Exit::Limit, "the steps are cut off at 64 MiB of text"));
        }
        Ok(())
    }
}
