//! The tables. Each is empty until its stage is finished.

use super::Reductions;
use super::bypassed::Bypassed;
use super::order::PoolOrder;
use super::source::Source;
use super::summary::{Summary, Totals};
use crate::{Cell, Outputs, ReadError, RowSink, StageKey, Table};
use gamesweep_shared::partizan::pool::Tally;

pub const TABLES: &[Table] = &[
    Table {
        name: "summary",
        columns: &[
            "forms",
            "already_canonical",
            "finished_by_deletion",
            "need_bypass",
            "widened",
            "options",
            "after_deletion",
            "after_reduction",
            "values",
        ],
        on_request: false,
    },
    Table {
        name: "measures",
        columns: &["measure", "total", "per_form", "low", "high"],
        on_request: false,
    },
    Table {
        name: "order",
        columns: &["pairs", "comparable", "lists", "chain_bound_exact"],
        on_request: true,
    },
    Table {
        name: "bypassed",
        columns: &["number", "of", "form", "after_deletion", "value", "deletions", "widened"],
        on_request: true,
    },
];

/// A count past 64 bits is given in digits, which loses nothing.
fn count(count: u128) -> Cell {
    u64::try_from(count).map_or_else(|_| count.to_string().into(), Cell::Count)
}

pub fn rows(
    sweep: &Reductions,
    table: &str,
    outputs: &dyn Outputs,
    sink: &mut RowSink,
) -> Result<(), ReadError> {
    if table == "order" {
        let order = sweep.pool().map(|pool| outputs.folded::<PoolOrder>(&pool)).transpose()?;
        let Some(order) = order.flatten() else { return Ok(()) };
        let exact = order.lists.saturating_sub(order.inexact);
        return sink([order.pairs, order.comparable, order.lists, exact].map(Cell::Count).into());
    }
    let Some(totals) = outputs.folded::<Summary>(&sweep.source)? else { return Ok(()) };
    let tally = &totals.tally;
    // The forms are counted through the weights of antichains, so this is a real check.
    if let (Source::Whole(sides), Some(members)) = (&sweep.source, sweep.members)
        && tally.forms != sides.forms(members)
    {
        let cause = format!("it counts {} forms of {}", tally.forms, sides.forms(members));
        return Err(ReadError::Damaged { key: StageKey::of::<Summary>(&sweep.source), cause });
    }
    match table {
        "summary" => {
            let counts = [tally.forms].into_iter().chain(shares(tally).map(|share| share.1));
            let counts = counts.chain(tally.amounts.into_iter().take(3)).map(count);
            sink(counts.chain([totals.values.count().map(count).into()]).collect())
        }
        "measures" => measures(&totals, matches!(sweep.source, Source::Sample { .. }), sink),
        "bypassed" => {
            let list = outputs.folded::<Bypassed>(&sweep.listing())?;
            (1u64..).zip(list.into_iter().flat_map(|list| list.forms)).try_for_each(
                |(number, it)| {
                    let mut row = vec![number.into(), count(tally.need_bypass())];
                    row.extend([it.form, it.after_deletion, it.value].map(Cell::Text));
                    row.extend([it.deletions.into(), it.widened.into()]);
                    sink(row)
                },
            )
        }
        _ => Err(ReadError::Failed(format!("forms has no table {table:?}"))),
    }
}

fn shares(tally: &Tally) -> [(&'static str, u128); 4] {
    [
        ("already_canonical", tally.already_canonical),
        ("finished_by_deletion", tally.finished_by_deletion),
        ("need_bypass", tally.need_bypass()),
        ("widened", tally.widened),
    ]
}

/// The normal quantile of a two-sided 95% interval.
const Z: f64 = 1.959_963_984_540_054;

/// Wilson's score interval, which stays sound for a share near 0 or 1.
fn share_interval(hits: f64, draws: f64) -> [f64; 2] {
    let reach = Z * (hits * (draws - hits) / draws + Z * Z / 4.0).sqrt();
    let high = (hits + Z * Z / 2.0 + reach) / (draws + Z * Z);
    // The product of the two ends is known, and this way 0 hits give exactly 0.
    [hits * hits / (draws * (draws + Z * Z) * high), high.min(1.0)]
}

/// By the normal approximation. One draw gives no interval.
fn mean_interval(sum: f64, squares: f64, draws: f64) -> Option<[f64; 2]> {
    let variance = (squares - sum * sum / draws).max(0.0) / (draws - 1.0);
    let (mean, reach) = (sum / draws, Z * (variance / draws).sqrt());
    (draws > 1.0).then_some([(mean - reach).max(0.0), mean + reach])
}

fn measures(totals: &Totals, is_sample: bool, sink: &mut RowSink) -> Result<(), ReadError> {
    let Totals { tally, squares, .. } = totals;
    let forms = tally.forms as f64;
    let shares =
        shares(tally).map(|(name, hits)| (name, hits, Some(share_interval(hits as f64, forms))));
    let means = (0..squares.len()).map(|index| {
        let sum = tally.amounts[index];
        (Tally::AMOUNTS[index], sum, mean_interval(sum as f64, squares[index] as f64, forms))
    });
    // Seven significant digits.
    let rounded = |real: f64| format!("{real:.6e}").parse().map_or(Cell::Unknown, Cell::Real);
    for (name, total, interval) in shares.into_iter().chain(means) {
        let mut row = vec![name.into(), count(total), rounded(total as f64 / forms)];
        row.extend(
            [0, 1].map(|end| interval.filter(|_| is_sample).map(|it| rounded(it[end])).into()),
        );
        sink(row)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilson_intervals_solve_their_quadratic() {
        let interval = |hits, draws| share_interval(hits, draws).map(|end| format!("{end:.4}"));
        assert_eq!(interval(81.0, 263.0), ["0.2553", "0.3662"]);
        assert_eq!(interval(0.0, 20.0), ["0.0000", "0.1611"]);
    }
}
