//! Two columns as a b-file of the OEIS: on each line, an index and its term.

use std::io::{self, Write};

use gamesweep_census::Row;
use serde_json::{Map, Value};

use super::printer::{Heading, Printer, refusal};

pub struct BFile<W> {
    to: W,
    columns: Vec<String>,
    last_index: Option<i128>,
}

impl<W: Write> BFile<W> {
    pub fn new(to: W) -> Self {
        Self { to, columns: Vec::new(), last_index: None }
    }
}

impl<W: Write> Printer for BFile<W> {
    fn begin_table(&mut self, Heading { name, columns, .. }: &Heading) -> io::Result<()> {
        self.columns.clone_from(columns);
        if columns.len() == 2 {
            return Ok(());
        }
        let all = columns.join(", ");
        Err(refusal(format!(
            "a b-file has two columns; give --columns INDEX,TERM from those of {name}: {all}"
        )))
    }

    fn row(&mut self, row: Row) -> io::Result<()> {
        let [index, term] = [0, 1].map(|place| row[place].to_string());
        for (column, text) in self.columns.iter().zip([&index, &term]) {
            let digits = text.strip_prefix('-').unwrap_or(text);
            if digits.is_empty() || !digits.bytes().all(|it| it.is_ascii_digit()) {
                return Err(refusal(format!(
                    "a b-file holds whole numbers, and {column} has {text:?}"
                )));
            }
        }
        let last = std::mem::replace(&mut self.last_index, index.parse().ok());
        if let Some(last) = last.filter(|last| last.checked_add(1) != self.last_index) {
            let column = &self.columns[0];
            return Err(refusal(format!(
                "a b-file's index rises by 1, and {column} goes from {last} to {index}"
            )));
        }
        writeln!(self.to, "{index} {term}")
    }

    fn finish(&mut self, _: Map<String, Value>) -> io::Result<()> {
        self.to.flush()
    }
}
