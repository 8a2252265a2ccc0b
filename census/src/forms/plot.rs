//! The one row of the summary, as bars.

use crate::contract::plot::*;

pub fn plot(row: Record, is_sample: bool) -> Plot {
    let total = |column| row.number(column).unwrap_or(0.0);
    let forms = total("forms").max(1.0);
    let share = |(name, column, colour): (&str, _, _)| Entry {
        name: name.into(),
        values: vec![(total(column) / forms, colour)],
        remark: percent(total(column), forms),
    };
    let shares = [
        ("canonical at the start", "already_canonical", BLUE),
        ("canonical after deleting", "finished_by_deletion", BLUE),
        ("need a bypass", "need_bypass", ORANGE),
        ("a bypass can widen", "widened", ORANGE),
    ];
    let widths = [
        ("at the start", "options"),
        ("after deleting", "after_deletion"),
        ("in canonical form", "after_reduction"),
    ];
    let widest = widths.iter().map(|&(_, column)| total(column)).fold(1.0, f64::max);
    let width = |(name, column): (&str, _)| Entry {
        name: name.into(),
        values: vec![(total(column) / widest, GREEN)],
        remark: count(total(column) / forms),
    };
    let parts = vec![
        Part::Bars(Some("Share of the forms"), shares.map(share).into()),
        Part::Bars(Some("Mean number of options"), widths.map(width).into()),
    ];
    let all = if forms < 1e15 { count(forms) } else { row.text("forms") };
    let drawn = if is_sample { " drawn at random" } else { "" };
    let subtitle = format!("What deleting alone does for {all} forms{drawn}");
    Plot::new("Reduction to canonical form", subtitle, parts)
}
