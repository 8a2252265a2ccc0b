//! The row of one value, and its thermograph.

use clap::Args;
use gamesweep_census::{Cell, ColumnType};
use gamesweep_shared::partizan::{Error, Limit, Notation, Side, Value, Values};

use crate::failure::Failure;
use crate::presentation::output::Format;
use crate::presentation::plot::{PlotArguments, thermograph};
use crate::solve::answer::Answer;
use crate::solve::batch::Batch;
use crate::text::say;

const TYPES: &[(&str, ColumnType)] = &[
    ("value", ColumnType::Value),
    ("left_stop", ColumnType::Fraction),
    ("right_stop", ColumnType::Fraction),
    ("mean", ColumnType::Fraction),
    ("temperature", ColumnType::Fraction),
    ("reduced", ColumnType::Value),
    ("atomic_weight", ColumnType::Value),
];

#[derive(Args)]
#[command(mut_arg("plot", |plot| plot.help("Also draw the thermograph")))]
pub struct Measures {
    #[command(flatten)]
    plot: PlotArguments,
}

pub fn notation(answer: &Answer) -> Notation {
    if answer.output.format == Format::Table { Notation::Short } else { Notation::Braces }
}

impl Measures {
    pub fn check(&self, batch: &Batch) -> Result<(), Failure> {
        if batch.has_file() && self.plot.is_wanted() {
            return Err(Failure::bad_input("--plot draws one thermograph; leave out --from"));
        }
        self.plot.check()
    }

    /// Each column is given even if another cannot be.
    pub fn add(
        &self,
        subject: &str,
        position: &str,
        value: Value,
        values: &mut Values,
        answer: &mut Answer,
    ) -> Result<(), Failure> {
        let (notation, outcome) = (notation(answer), values.outcome(value)?);
        let print = |values: &mut Values, value| values.print(value, notation).map(Cell::Text);
        let (text, cooled) = (print(values, value), values.thermograph(value));
        let weight = match values.atomic_weight(value).transpose() {
            Some(weight) => weight.and_then(|weight| print(values, weight)),
            None => Ok(Cell::Unknown),
        };
        let measures = [
            ("position", Ok(position.into())),
            ("value", text),
            ("outcome", Ok(Cell::text(outcome))),
            ("birthday", values.birthday(value).map(Cell::Count)),
            ("left_stop", Ok(Cell::text(values.stop(value, Side::Left)))),
            ("right_stop", Ok(Cell::text(values.stop(value, Side::Right)))),
            ("mean", cooled.clone().map(|it| Cell::text(it.mean()))),
            ("temperature", cooled.clone().map(|it| Cell::text(it.temperature()))),
            ("reduced", values.reduced(value).and_then(|reduced| print(values, reduced))),
            ("atomic_weight", weight),
        ];
        let row = measures.iter().map(|(_, cell)| cell.clone().unwrap_or(Cell::Unknown)).collect();
        answer.add_typed(
            "positions",
            &measures.each_ref().map(|(column, _)| *column),
            TYPES,
            vec![row],
        );
        if self.plot.is_wanted() {
            let command = format!("gamesweep solve {subject} '{position}'");
            self.plot.save(&thermograph::svg(&cooled?, position, &command))?;
        }
        // A measure may lie past a limit that its value is within. The value is an answer still.
        for (column, cell) in measures {
            match cell {
                Err(Error::Refused(limit)) if limit != Limit::Text => {
                    say!("{column} is left empty: {limit}");
                }
                cell => drop(cell?),
            }
        }
        Ok(())
    }
}
