//! The positions that placements by either player reach from a board, each once up to mirror images.
//!
//! They are the sets of cells that dominoes can cover exactly. The walk decides cell by cell
//! whether it is covered, and carries all the ways in which the dominoes so far can reach ahead.
//! So it meets no position twice, and needs no table of them.

use std::ops::Range;

use super::Board;
pub use super::rules::{Pair, Rule};
use crate::partizan::Side;
pub use crate::partizan::frame::{Cells, Frame};

pub struct Positions {
    pub frame: Frame,
    free: Cells,
    /// The free cells along the shorter side first, which keeps the ways few.
    order: Vec<Cells>,
    /// A unit is a choice for this many first cells.
    chosen: usize,
    /// Which of [`Frame::images`] leave the board as it is.
    symmetries: [bool; 3],
}

struct Walk<'a, F> {
    positions: &'a Positions,
    units: Range<u64>,
    /// For each level of the walk, the sets of later cells that may be covered already.
    ways: Vec<Cells>,
    visit: F,
}

impl Positions {
    /// Each further cell nearly doubles the positions, and 6x6 has hundreds of millions.
    pub const MAX_CELLS: usize = 40;

    pub fn new(board: &Board) -> Option<Self> {
        let (frame, free) = Frame::of(board);
        let mut places: Vec<_> = frame.places().filter(|&it| free & frame.cell(it) != 0).collect();
        if frame.columns > frame.rows {
            places.sort_by_key(|&(row, column)| (column, row));
        }
        (places.len() <= Self::MAX_CELLS).then(|| Self {
            frame,
            free,
            chosen: places.len() * 3 / 5,
            order: places.into_iter().map(|place| frame.cell(place)).collect(),
            symmetries: frame.images(free).map(|image| image == free),
        })
    }

    pub fn units(&self) -> u64 {
        1 << self.chosen
    }

    /// Units that hold some thousands of positions.
    pub fn grain(&self) -> u64 {
        1 << 19 >> (self.order.len() - self.chosen)
    }

    /// The number of dominoes that were placed.
    pub fn depth(&self, position: Cells) -> u32 {
        (self.free ^ position).count_ones() / 2
    }

    /// Whether some cells lie within the board's free ones.
    pub fn holds(&self, cells: Cells) -> bool {
        cells & !self.free == 0
    }

    /// Visits the free cells of each position of some units, with its unit.
    pub fn each<E>(
        &self,
        units: Range<u64>,
        visit: impl FnMut(u64, Cells) -> Result<(), E>,
    ) -> Result<(), E> {
        Walk { positions: self, units, ways: vec![0], visit }.decide(0, 0, self.free, 0)
    }
}

impl<E, F: FnMut(u64, Cells) -> Result<(), E>> Walk<'_, F> {
    /// The ways of this level start at `from`. `unit` is the least that the choices so far allow.
    fn decide(&mut self, level: usize, unit: u64, left: Cells, from: usize) -> Result<(), E> {
        let Positions { frame, free, ref order, chosen, symmetries } = *self.positions;
        let span = 1 << chosen.saturating_sub(level);
        if unit >= self.units.end || unit + span <= self.units.start {
            return Ok(());
        }
        let Some(&cell) = order.get(level) else {
            let mut images = frame.images(left).into_iter().zip(symmetries);
            let is_least = images.all(|(image, is_symmetry)| !is_symmetry || left <= image);
            return if is_least { (self.visit)(unit, left) } else { Ok(()) };
        };
        let (end, partners) = (self.ways.len(), Side::BOTH.map(|it| frame.after(cell, it) & free));
        for is_covered in [false, true] {
            for index in from..end {
                let way = self.ways[index];
                let mut allow = |way| {
                    if !self.ways[end..].contains(&way) {
                        self.ways.push(way);
                    }
                };
                if is_covered == (way & cell != 0) {
                    allow(way & !cell);
                } else if is_covered {
                    let open = partners.iter().filter(|&&partner| partner & !way != 0);
                    open.for_each(|partner| allow(way | partner));
                }
            }
            if self.ways.len() > end {
                let (unit, left) =
                    if is_covered { (unit + span / 2, left ^ cell) } else { (unit, left) };
                self.decide(level + 1, unit, left, end)?;
                self.ways.truncate(end);
            }
        }
        Ok(())
    }
}
