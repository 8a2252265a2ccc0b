//! One ruleset's rows, and the plot of them all.

use gamesweep_shared::sums::{Report, Ruleset};

use crate::contract::plot::*;
use crate::contract::*;

const CLAUSES: [&str; 3] = ["locality", "isolation", "passes_turn"];

/// `1+2`, or `0` for the empty sum.
fn written(heaps: &[u32]) -> String {
    if heaps.is_empty() { "0".into() } else { texts(heaps).join("+") }
}

pub fn ruleset(ruleset: Ruleset, report: &Report) -> Vec<Row> {
    let Report { locality, isolation, passes_turn, wrong_outcomes, wrong_values, .. } = report;
    let by_value = wrong_values.as_ref().filter(|_| ruleset.is_scored_by_value());
    let wrong = by_value.unwrap_or(wrong_outcomes);
    vec![row![
        Cell::text(ruleset),
        locality.is_none(),
        isolation.is_none(),
        passes_turn.is_none(),
        report.missing.map(Cell::text),
        report.sums,
        wrong.count,
        wrong.smallest.as_deref().map(written),
        wrong_outcomes.count,
        wrong_values.as_ref().map(|wrong| wrong.count),
    ]]
}

pub fn witnesses(ruleset: Ruleset, report: &Report) -> Vec<Row> {
    let witnesses =
        CLAUSES.into_iter().zip([&report.locality, &report.isolation, &report.passes_turn]);
    let failed = witnesses.filter_map(|(clause, witness)| Some((clause, witness.as_ref()?)));
    failed
        .map(|(clause, it)| row![Cell::text(ruleset), clause, written(&it.sum), &*it.account])
        .collect()
}

pub fn plot(rows: &[Record]) -> Plot {
    let entry = |row: &Record| {
        let [wrong, sums] = ["wrong", "sums"].map(|column| row.number(column).unwrap_or(0.0));
        let clauses = CLAUSES.into_iter().zip([ORANGE, BLUE, GREEN]);
        let (failed, colours): (Vec<&str>, Vec<Colour>) =
            clauses.filter(|(clause, _)| row.is_false(clause)).unzip();
        let verdict = match failed.is_empty() {
            true => "every clause holds".into(),
            false => format!("fails {}", failed.join(", ")),
        };
        Entry {
            name: row.text("ruleset"),
            values: vec![(wrong / sums.max(1.0), colours.first().copied().unwrap_or(GREY))],
            remark: format!("{} of {}; {verdict}", count(wrong), count(sums)),
        }
    };
    Plot::new(
        "Solving a sum one component at a time",
        "The share of each ruleset’s sums that the recipe gets wrong",
        vec![Part::Bars(None, rows.iter().map(entry).collect())],
    )
}
