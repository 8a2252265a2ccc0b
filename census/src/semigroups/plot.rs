//! Counts on a logarithmic scale, and how they grow.

use crate::contract::plot::*;

fn chart(x: &'static str, y: (&'static str, Spacing), height: f64, series: Vec<Series>) -> Part {
    Part::Chart(Chart { x: (x, Spacing::Cells), y, height, series, marked: None })
}

fn counts(x: &'static str, series: Vec<Series>) -> Part {
    chart(x, ("semigroups", Spacing::Logarithmic), 270.0, series)
}

pub fn by_genus(rows: &[Record]) -> Plot {
    let all = points(rows, "genus", "count");
    let ratios = Vec::from_iter(all.windows(2).map(|two| [two[1][0], two[1][1] / two[0][1]]));
    let golden = all.iter().map(|&[genus, _]| [genus, (1.0 + 5f64.sqrt()) / 2.0]).collect();
    let growth = (!ratios.is_empty()).then(|| {
        let golden = Mark::Dashes.series("the golden ratio", FAINT, golden);
        let ratios = Mark::Line.series("each count divided by the one before", BLUE, ratios);
        chart("genus", ("growth", Spacing::Even), 140.0, vec![golden, ratios])
    });
    let parts = [counts("genus", vec![Mark::Line.series("", BLUE, all)])];
    let parts = parts.into_iter().chain(growth).collect();
    Plot::new("Numerical semigroups", "How many there are of each genus", parts)
}

pub fn found(condition: &str, rows: &[Record]) -> Plot {
    let mut found = points(rows, "genus", "count");
    found.retain(|&[_, count]| count > 0.0);
    if found.is_empty() {
        return Plot::new("Numerical semigroups", format!("None has {condition}"), Vec::new());
    }
    let chart = counts("genus", vec![Mark::Line.series("", BLUE, found)]);
    Plot::new("Numerical semigroups", format!("How many have {condition}"), vec![chart])
}

pub fn by_frobenius(rows: &[Record]) -> Plot {
    let line =
        |name, colour, column| Mark::Line.series(name, colour, points(rows, "frobenius", column));
    let series = vec![line("all", BLUE, "count"), line("irreducible", FAINT, "irreducible")];
    let chart = counts("Frobenius number", series);
    Plot::new("Numerical semigroups", "How many have each Frobenius number", vec![chart])
}
