//! The tables. Each is empty until its stage is finished.

use gamesweep_shared::partizan::pool::Tally;

use super::bypassed::Bypassed;
use super::members::{GiftHorses, PoolProfile};
use super::order::PoolOrder;
use super::reduced::ReducedWidth;
use super::source::Source;
use super::summary::{Summary, Totals};
use super::sweep::Forms;
use crate::contract::*;

pub const TABLES: &[Table<Forms>] = tables! {
    "summary" (
        forms: Count, already_canonical: Count, finished_by_deletion: Count, need_bypass: Count,
        widened: Count, options: Count, after_deletion: Count, after_reduction: Count,
        values: Count,
    ) => summary,
    "measures" (measure: Text, total: Count, per_form: Real, low: Real, high: Real) => measures,
    "order" on_request (pairs: Count, comparable: Count, lists: Count, chain_bound_exact: Count)
        => order,
    "bypassed" on_request (
        number: Count, of: Count, form: Position, after_deletion: Position, value: Value,
        deletions: Count, widened: Truth,
    ) => bypassed,
    "reduced" on_request (
        forms: Count, after_reduction: Count, after_reduced_form: Count, pool_values: Count,
        pool_reduced: Count,
    ) => reduced,
    "temperatures" on_request (temperature: Fraction, values: Count) => temperatures,
    "gift-horses" on_request (offers: Count, gift_horses: Count, unchanged: Count) => gift_horses,
};

fn totals(sweep: &Forms, outputs: &dyn Outputs) -> Result<Option<Totals>, ReadError> {
    let Some(totals) = outputs.folded::<Summary>(&sweep.source)? else { return Ok(None) };
    // The forms are counted through the weights of antichains, so this is a real check.
    if let (Source::Whole(sides), Some(members)) = (&sweep.source, sweep.members)
        && totals.tally.forms != sides.forms(members)
    {
        let cause = format!("it counts {} forms of {}", totals.tally.forms, sides.forms(members));
        return Err(ReadError::damaged(&StageKey::of::<Summary>(&sweep.source), cause));
    }
    Ok(Some(totals))
}

fn summary(sweep: &Forms, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    let Some(Totals { tally, values, .. }) = totals(sweep, outputs)? else { return Ok(()) };
    let counts = [tally.forms].into_iter().chain(shares(&tally).map(|share| share.1));
    let counts = counts.chain(tally.amounts.into_iter().take(3)).map(Cell::count);
    sink(counts.chain([values.count().map(Cell::count).into()]).collect())
}

fn order(sweep: &Forms, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    let order = sweep.pool().map(|pool| outputs.folded::<PoolOrder>(&pool)).transpose()?;
    let Some(order) = order.flatten() else { return Ok(()) };
    sink(row![
        order.pairs,
        order.comparable,
        order.lists,
        order.lists.saturating_sub(order.inexact)
    ])
}

fn bypassed(sweep: &Forms, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    let Some(Totals { tally, .. }) = totals(sweep, outputs)? else { return Ok(()) };
    let list = outputs.folded::<Bypassed>(&sweep.listing())?;
    (1u64..).zip(list.into_iter().flat_map(|list| list.forms)).try_for_each(|(number, it)| {
        let of = Cell::count(tally.need_bypass());
        sink(row![number, of, it.form, it.after_deletion, it.value, it.deletions, it.widened])
    })
}

fn reduced(sweep: &Forms, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    let (Some(Totals { tally, .. }), Some([forms, width]), Some(pool)) = (
        totals(sweep, outputs)?,
        outputs.folded::<ReducedWidth>(&sweep.source)?,
        outputs.folded::<PoolProfile>(&sweep.members())?,
    ) else {
        return Ok(());
    };
    if forms != tally.forms {
        let cause = format!("it counts {forms} forms of {}", tally.forms);
        return Err(ReadError::damaged(&StageKey::of::<ReducedWidth>(&sweep.source), cause));
    }
    let [forms, canonical, reduced] = [forms, tally.amounts[2], width].map(Cell::count);
    sink(row![forms, canonical, reduced, pool.values, pool.reduced])
}

fn temperatures(sweep: &Forms, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    let pool = outputs.folded::<PoolProfile>(&sweep.members())?.unwrap_or_default();
    let row = |(temperature, values)| row![Cell::text(temperature), values];
    pool.temperatures.into_iter().map(row).try_for_each(sink)
}

fn gift_horses(sweep: &Forms, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    let Some(it) = outputs.folded::<GiftHorses>(&sweep.members())? else { return Ok(()) };
    sink(row![it.offers, it.gift_horses, it.unchanged])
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

fn measures(sweep: &Forms, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    let Some(Totals { tally, squares, .. }) = &totals(sweep, outputs)? else { return Ok(()) };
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
        let interval = interval.filter(|_| matches!(sweep.source, Source::Sample { .. }));
        let [low, high] = [0, 1].map(|end| interval.map(|it| rounded(it[end])));
        sink(row![name, Cell::count(total), rounded(total as f64 / forms), low, high])?;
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
