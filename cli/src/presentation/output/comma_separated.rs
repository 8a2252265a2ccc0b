//! One table as CSV.

use std::io::{self, Write};

use gamesweep_census::Row;
use serde_json::{Map, Value};

use super::printer::{Heading, Printer};

pub struct CommaSeparated<W: Write>(csv::Writer<W>);

impl<W: Write> CommaSeparated<W> {
    pub fn new(to: W) -> Self {
        Self(csv::Writer::from_writer(to))
    }

    fn write(&mut self, fields: impl Iterator<Item = String>) -> io::Result<()> {
        // Unwrapped, so that a closed pipe is still known for one.
        self.0.write_record(fields).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })
    }
}

impl<W: Write> Printer for CommaSeparated<W> {
    fn begin_table(&mut self, Heading { columns, .. }: &Heading) -> io::Result<()> {
        self.write(columns.iter().cloned())
    }

    fn row(&mut self, row: Row) -> io::Result<()> {
        self.write(row.iter().map(|cell| cell.to_string()))
    }

    fn finish(&mut self, _: Map<String, Value>) -> io::Result<()> {
        self.0.flush()
    }
}
