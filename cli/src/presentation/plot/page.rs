//! The parts of a plot, put on a page from the top down.

use gamesweep_census::catalog;
use gamesweep_census::plot::{Part, Plot, Record, count};

use super::canvas::{COMMAND_CHARACTERS, Canvas};
use super::{boards, chart, listing};
use crate::client::table_reader::Excerpt;
use crate::text::elided;

/// The most rows that are drawn. It is as many as a list of boards may have.
pub const ROWS: usize = 10_000;

pub fn draw(Excerpt { sweep, finished, columns, rows, is_cut, .. }: &Excerpt) -> String {
    let rows = Vec::from_iter(rows.iter().map(|cells| Record { columns, cells }));
    let parameters = serde_json::from_str(&sweep.parameters).unwrap_or_default();
    let mut plot = match catalog().sweep(&sweep.census, &parameters) {
        Ok(known) if !rows.is_empty() => known.plot(&rows),
        Ok(_) => Plot::new(&sweep.census, "No rows are finished yet.", Vec::new()),
        Err(_) => Plot::new(&sweep.census, "This release has no plot for this census.", Vec::new()),
    };
    if *is_cut {
        let drawn = count(rows.len() as f64);
        plot.parts.push(Part::Warning(format!("Only the first {drawn} rows are drawn.")));
    }
    if !finished && !rows.is_empty() {
        plot.parts.push(Part::Warning("The sweep is not finished.".into()));
    }
    svg(plot, &sweep.command)
}

/// `command` gives the numbers again.
pub fn svg(Plot { title, subtitle, parts }: Plot, command: &str) -> String {
    let mut canvas = Canvas::new(&title, &subtitle);
    for part in parts {
        match part {
            Part::Chart(chart) => chart::draw(&mut canvas, chart),
            Part::Legend(entries) => canvas.legend(&entries),
            Part::Dots(axis, entries) => listing::dots(&mut canvas, &entries, axis),
            Part::Bars(heading, entries) => listing::bars(&mut canvas, heading, &entries),
            Part::Boards(tiles) => boards::draw(&mut canvas, tiles),
            Part::Note(text) => canvas.note(&text),
            Part::Warning(text) => canvas.warning(&text),
        }
    }
    canvas.finish(&elided(command, COMMAND_CHARACTERS))
}
