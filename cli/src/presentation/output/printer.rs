//! What each format implements.

use std::io;

use gamesweep_census::{Cell, Row};
use serde_json::{Map, Value};

/// Takes tables row by row.
pub trait Printer {
    fn begin_table(&mut self, name: &str, columns: &[String]) -> io::Result<()>;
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
