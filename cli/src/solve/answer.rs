//! The tables that `solve` prints. Those that were added before a failure are printed too.

use gamesweep_census::{ColumnType, Row};

use crate::presentation::output::{OutputArguments, SmallTable};

pub struct Answer {
    pub output: OutputArguments,
    pub tables: Vec<SmallTable>,
}

impl Answer {
    /// The rows go after any that the table has already.
    pub fn add(&mut self, name: &'static str, columns: &[&str], rows: Vec<Row>) {
        self.add_typed(name, columns, &[], rows);
    }

    pub fn add_typed(
        &mut self,
        name: &'static str,
        columns: &[&str],
        declared: &'static [(&'static str, ColumnType)],
        rows: Vec<Row>,
    ) {
        match self.tables.iter_mut().find(|table| table.name == name) {
            Some(table) => table.rows.extend(rows),
            None => {
                self.tables.push(SmallTable { declared, ..SmallTable::new(name, columns, rows) })
            }
        }
    }
}
