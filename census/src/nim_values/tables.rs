//! The tables. The summary has a row for each game that is finished.

use gamesweep_shared::octal::normal::Proof;

use super::reader::Reader;
use super::span::Largest;
use super::sweep::NimValues;
use crate::contract::*;

/// The sample has so many games, and so many rows for all of them.
pub const SAMPLED_GAMES: usize = 6;
const SAMPLED_ROWS: u64 = 9000;
/// Of a solved game it shows the heaps of the proof, or else this many.
const SHOWN_HEAPS: u64 = 300;

pub const TABLES: &[Table<NimValues>] = tables! {
    "summary" (
        game: Position, status: Text, heap: Count, period: Count, preperiod: Count, saltus: Count,
        largest: Count, largest_at: Count,
    ) => summary,
    "values" (game: Position, heap: Count, grundy: Count) => values,
    "sample" for_the_plot (game: Position, heap: Count, grundy: Count) => sample,
};

fn summary(sweep: &NimValues, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    for game in &sweep.list.games {
        let mut reader = Reader::new(game, sweep.to, outputs)?;
        if reader.heaps <= sweep.to {
            continue;
        }
        let (status, heap) = reader.proof.map_or(("reached", sweep.to), |it| ("solved", it.heap));
        let (period, saltus) = reader.proof.map(|it| (it.period.length, it.period.saltus)).unzip();
        let (preperiod, Largest { value, heap: at }) = (reader.preperiod()?, reader.largest()?);
        sink(row![game.name(), status, heap, period, preperiod, saltus, value, at])?;
    }
    Ok(())
}

fn values(sweep: &NimValues, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    for game in &sweep.list.games {
        let mut reader = Reader::new(game, sweep.to, outputs)?;
        for heap in 0..reader.heaps {
            sink(row![&*reader.chain.game, heap, reader.value(heap)?])?;
        }
    }
    Ok(())
}

fn sample(sweep: &NimValues, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    let games = &sweep.list.games[..sweep.list.games.len().min(SAMPLED_GAMES)];
    for game in games {
        let mut reader = Reader::new(game, sweep.to, outputs)?;
        let shown = |Proof { heap, .. }| reader.heaps.min(heap.max(SHOWN_HEAPS) + 1);
        let heaps = reader.proof.map_or(reader.heaps, shown);
        let count = heaps.min(SAMPLED_ROWS / games.len() as u64);
        for place in 0..count {
            // Evenly spaced heaps could all fall on one place of a period. The golden ratio avoids that.
            let [first, end] = [place, place + 1].map(|place| place * heaps / count);
            let heap = first + ((end - first) * (place * 618_034 % 1_000_000)) / 1_000_000;
            sink(row![game.name(), heap, reader.value(heap)?])?;
        }
    }
    Ok(())
}
