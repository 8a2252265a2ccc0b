//! Toads and Frogs.

use std::fmt::{self, Write};
use std::str::FromStr;

use super::ruleset::Ruleset;
use crate::ParseError;
use crate::grid::MAX_CELLS;
use crate::partizan::Side;
use crate::partizan::frame::{Cells, each};

/// Left's toads go to the right along a strip, and Right's frogs to the left. A piece steps into
/// the empty cell before it, or jumps into one over a single piece of the opponent.
///
/// It is written as in CGSuite: `ttt..fff`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ToadsAndFrogs {
    length: u32,
    pieces: [Cells; 2],
}

impl Ruleset for ToadsAndFrogs {
    /// The cells of the toads, and of the frogs. The lowest bit is the leftmost cell.
    type Position = [Cells; 2];

    fn start(&self) -> [Cells; 2] {
        self.pieces
    }

    fn options(&self, pieces: &[Cells; 2], side: Side) -> Vec<[Cells; 2]> {
        let (own, other) = (pieces[side], pieces[side.other()]);
        let empty = Cells::MAX >> (Cells::BITS - self.length) & !(own | other);
        let ahead = |cell: Cells| side.orient(cell << 1, cell >> 1).0;
        let moves = each(own).filter_map(|from| {
            let to = if ahead(from) & other == 0 { ahead(from) } else { ahead(ahead(from)) };
            (to & empty != 0).then(|| side.orient(own ^ from ^ to, other).into())
        });
        moves.collect()
    }
}

impl FromStr for ToadsAndFrogs {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let wanted = ["a position of Toads and Frogs", "ttt..fff (. is an empty cell)"];
        let refuse = |cause| Err(ParseError::new(text, wanted, cause));
        let strip = text.trim().to_lowercase().replace('…', "...");
        if let Some(other) = strip.chars().find(|cell| !"tf.".contains(*cell)) {
            return refuse(format!("{other:?} is none of t, f and ."));
        }
        if !(1..=MAX_CELLS).contains(&strip.len()) {
            return refuse(format!("a strip has 1 to {MAX_CELLS} cells, not {}", strip.len()));
        }
        let cells = |piece| strip.match_indices(piece).map(|(place, _)| 1 << place).sum();
        Ok(Self { length: strip.len() as u32, pieces: ['t', 'f'].map(cells) })
    }
}

impl fmt::Display for ToadsAndFrogs {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..self.length).try_for_each(|place| {
            let owner = self.pieces.iter().position(|pieces| pieces >> place & 1 == 1);
            formatter.write_char(owner.map_or('.', |owner| ['t', 'f'][owner]))
        })
    }
}
