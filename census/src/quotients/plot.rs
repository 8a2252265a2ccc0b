//! A line for each game, or a cloud of points for an atlas.

use crate::contract::plot::*;

const STATUSES: [(&str, &str, Colour); 3] = [
    ("limit", "stopped at a limit", GREY),
    ("reached", "no period proved", ORANGE),
    ("solved", "solved", BLUE),
];

pub fn plot(rows: &[Record]) -> Plot {
    let with =
        |status| Vec::from_iter(rows.iter().copied().filter(|it| it.text("status") == status));
    let parts = if rows.len() > MOST_ENTRIES {
        let series = STATUSES.map(|(status, name, colour)| {
            let rows = with(status);
            Mark::Dots.series(
                format!("{name} ({})", rows.len()),
                colour,
                points(&rows, "heap", "order"),
            )
        });
        let (x, y) = (("last heap", Spacing::Logarithmic), ("order", Spacing::Logarithmic));
        vec![Part::Chart(Chart { x, y, height: 380.0, series: series.into(), marked: None })]
    } else {
        let present = STATUSES.into_iter().rev().filter(|(status, ..)| !with(status).is_empty());
        let legend = present.map(|(_, name, colour)| (name, colour, Mark::Dots)).collect();
        vec![Part::Legend(legend), Part::Dots("order", rows.iter().map(entry).collect())]
    };
    let mut subtitle = "The order of each game’s quotient, at the last heap computed".to_owned();
    if let infinite @ 1.. = with("infinite").len() {
        subtitle += &format!(". Proved infinite, and so without a point: {infinite}");
    }
    Plot::new("Misère quotients", subtitle, parts)
}

fn entry(row: &Record) -> Entry {
    let colour = STATUSES.iter().find(|it| it.0 == row.text("status")).map_or(INK, |it| it.2);
    let (order, heap) = (row.text("order"), row.text("heap"));
    Entry {
        name: row.text("game"),
        values: Vec::from_iter(row.number("order").map(|order| (order, colour))),
        remark: match row.number("period") {
            Some(period) => format!("{order}, period {period}"),
            None if row.text("status") == "infinite" => format!("infinite at heap {heap}"),
            None => format!("{order} at heap {heap}"),
        },
    }
}
