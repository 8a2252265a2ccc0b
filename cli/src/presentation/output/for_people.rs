//! Partizan values are stored in plain braces. People get them as CGSuite writes them.

use std::io;

use gamesweep_census::{Cell, Row};
use gamesweep_shared::budget::Budget;
use gamesweep_shared::partizan::{Notation, Values};
use serde_json::{Map, Value};

use super::Printer;
use crate::text::elided;

/// A value that is this many times too long for its place is cut without being parsed.
const SHORTENING: usize = 50;

/// Rewrites the cells of a column `value` that are in braces.
pub struct ForPeople<P> {
    printer: P,
    column: Option<usize>,
}

impl<P> ForPeople<P> {
    pub fn new(printer: P) -> Self {
        Self { printer, column: None }
    }
}

fn shortened(braces: &str) -> Option<String> {
    let mut values = Values::new(&Budget::unlimited()).ok()?;
    let value = values.parse(braces).ok()?;
    values.print(value, Notation::Short).ok()
}

/// For a place that has room for `limit` characters.
pub fn value_for_people(text: &str, limit: usize) -> String {
    let may_fit = text.starts_with('{') && text.len() <= limit * SHORTENING;
    elided(may_fit.then(|| shortened(text)).flatten().as_deref().unwrap_or(text), limit)
}

impl<P: Printer> Printer for ForPeople<P> {
    fn begin_table(&mut self, name: &str, columns: &[String]) -> io::Result<()> {
        self.column = columns.iter().position(|column| column == "value");
        self.printer.begin_table(name, columns)
    }

    fn row(&mut self, mut row: Row) -> io::Result<()> {
        if let Some(Cell::Text(text)) = self.column.and_then(|column| row.get_mut(column))
            && text.starts_with('{')
            && let Some(short) = shortened(text)
        {
            *text = short;
        }
        self.printer.row(row)
    }

    fn finish(&mut self, citation: Map<String, Value>) -> io::Result<()> {
        self.printer.finish(citation)
    }
}
