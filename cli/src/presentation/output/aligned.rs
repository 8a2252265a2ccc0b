//! Tables for a terminal, with aligned columns.

use std::io::{self, Write};

use gamesweep_census::Row;
use serde_json::{Map, Value};

use super::printer::{Heading, Printer, is_number};

/// Widths are taken from this many rows. Later ones are printed as they come.
const MEASURED_ROWS: usize = 10_000;
/// A later table that is longer than this would push the first off the screen, so unless it was
/// named it is cut to a few rows.
const LONG_TABLE: usize = 200;
const ABRIDGED_ROWS: usize = 10;
/// Its rows are counted up to this many. Reading millions would take longer than computing them.
const COUNTED_ROWS: usize = 100_000;
/// One very long cell must not pad every other row.
const WIDEST: usize = 60;

#[derive(Clone, Copy)]
struct Measure {
    width: usize,
    is_numeric: bool,
}

#[derive(Default)]
struct Pending {
    name: String,
    header: Vec<String>,
    waiting: Vec<Row>,
    rows: usize,
    columns: Option<Vec<Measure>>,
}

pub struct Aligned<W> {
    to: W,
    may_abridge: bool,
    tables: usize,
    table: Pending,
}

impl<W: Write> Aligned<W> {
    pub fn new(to: W, may_abridge: bool) -> Self {
        Self { to, may_abridge, tables: 0, table: Pending::default() }
    }

    fn is_abridged(&self) -> bool {
        self.may_abridge && self.tables > 1 && self.table.rows > LONG_TABLE
    }

    fn print_waiting(&mut self) -> io::Result<()> {
        let Pending { name, header, waiting, columns, .. } = &mut self.table;
        if columns.is_none() {
            let measure = |(place, title): (usize, &String)| {
                let cells = || waiting.iter().filter_map(|row| row.get(place));
                let widths = cells().map(|cell| cell.to_string().chars().count().min(WIDEST));
                let width = widths.chain([title.chars().count()]).max().unwrap_or(0);
                Measure { width, is_numeric: cells().any(is_number) }
            };
            let measured = columns.insert(header.iter().enumerate().map(measure).collect());
            writeln!(self.to, "{}{name}", if self.tables > 1 { "\n" } else { "" })?;
            line(&mut self.to, measured, header.iter().cloned())?;
            line(&mut self.to, measured, measured.iter().map(|column| "-".repeat(column.width)))?;
        }
        let columns = columns.as_deref().unwrap_or_default();
        for row in waiting.drain(..) {
            line(&mut self.to, columns, row.iter().map(|cell| cell.to_string()))?;
        }
        Ok(())
    }

    fn end_table(&mut self) -> io::Result<()> {
        if self.is_abridged() {
            self.table.waiting.truncate(ABRIDGED_ROWS);
            self.print_waiting()?;
            let Pending { name, rows, .. } = &self.table;
            let rows =
                if self.has_enough() { format!("over {COUNTED_ROWS}") } else { rows.to_string() };
            writeln!(self.to, "... {rows} rows in all; --table {name} prints them")
        } else if self.tables > 0 {
            self.print_waiting()
        } else {
            Ok(())
        }
    }
}

fn line(
    to: &mut impl Write,
    columns: &[Measure],
    cells: impl Iterator<Item = String>,
) -> io::Result<()> {
    let pad = |(&Measure { width, is_numeric }, text): (&Measure, String)| {
        // A name from a peer must not move the cursor.
        let text = text.replace(char::is_control, " ");
        if is_numeric { format!("{text:>width$}") } else { format!("{text:<width$}") }
    };
    writeln!(to, "{}", columns.iter().zip(cells).map(pad).collect::<Vec<_>>().join("  ").trim_end())
}

impl<W: Write> Printer for Aligned<W> {
    fn begin_table(&mut self, Heading { name, columns, .. }: &Heading) -> io::Result<()> {
        self.end_table()?;
        self.tables += 1;
        self.table = Pending { name: name.into(), header: columns.to_vec(), ..Pending::default() };
        Ok(())
    }

    fn row(&mut self, row: Row) -> io::Result<()> {
        self.table.rows += 1;
        if self.is_abridged() {
            return Ok(());
        }
        self.table.waiting.push(row);
        if self.table.rows >= MEASURED_ROWS { self.print_waiting() } else { Ok(()) }
    }

    fn has_enough(&self) -> bool {
        self.is_abridged() && self.table.rows > COUNTED_ROWS
    }

    fn finish(&mut self, _: Map<String, Value>) -> io::Result<()> {
        self.end_table()?;
        self.to.flush()
    }
}
