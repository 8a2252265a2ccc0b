//! One table as a LaTeX `tabular`, which needs no package.

use std::io::{self, Write};

use gamesweep_census::{Cell, Row};
use serde_json::{Map, Value};

use super::printer::Printer;

pub struct Latex<W> {
    to: W,
    /// Until the first row shows which columns hold text.
    header: Option<Vec<String>>,
}

impl<W: Write> Latex<W> {
    pub fn new(to: W) -> Self {
        Self { to, header: None }
    }

    fn print_header(&mut self, first: &[Cell]) -> io::Result<()> {
        let Some(header) = self.header.take() else { return Ok(()) };
        let side = |place| match first.get(place) {
            Some(Cell::Text(_) | Cell::Truth(_)) => 'l',
            _ => 'r',
        };
        let sides: String = (0..header.len()).map(side).collect();
        writeln!(self.to, "\\begin{{tabular}}{{{sides}}}\n\\hline")?;
        self.line(header.into_iter())?;
        writeln!(self.to, "\\hline")
    }

    fn line(&mut self, cells: impl Iterator<Item = String>) -> io::Result<()> {
        let line = cells.map(|cell| escape(&cell)).collect::<Vec<_>>().join(" & ");
        // The `\\` that ends the line before would take either for its own argument.
        let guard = if line.starts_with(['*', '[']) { "{}" } else { "" };
        writeln!(self.to, "{guard}{line} \\\\")
    }
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', character]),
            '\\' => escaped += r"\textbackslash{}",
            '^' => escaped += r"\textasciicircum{}",
            '~' => escaped += r"\textasciitilde{}",
            '|' => escaped += r"\textbar{}",
            '<' => escaped += r"\textless{}",
            '>' => escaped += r"\textgreater{}",
            _ if character.is_control() => escaped.push(' '),
            _ => escaped.push(character),
        }
    }
    escaped
}

impl<W: Write> Printer for Latex<W> {
    fn begin_table(&mut self, _: &str, columns: &[String]) -> io::Result<()> {
        self.header = Some(columns.to_vec());
        Ok(())
    }

    fn row(&mut self, row: Row) -> io::Result<()> {
        self.print_header(&row)?;
        self.line(row.iter().map(Cell::to_string))
    }

    fn finish(&mut self, _: Map<String, Value>) -> io::Result<()> {
        self.print_header(&[])?;
        writeln!(self.to, "\\hline\n\\end{{tabular}}")?;
        self.to.flush()
    }
}

#[test]
fn text_stays_text() {
    assert_eq!(escape(r"{0|*}_\a 5%"), r"\{0\textbar{}*\}\_\textbackslash{}a 5\%");
}
