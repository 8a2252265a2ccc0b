//! What a census's plot shows. Where each part goes on the page is left to whoever draws it.

use super::Cell;

pub type Colour = &'static str;

// Okabe and Ito's colours, which stay apart for colour-blind readers.
pub const BLUE: Colour = "#0072b2";
pub const ORANGE: Colour = "#e69f00";
pub const GREEN: Colour = "#009e73";
pub const RED: Colour = "#d55e00";
pub const PINK: Colour = "#cc79a7";
pub const SKY: Colour = "#56b4e9";
pub const YELLOW: Colour = "#f0e442";

pub const INK: Colour = "#1c2430";
pub const FAINT: Colour = "#5d6877";
pub const GREY: Colour = "#8d97a5";
pub const PALE: Colour = "#dde1e6";

/// More [`Entry`] lines than these are better seen as a cloud of points.
pub const MOST_ENTRIES: usize = 40;

pub struct Plot {
    pub title: String,
    pub subtitle: String,
    /// From the top down.
    pub parts: Vec<Part>,
}

impl Plot {
    pub fn new(title: impl Into<String>, subtitle: impl Into<String>, parts: Vec<Part>) -> Self {
        Self { title: title.into(), subtitle: subtitle.into(), parts }
    }
}

pub enum Part {
    Chart(Chart),
    /// For the part that follows. A chart makes its own.
    Legend(Vec<(&'static str, Colour, Mark)>),
    /// Counts on a logarithmic axis, which has this title.
    Dots(&'static str, Vec<Entry>),
    /// Shares of a whole, perhaps under a heading.
    Bars(Option<&'static str>, Vec<Entry>),
    Boards(Vec<Tile>),
    Note(String),
    Warning(String),
}

/// Series of points between two axes.
pub struct Chart {
    /// Each with its title.
    pub x: (&'static str, Spacing),
    pub y: (&'static str, Spacing),
    /// On a page that is 880 wide.
    pub height: f64,
    /// Later ones lie on top.
    pub series: Vec<Series>,
    /// A name for some cells of the x axis, which are shaded.
    pub marked: Option<(&'static str, Vec<f64>)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Spacing {
    /// Each whole number has a cell of its own, and stands in the middle of it.
    Cells,
    /// From a round number below the values to one above.
    Even,
    /// For counts, from 1 up.
    Logarithmic,
}

pub struct Series {
    pub name: String,
    pub colour: Colour,
    pub mark: Mark,
    pub points: Vec<[f64; 2]>,
}

/// How a series is drawn, and so how the legend shows it.
#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    /// With the width of the line.
    Steps(f64),
    Line,
    Dashes,
    Dots,
    Patch,
    Tint,
}

impl Mark {
    pub fn series(self, name: impl Into<String>, colour: Colour, points: Vec<[f64; 2]>) -> Series {
        Series { name: name.into(), colour, mark: self, points }
    }
}

/// A line of [`Part::Dots`] or [`Part::Bars`].
pub struct Entry {
    pub name: String,
    pub values: Vec<(f64, Colour)>,
    pub remark: String,
}

pub struct Tile {
    /// `3x4`, or `..#|...`.
    pub board: String,
    /// A number, or a partizan value in braces.
    pub value: String,
    pub colour: Colour,
}

/// A row whose cells are found by their columns' names.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub columns: &'a [String],
    pub cells: &'a [Cell],
}

impl<'a> Record<'a> {
    fn cell(self, column: &str) -> &'a Cell {
        let place = self.columns.iter().position(|it| it == column);
        debug_assert!(place.is_some(), "there is no column {column}");
        place.and_then(|place| self.cells.get(place)).unwrap_or(&Cell::Unknown)
    }

    pub fn text(self, column: &str) -> String {
        self.cell(column).to_string()
    }

    pub fn is_false(self, column: &str) -> bool {
        *self.cell(column) == Cell::Truth(false)
    }

    /// `None` if it is unknown, or past the floats.
    pub fn number(self, column: &str) -> Option<f64> {
        self.text(column).parse().ok().filter(|number: &f64| number.is_finite())
    }
}

/// One point for each row in which both are known.
pub fn points(rows: &[Record], x: &str, y: &str) -> Vec<[f64; 2]> {
    rows.iter().filter_map(|row| Some([row.number(x)?, row.number(y)?])).collect()
}

/// With commas between thousands, and to two places. A float past 2^53 is not exact, and must not
/// look so.
pub fn count(value: f64) -> String {
    if value >= 1e15 {
        return rounded(value);
    }
    let text = format!("{value:.2}");
    let (whole, fraction) = text.split_at(text.len() - 3);
    let digit = |(place, digit): (usize, char)| {
        (place > 0 && (whole.len() - place) % 3 == 0).then_some(',').into_iter().chain([digit])
    };
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    whole.chars().enumerate().flat_map(digit).chain(fraction.chars()).collect()
}

/// To three digits, with `^` before the power of ten.
pub fn rounded(value: f64) -> String {
    format!("{value:.2e}").replace('e', "×10^")
}

/// Only none is 0%, and only all is 100%.
pub fn percent(part: f64, whole: f64) -> String {
    match 100.0 * part / whole {
        share if 0.0 < share && share < 0.01 => "under 0.01%".into(),
        share if 99.99 < share && share < 100.0 => "over 99.99%".into(),
        share => format!("{}%", count(share)),
    }
}

#[test]
fn numbers_are_written_for_people() {
    let written = [0.0, 1.5, 100.0, 1074.0, 17592186044416.0, 2e30].map(count);
    assert_eq!(written, ["0", "1.5", "100", "1,074", "17,592,186,044,416", "2.00×10^30"]);
    let shares = [0.0, 1.0, 125e3, 999_999.0, 1e6].map(|part| percent(part, 1e6));
    assert_eq!(shares, ["0%", "under 0.01%", "12.5%", "over 99.99%", "100%"]);
}
