//! One stream of tables, and a printer for each format.

mod aligned;
mod b_file;
mod chosen_columns;
mod comma_separated;
mod for_people;
mod gap;
mod held_back;
mod json;
mod latex;
mod printer;
mod workbook;

use std::io::{self, IsTerminal, Write};

use clap::{Args, ValueEnum};
pub use comma_separated::CommaSeparated;
pub use for_people::{shorten_values, value_for_people};
use gamesweep_census::{Cell, ColumnType, Row};
pub use held_back::HeldBack;
pub use printer::{Heading, Printer, is_number};
use serde_json::Map;

use crate::failure::Failure;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Table,
    Csv,
    Json,
    Latex,
    Gap,
    Xlsx,
    Bfile,
}

#[derive(Args, Clone)]
pub struct OutputArguments {
    /// csv, latex and bfile (for the OEIS) print one table; json adds what a paper needs to cite
    /// results; gap is a GAP record; xlsx is a workbook, for spreadsheets
    #[arg(long, global = true, default_value = "table")]
    #[arg(help_heading = "Output")]
    pub format: Format,
    /// Print this table. It may be repeated, but for csv, latex, bfile and --columns
    #[arg(long = "table", global = true, value_name = "NAME")]
    #[arg(help_heading = "Output")]
    tables: Vec<String>,
    /// Print only these columns, in this order, of the first table or the one that --table names
    #[arg(long, global = true, value_name = "NAME,NAME", value_delimiter = ',')]
    #[arg(help_heading = "Output")]
    columns: Vec<String>,
}

/// A table that is held whole.
pub struct SmallTable {
    pub name: &'static str,
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
    /// By column, the types that its cells do not show.
    pub declared: &'static [(&'static str, ColumnType)],
}

impl SmallTable {
    pub fn new(name: &'static str, columns: &[&str], rows: Vec<Row>) -> Self {
        Self {
            name,
            columns: columns.iter().map(|&column| column.into()).collect(),
            rows,
            declared: &[],
        }
    }

    fn heading(&self) -> Heading {
        let holds = |(place, column): (usize, &String)| {
            let declared = self.declared.iter().find(|(name, _)| name == column).map(|it| it.1);
            let shown = self.rows.iter().find_map(|row| match row[place] {
                Cell::Count(_) => Some(ColumnType::Count),
                Cell::Integer(_) => Some(ColumnType::Integer),
                Cell::Real(_) => Some(ColumnType::Real),
                Cell::Truth(_) => Some(ColumnType::Truth),
                Cell::Text(_) | Cell::Unknown => None,
            });
            declared.or(shown).unwrap_or(ColumnType::Text)
        };
        let types = self.columns.iter().enumerate().map(holds).collect();
        Heading { name: self.name.into(), columns: self.columns.clone(), types }
    }
}

impl OutputArguments {
    /// The tables that were named, each once.
    pub fn tables(&self) -> Vec<String> {
        let first = |&(place, name): &(usize, &String)| !self.tables[..place].contains(name);
        self.tables.iter().enumerate().filter(first).map(|(_, name)| name.clone()).collect()
    }

    /// The same format, for tables other than a sweep's.
    pub fn for_all_tables(&self) -> Self {
        Self { format: self.format, tables: Vec::new(), columns: Vec::new() }
    }

    pub fn prints_one_table(&self) -> bool {
        matches!(self.format, Format::Csv | Format::Latex | Format::Bfile)
            || !self.columns.is_empty()
    }

    pub fn check(&self) -> Result<(), Failure> {
        if self.prints_one_table() && self.tables().len() > 1 {
            return Err(Failure::bad_input(
                "csv, latex, bfile and --columns print one table; give --table once",
            ));
        }
        if self.format == Format::Xlsx && io::stdout().is_terminal() {
            return Err(Failure::bad_input("a workbook is not text; add > FILE.xlsx"));
        }
        Ok(())
    }

    /// So that a wrong column is found before the work, and not after it.
    pub fn check_columns(&self, heading: &Heading) -> Result<(), Failure> {
        self.printer(io::sink()).begin_table(heading).map_err(Failure::printing)
    }

    pub fn printer<'a>(&self, to: impl Write + 'a) -> Box<dyn Printer + 'a> {
        let printer = self.printer_of_all_columns(to);
        let mut names: Vec<String> = Vec::new();
        for name in self.columns.iter().map(|name| name.trim().to_owned()) {
            names.extend((!names.contains(&name)).then_some(name));
        }
        if names.is_empty() {
            return printer;
        }
        Box::new(chosen_columns::ChosenColumns { names, places: Vec::new(), printer })
    }

    fn printer_of_all_columns<'a>(&self, to: impl Write + 'a) -> Box<dyn Printer + 'a> {
        match self.format {
            Format::Bfile => Box::new(b_file::BFile::new(to)),
            Format::Table => Box::new(aligned::Aligned::new(to, self.tables.is_empty())),
            Format::Csv => Box::new(CommaSeparated::new(to)),
            Format::Json => Box::new(json::Json::new(to)),
            Format::Gap => Box::new(gap::Gap::new(to)),
            Format::Xlsx => Box::new(workbook::Xlsx::new(to)),
            Format::Latex => Box::new(latex::Latex::new(to)),
        }
    }

    /// Prints those of these tables that were asked for.
    pub fn print_small(&self, mut tables: Vec<SmallTable>, finished: bool) -> Result<(), Failure> {
        self.check()?;
        let names: Vec<_> = tables.iter().map(|table| table.name).collect();
        if let Some(name) = self.tables.iter().find(|name| !names.contains(&name.as_str())) {
            let names = names.join(", ");
            return Err(Failure::bad_input(format!(
                "there is no table {name:?}; try one of: {names}"
            )));
        }
        if !self.tables.is_empty() {
            tables.retain(|table| self.tables.iter().any(|name| name == table.name));
        } else if self.prints_one_table() {
            tables.truncate(1);
        } else if self.format == Format::Table {
            tables.retain(|table| !table.rows.is_empty() || table.name == names[0]);
        }
        let mut held = HeldBack::default();
        let print = || {
            let mut printer = self.printer(&mut held);
            for table in tables {
                printer.begin_table(&table.heading())?;
                table.rows.into_iter().try_for_each(|row| printer.row(row))?;
            }
            let version = ("version".into(), gamesweep_proto::VERSION.into());
            printer.finish(Map::from_iter([version, ("finished".into(), finished.into())]))
        };
        print().and_then(|()| held.release()).map_err(Failure::printing)
    }

    /// A cell of somebody's own text, which a spreadsheet must not take for a formula.
    pub fn free_text(&self, text: &str) -> Cell {
        match text {
            "" => Cell::Unknown,
            _ if self.format == Format::Csv
                && text.trim_start().starts_with(['=', '+', '-', '@']) =>
            {
                format!("'{text}").into()
            }
            _ => text.into(),
        }
    }
}
