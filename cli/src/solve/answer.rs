//! The tables that `solve` prints. Those that were added before a failure are printed too.

use gamesweep_census::Row;

use crate::presentation::output::{OutputArguments, SmallTable};

pub struct Answer {
    pub output: OutputArguments,
    pub tables: Vec<SmallTable>,
}

impl Answer {
    pub fn add(&mut self, name: &'static str, columns: &[&str], rows: Vec<Row>) {
        self.tables.push(SmallTable::new(name, columns, rows));
    }
}
