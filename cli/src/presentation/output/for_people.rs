//! Partizan values are stored in plain braces. People get them as CGSuite writes them.

use gamesweep_census::{Cell, ColumnType, Row};
use gamesweep_shared::budget::Budget;
use gamesweep_shared::partizan::{Notation, Values};

use crate::text::elided;

/// A value that is this many times too long for its place is cut without being parsed.
const SHORTENING: usize = 50;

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

pub fn shorten_values(row: &mut Row, types: &[ColumnType]) {
    for (cell, &holds) in row.iter_mut().zip(types) {
        if let (Cell::Text(text), ColumnType::Value) = (cell, holds)
            && text.starts_with('{')
            && let Some(short) = shortened(text)
        {
            *text = short;
        }
    }
}
