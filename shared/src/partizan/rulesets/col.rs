//! Col.

use std::fmt;
use std::str::FromStr;

use super::graph::Graph;
use super::ruleset::Ruleset;
use crate::ParseError;
use crate::grid::Board;
use crate::partizan::Side;
use crate::partizan::frame::{Cells, each};

/// A player colours a vertex of a graph, but none next to one of that player's own colour.
///
/// It is written as in CGSuite. `.-.-L` is a path whose last vertex is next to one of Left's, so
/// that only Right may colour it. `.(-.;-.;-.)` has three branches, and `.:A-.-.-.:A` is a
/// triangle. A board such as `3x4` or `..#|...` is the graph of its free cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Col(Graph);

impl Col {
    fn neighbours(&self, vertices: Cells) -> Cells {
        each(vertices).fold(0, |all, it| all | self.0.neighbours[it.trailing_zeros() as usize])
    }
}

impl Ruleset for Col {
    /// The vertices that Left may still colour, and those that Right may.
    type Position = [Cells; 2];

    fn start(&self) -> [Cells; 2] {
        self.0.labelled.map(|barred| self.0.vertices & !barred)
    }

    fn options(&self, open: &[Cells; 2], side: Side) -> Vec<[Cells; 2]> {
        let (own, other) = (open[side], open[side.other()]);
        let colour =
            |vertex: Cells| side.orient(own & !vertex & !self.neighbours(vertex), other & !vertex);
        each(own).map(|vertex| colour(vertex).into()).collect()
    }

    /// An edge matters only while some player may colour both of its ends.
    fn components(&self, open: &[Cells; 2]) -> Vec<[Cells; 2]> {
        let (mut rest, mut components) = (open[0] | open[1], Vec::new());
        while let Some(mut new) = each(rest).next() {
            let before = rest;
            while new != 0 {
                rest ^= new;
                let [left, right] = open.map(|open| self.neighbours(new & open) & open);
                new = (left | right) & rest;
            }
            components.push(open.map(|open| open & (before ^ rest)));
        }
        components
    }
}

impl FromStr for Col {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let is_board = text.trim_start().starts_with(|first: char| first.is_ascii_digit())
            || text.chars().all(|cell| ".#|…".contains(cell) || cell.is_whitespace());
        let graph = match is_board {
            true => text.parse::<Board>().map(Graph::from).map_err(|error| error.cause),
            false => Graph::read(text),
        };
        let wanted = ["a position of Col", "L-.-.-R (a path), \".:A-.-.-.:A\" (a cycle), or 3x4"];
        graph.map(Self).map_err(|cause| ParseError::new(text, wanted, cause))
    }
}

impl fmt::Display for Col {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.text)
    }
}
