//! A picture of a sweep's first table, as SVG. `censuses.rs` says what each census shows.
//!
//! A plot is plain shapes and text on white, with no styles or scripts, so that it goes into a paper
//! as it is. It depends only on the sweep and its rows.

mod boards;
mod canvas;
mod censuses;
mod chart;
mod file;
mod listing;
mod scale;
#[cfg(test)]
mod tests;

use canvas::Canvas;
pub use file::PlotArguments;
use gamesweep_census::Cell;
use serde_json::Value;

use crate::client::table_reader::Excerpt;
use crate::text::elided;

/// The most rows that are drawn. It is as many as a list of boards may have.
pub const ROWS: usize = 10_000;
const COMMAND_CHARACTERS: usize = 400;

/// What a census's plot is drawn from.
struct Sheet<'a> {
    parameters: Value,
    rows: Vec<Record<'a>>,
}

/// A row whose cells are found by their columns' names.
#[derive(Clone, Copy)]
struct Record<'a> {
    columns: &'a [String],
    cells: &'a [Cell],
}

impl<'a> Record<'a> {
    fn cell(self, column: &str) -> &'a Cell {
        let place = self.columns.iter().position(|it| it == column);
        debug_assert!(place.is_some(), "there is no column {column}");
        place.and_then(|place| self.cells.get(place)).unwrap_or(&Cell::Unknown)
    }

    fn text(self, column: &str) -> String {
        self.cell(column).to_string()
    }

    fn is_false(self, column: &str) -> bool {
        *self.cell(column) == Cell::Truth(false)
    }

    /// A count past 64 bits comes as text. `None` if it is unknown, or past the floats.
    fn number(self, column: &str) -> Option<f64> {
        self.text(column).parse().ok().filter(|number: &f64| number.is_finite())
    }
}

impl Sheet<'_> {
    /// One point for each row in which both are known.
    fn points(&self, x: &str, y: &str) -> Vec<[f64; 2]> {
        self.rows.iter().filter_map(|row| Some([row.number(x)?, row.number(y)?])).collect()
    }
}

pub fn draw(Excerpt { sweep, finished, columns, rows, is_cut }: &Excerpt) -> String {
    let sheet = Sheet {
        parameters: serde_json::from_str(&sweep.parameters).unwrap_or_default(),
        rows: rows.iter().map(|cells| Record { columns, cells }).collect(),
    };
    let mut canvas = Canvas::new();
    match censuses::plot_of(&sweep.census) {
        Some(plot) if !rows.is_empty() => plot(&mut canvas, &sheet),
        Some(_) => canvas.title(&sweep.census, "No rows are finished yet."),
        None => canvas.title(&sweep.census, "This release has no plot for this census."),
    }
    if *is_cut {
        canvas.warning(&format!(
            "Only the first {} rows are drawn.",
            scale::count(rows.len() as f64)
        ));
    }
    if !finished && !rows.is_empty() {
        canvas.warning("The sweep is not finished.");
    }
    canvas.finish(&elided(&sweep.command, COMMAND_CHARACTERS))
}
