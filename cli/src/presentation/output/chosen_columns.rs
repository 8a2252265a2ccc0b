//! `--columns`, before any other printer.

use std::io;

use gamesweep_census::Row;
use serde_json::{Map, Value};

use super::printer::{Heading, Printer, refusal};

pub struct ChosenColumns<'a> {
    pub names: Vec<String>,
    pub places: Vec<usize>,
    pub printer: Box<dyn Printer + 'a>,
}

impl Printer for ChosenColumns<'_> {
    fn begin_table(&mut self, Heading { name, columns, types }: &Heading) -> io::Result<()> {
        let place = |wanted: &String| {
            columns.iter().position(|column| column == wanted).ok_or_else(|| {
                refusal(format!(
                    "the table {name} has no column {wanted:?}; try: {}",
                    columns.join(", ")
                ))
            })
        };
        self.places = self.names.iter().map(place).collect::<Result<_, _>>()?;
        let types = self.places.iter().map(|&place| types[place]).collect();
        self.printer.begin_table(&Heading {
            name: name.clone(),
            columns: self.names.clone(),
            types,
        })
    }

    fn row(&mut self, row: Row) -> io::Result<()> {
        self.printer.row(self.places.iter().map(|&place| row[place].clone()).collect())
    }

    fn finish(&mut self, citation: Map<String, Value>) -> io::Result<()> {
        self.printer.finish(citation)
    }
}
