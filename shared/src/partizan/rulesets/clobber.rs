//! Clobber.

use std::fmt::{self, Write};
use std::str::FromStr;

use super::ruleset::Ruleset;
use crate::ParseError;
use crate::grid::Board;
use crate::partizan::Side;
use crate::partizan::frame::{Cells, Frame, each};

/// A player moves a stone onto one of the opponent's next to it, which is removed.
///
/// It is written row by row, as in CGSuite: in `xox|ox.` Left has the `x` and Right the `o`.
/// `3x4` is that board filled like a chessboard, with `x` in its first cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clobber {
    frame: Frame,
    stones: [Cells; 2],
}

impl Ruleset for Clobber {
    /// The cells of Left's stones, and of Right's.
    type Position = [Cells; 2];

    fn start(&self) -> [Cells; 2] {
        self.stones
    }

    fn options(&self, stones: &[Cells; 2], side: Side) -> Vec<[Cells; 2]> {
        let (own, other) = (stones[side], stones[side.other()]);
        let moves = each(own).flat_map(|from| {
            each(self.frame.neighbours(from) & other).map(move |to| (own ^ from ^ to, other ^ to))
        });
        moves.map(|(own, other)| side.orient(own, other).into()).collect()
    }

    /// No stone ever moves to an empty cell, and nobody can move in a group of one colour.
    fn components(&self, stones: &[Cells; 2]) -> Vec<[Cells; 2]> {
        let groups = self.frame.regions(stones[0] | stones[1]);
        let groups = groups.map(|group| stones.map(|stones| stones & group));
        groups.filter(|group| !group.contains(&0)).map(|it| self.frame.least_image(it)).collect()
    }
}

impl FromStr for Clobber {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let wanted = ["a position of Clobber", "\"xox|ox.\" (x is Left's, o is Right's), or 3x4"];
        let refuse = |cause| ParseError::new(text, wanted, cause);
        let read = |board: &str| board.parse::<Board>().map_err(|error| refuse(error.cause));
        let plain = text.trim().to_lowercase().replace('…', "...");
        if plain.starts_with(|first: char| first.is_ascii_digit()) {
            let (frame, _) = Frame::of(&read(&plain)?);
            let colour = |parity| {
                let places = frame.places().filter(|(row, column)| (row + column) % 2 == parity);
                places.map(|place| frame.cell(place)).sum()
            };
            return Ok(Self { frame, stones: [0, 1].map(colour) });
        }
        if let Some(other) = plain.chars().find(|it| !"xo.|".contains(*it) && !it.is_whitespace()) {
            return Err(refuse(format!("{other:?} is none of x, o and .")));
        }
        // The grid is read once for each colour, as the board on which its cells are free.
        let cells = |own: &str, other: char| {
            read(&plain.replace([other, '.'], "#").replace(own, ".")).map(|it| Frame::of(&it))
        };
        let ((frame, left), (_, right)) = (cells("x", 'o')?, cells("o", 'x')?);
        Ok(Self { frame, stones: [left, right] })
    }
}

impl fmt::Display for Clobber {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for place @ (row, column) in self.frame.places() {
            if row > 0 && column == 0 {
                formatter.write_char('|')?;
            }
            let owner = self.stones.iter().position(|stones| stones & self.frame.cell(place) != 0);
            formatter.write_char(owner.map_or('.', |owner| ['x', 'o'][owner]))?;
        }
        Ok(())
    }
}
