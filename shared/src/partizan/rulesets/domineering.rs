//! Domineering as a ruleset.

use super::ruleset::Ruleset;
use crate::grid::Board;
use crate::partizan::Side;
use crate::partizan::frame::{Cells, Frame};

/// Left places vertical dominoes, and Right horizontal ones.
///
/// [`domineering::Solver`](crate::partizan::domineering::Solver) finds the same values faster.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Domineering {
    frame: Frame,
    free: Cells,
}

impl From<Board> for Domineering {
    fn from(board: Board) -> Self {
        let (frame, free) = Frame::of(&board);
        Self { frame, free }
    }
}

impl Ruleset for Domineering {
    /// The free cells.
    type Position = Cells;

    fn start(&self) -> Cells {
        self.free
    }

    fn options(&self, &free: &Cells, side: Side) -> Vec<Cells> {
        self.frame.options(free, side).collect()
    }

    fn components(&self, &free: &Cells) -> Vec<Cells> {
        self.frame.regions(free).map(|region| self.frame.least_image([region])[0]).collect()
    }
}
