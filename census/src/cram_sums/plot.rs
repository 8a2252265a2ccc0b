//! A line for each sum, or a cloud of points for many.

use crate::contract::plot::*;

const LICENCES: [(&str, Colour); 4] =
    [("product", GREY), ("components", ORANGE), ("shapes", BLUE), ("regions", GREEN)];

pub fn plot(rows: &[Record]) -> Plot {
    let mut parts = if rows.len() <= MOST_ENTRIES {
        let entry = |row: &Record| Entry {
            name: row.text("sum"),
            values: LICENCES.iter().filter_map(|it| Some((row.number(it.0)?, it.1))).collect(),
            remark: format!("nimber {}", row.text("nimber")),
        };
        let legend = LICENCES.map(|(name, colour)| (name, colour, Mark::Dots));
        vec![Part::Legend(legend.into()), Part::Dots("states", rows.iter().map(entry).collect())]
    } else {
        let cloud =
            |&(name, colour)| Mark::Dots.series(name, colour, points(rows, "product", name));
        let x = ("states with no licence: the product", Spacing::Logarithmic);
        let (y, series) =
            (("states", Spacing::Logarithmic), LICENCES[1..].iter().map(cloud).collect());
        vec![Part::Chart(Chart { x, y, height: 380.0, series, marked: None })]
    };
    if rows.iter().any(|row| row.number("product").is_none()) {
        parts.push(Part::Warning("Products of over 308 digits are left out.".into()));
    }
    let subtitle = "The states that a solver must tell apart, under each licence";
    Plot::new("Sums of Cram boards", subtitle, parts)
}
