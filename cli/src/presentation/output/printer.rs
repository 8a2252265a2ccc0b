//! What each format implements.

use std::io;

use gamesweep_census::{Cell, ColumnType, Row, Schema};
use serde_json::{Map, Value};

#[derive(Clone, Default)]
pub struct Heading {
    pub name: String,
    pub columns: Vec<String>,
    pub types: Vec<ColumnType>,
}

impl From<Schema> for Heading {
    fn from(Schema { name, columns, .. }: Schema) -> Self {
        let (columns, types) = columns.iter().map(|it| (it.name.to_owned(), it.holds)).unzip();
        Self { name: name.into(), columns, types }
    }
}

/// The table cannot be printed as the user asked.
pub fn refusal(cause: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, cause)
}

/// Takes tables row by row.
pub trait Printer {
    fn begin_table(&mut self, heading: &Heading) -> io::Result<()>;
    fn row(&mut self, row: Row) -> io::Result<()>;
    /// Whether more rows of this table would change nothing that is printed.
    fn has_enough(&self) -> bool {
        false
    }
    /// `citation` is for the formats that have a place for it.
    fn finish(&mut self, citation: Map<String, Value>) -> io::Result<()>;
}

pub fn is_number(cell: &Cell) -> bool {
    matches!(cell, Cell::Count(_) | Cell::Integer(_) | Cell::Real(_))
}
