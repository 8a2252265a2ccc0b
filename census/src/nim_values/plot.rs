//! The values against the heaps, in a chart for each game.

use super::sweep::NimValues;
use super::tables::SAMPLED_GAMES;
use crate::contract::plot::*;

/// A legend has room for so much of a game's name.
const NAME_CHARACTERS: usize = 80;

pub fn plot(sweep: &NimValues, rows: &[Record]) -> Plot {
    let games = Vec::from_iter(rows.chunk_by(|one, next| one.text("game") == next.text("game")));
    let chart = |rows: &&[Record]| {
        let (name, points) = (rows[0].text("game"), points(rows, "heap", "grundy"));
        let mut name = String::from_iter(name.chars().take(NAME_CHARACTERS));
        if points.last().is_some_and(|&[last, _]| last >= points.len() as f64) {
            name += &format!(" (a sample of {} heaps)", count(points.len() as f64));
        }
        Part::Chart(Chart {
            x: ("heap", Spacing::Even),
            y: ("Grundy value", Spacing::Even),
            height: if games.len() == 1 { 380.0 } else { 170.0 },
            series: vec![Mark::Dots.series(name, BLUE, points)],
            marked: None,
        })
    };
    let mut parts = Vec::from_iter(games.iter().map(chart));
    if sweep.list.games.len() > SAMPLED_GAMES {
        let all = count(sweep.list.games.len() as f64);
        parts.push(Part::Warning(format!(
            "Only the first {SAMPLED_GAMES} of the {all} games are drawn."
        )));
    }
    Plot::new("Grundy values", "Up to the last heap, or until they have proved their period", parts)
}
