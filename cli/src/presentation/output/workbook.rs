//! All tables as the sheets of a workbook. Its cells have types, so no value becomes a date or a formula.

use std::io::{self, Write};

use gamesweep_census::{Cell, Row};
use rust_xlsxwriter::{Workbook, Worksheet};
use serde_json::{Map, Value};

use super::printer::{Heading, Printer};

/// Spreadsheets keep 15 digits of a number.
const EXACT_BELOW: u64 = 10u64.pow(15);
const ROW_LIMIT: u32 = 1 << 20;

pub struct Xlsx<W> {
    to: W,
    sheets: Vec<Worksheet>,
    next_row: u32,
}

impl<W> Xlsx<W> {
    pub fn new(to: W) -> Self {
        Self { to, sheets: Vec::new(), next_row: 0 }
    }
}

fn too_large(cause: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("{cause}; choose --format csv or json"))
}

impl<W: Write> Printer for Xlsx<W> {
    fn begin_table(&mut self, Heading { name, columns, .. }: &Heading) -> io::Result<()> {
        let mut sheet = Worksheet::new();
        sheet
            .set_name(name)
            .and_then(|sheet| sheet.set_freeze_panes(1, 0))
            .map_err(io::Error::other)?;
        self.sheets.push(sheet);
        self.next_row = 0;
        self.row(columns.iter().map(|column| column.as_str().into()).collect())
    }

    fn row(&mut self, cells: Row) -> io::Result<()> {
        let (Some(sheet), row) = (self.sheets.last_mut(), self.next_row) else { return Ok(()) };
        if row == ROW_LIMIT {
            return Err(too_large(format!("a sheet holds only {ROW_LIMIT} rows")));
        }
        for (column, cell) in (0..).zip(cells) {
            let written = match cell {
                Cell::Unknown => continue,
                Cell::Truth(value) => sheet.write_boolean(row, column, value),
                Cell::Count(value) if value < EXACT_BELOW => {
                    sheet.write_number(row, column, value as f64)
                }
                Cell::Integer(value) if value.unsigned_abs() < EXACT_BELOW => {
                    sheet.write_number(row, column, value as f64)
                }
                Cell::Real(value) => sheet.write_number(row, column, value),
                text => sheet.write_string(row, column, text.to_string()),
            };
            written.map_err(too_large)?;
        }
        self.next_row += 1;
        Ok(())
    }

    fn finish(&mut self, _: Map<String, Value>) -> io::Result<()> {
        let mut workbook = Workbook::new();
        self.sheets.drain(..).for_each(|sheet| workbook.push_worksheet(sheet));
        self.to.write_all(&workbook.save_to_buffer().map_err(io::Error::other)?)?;
        self.to.flush()
    }
}
