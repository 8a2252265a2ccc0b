//! All tables as one JSON object, a row to a line, with a digest of them.

use std::io::{self, Write};

use gamesweep_shared::census::{Cell, Row};
use serde_json::{Map, Value};

use super::Printer;

pub struct Json<W> {
    to: W,
    /// Of the value of "tables", written with no white space.
    digest: blake3::Hasher,
    columns: Option<Vec<String>>,
    has_rows: bool,
}

impl<W: Write> Json<W> {
    pub fn new(to: W) -> Self {
        Self { to, digest: blake3::Hasher::new(), columns: None, has_rows: false }
    }

    fn put(&mut self, space: &str, text: &str) -> io::Result<()> {
        self.digest.update(text.as_bytes());
        write!(self.to, "{space}{text}")
    }
}

pub fn value(cell: Cell) -> Value {
    match cell {
        Cell::Unknown => Value::Null,
        Cell::Truth(value) => value.into(),
        Cell::Count(value) => value.into(),
        Cell::Integer(value) => value.into(),
        Cell::Real(value) => value.into(),
        Cell::Text(value) => value.into(),
    }
}

impl<W: Write> Printer for Json<W> {
    fn begin_table(&mut self, name: &str, columns: &[String]) -> io::Result<()> {
        match self.columns.replace(columns.to_vec()) {
            None => self.put("{\n  \"tables\": ", "{")?,
            Some(_) => self.put("\n    ", "],")?,
        }
        self.has_rows = false;
        self.put("\n    ", &format!("{}:[", Value::from(name)))
    }

    fn row(&mut self, row: Row) -> io::Result<()> {
        if std::mem::replace(&mut self.has_rows, true) {
            self.put("", ",")?;
        }
        let fields = self.columns.iter().flatten().cloned().zip(row.into_iter().map(value));
        self.put("\n      ", &Value::Object(fields.collect()).to_string())
    }

    fn finish(&mut self, mut citation: Map<String, Value>) -> io::Result<()> {
        match self.columns {
            None => self.put("{\n  \"tables\": ", "{")?,
            Some(_) => self.put("\n    ", "]")?,
        }
        self.put("\n  ", "}")?;
        citation.insert("digest".into(), self.digest.finalize().to_string().into());
        for (name, value) in citation {
            write!(self.to, ",\n  {}: {value}", Value::from(name))?;
        }
        writeln!(self.to, "\n}}")?;
        self.to.flush()
    }
}
