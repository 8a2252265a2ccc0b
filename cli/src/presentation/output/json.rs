//! All tables as one JSON object, a row to a line, with a digest of them.

use std::io::{self, Write};

use gamesweep_census::{Cell, Row};
use serde_json::{Map, Value};

use super::printer::{Heading, Printer};

pub struct Json<W> {
    to: W,
    /// Of the value of "tables", written with no white space.
    digest: blake3::Hasher,
    columns: Option<Vec<String>>,
    has_rows: bool,
    /// By table and column.
    types: Map<String, Value>,
}

impl<W: Write> Json<W> {
    pub fn new(to: W) -> Self {
        Self {
            to,
            digest: blake3::Hasher::new(),
            columns: None,
            has_rows: false,
            types: Map::new(),
        }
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

/// From 2^53 on, jq and JavaScript would round a number, so it is a string.
fn portable_value(cell: Cell) -> Value {
    match cell {
        Cell::Count(count) if count >= 1 << 53 => count.to_string().into(),
        Cell::Integer(integer) if integer.unsigned_abs() >= 1 << 53 => integer.to_string().into(),
        cell => value(cell),
    }
}

impl<W: Write> Printer for Json<W> {
    fn begin_table(&mut self, Heading { name, columns, types }: &Heading) -> io::Result<()> {
        match self.columns.replace(columns.to_vec()) {
            None => self.put("{\n  \"tables\": ", "{")?,
            Some(_) => self.put("\n    ", "],")?,
        }
        self.has_rows = false;
        let types = types.iter().map(|holds| format!("{holds:?}").to_lowercase());
        self.types.insert(name.clone(), columns.iter().cloned().zip(types).collect());
        self.put("\n    ", &format!("{}:[", Value::from(name.as_str())))
    }

    fn row(&mut self, row: Row) -> io::Result<()> {
        if std::mem::replace(&mut self.has_rows, true) {
            self.put("", ",")?;
        }
        let fields =
            self.columns.iter().flatten().cloned().zip(row.into_iter().map(portable_value));
        self.put("\n      ", &Value::Object(fields.collect()).to_string())
    }

    fn finish(&mut self, mut citation: Map<String, Value>) -> io::Result<()> {
        match self.columns {
            None => self.put("{\n  \"tables\": ", "{")?,
            Some(_) => self.put("\n    ", "]")?,
        }
        self.put("\n  ", "}")?;
        citation.insert("digest".into(), self.digest.finalize().to_string().into());
        citation.insert("columns".into(), std::mem::take(&mut self.types).into());
        for (name, value) in citation {
            write!(self.to, ",\n  {}: {value}", Value::from(name))?;
        }
        writeln!(self.to, "\n}}")?;
        self.to.flush()
    }
}

#[test]
fn numbers_that_a_double_may_not_hold_are_strings() {
    let cells = [Cell::Count((1 << 53) - 1), Cell::Count(1 << 53), Cell::Integer(-1 << 53)];
    let text = Value::from_iter(cells.map(portable_value)).to_string();
    assert_eq!(text, r#"[9007199254740991,"9007199254740992","-9007199254740992"]"#);
}
