//! The occupancies, shapes and regions that play can reach on one board. Nothing is simplified.
//!
//! The shapes are divided by their bounding box and their leading cells. A part is filled by laying
//! its box on the board in every way, so no two parts share a shape, and each is small.

mod occupancies;
pub mod shape_list;

use std::fmt;

use self::occupancies::{Cell, Occupancies};
use super::frame::{FIRST_COLUMN, Frame};
use super::shape::Shape;
use super::{Board, Error, lanes};
use crate::mask::Mask;
use crate::mixing::MIXER;

/// The most cells of the bounding box of a board's free cells. Its short side is then at most 6.
const MAX_AREA: u32 = 36;
/// The shapes of one part differ in at most this many cells.
const PART_CELLS: u32 = 20;
/// The memory that a part needs: a bit for each set of its cells, and its list.
pub const PART_BYTES: u64 = 512 << 10;

/// The short and the long side of a bounding box. Those of the empty set are 0.
pub type Sides = (u8, u8);

pub fn area((width, height): Sides) -> u32 {
    u32::from(width) * u32::from(height)
}

fn parts_of(sides: Sides) -> u64 {
    1 << area(sides).saturating_sub(PART_CELLS)
}

/// The shapes of one bounding box that agree in all but their first [`PART_CELLS`] cells.
#[derive(Clone, Copy)]
pub struct Part {
    pub sides: Sides,
    leading: u64,
}

/// A board up to translation and symmetry.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct SurveyedBoard(Shape<u64>);

impl SurveyedBoard {
    pub fn of(board: Board) -> Result<Self, Error> {
        let shape = Shape::of(board).unwrap_or(Shape { width: 1, height: 1, ..Shape::default() });
        if shape.area() > MAX_AREA {
            return Err(Error::Refused(format!(
                "\"{board}\" is too large to survey: its free cells span {} cells, and the limit is \
                 {MAX_AREA}. For example: 5x6",
                shape.area()
            )));
        }
        Ok(Self(shape.cast()))
    }

    pub fn free_cells(self) -> u32 {
        self.0.cells.count_ones()
    }

    /// The bounding boxes that fit, in order.
    pub fn boxes(self) -> impl Iterator<Item = Sides> {
        let of_width = move |width| (width..=self.0.height).map(move |height| (width, height));
        [(0, 0)].into_iter().chain((1..=self.0.width).flat_map(of_width))
    }

    /// In the order of their boxes, and then of their shapes.
    pub fn parts(self) -> impl Iterator<Item = Part> {
        self.boxes()
            .flat_map(|sides| (0..parts_of(sides)).map(move |leading| Part { sides, leading }))
    }

    pub fn part_count(self) -> u64 {
        self.boxes().map(parts_of).sum()
    }

    pub fn occupancies(self) -> u64 {
        let cell =
            |cell| Cell { may_be_covered: self.0.cells >> cell & 1 == 1, uncovered: Some(0) };
        let all = Occupancies::new((0..self.0.area()).map(cell), self.0.width.into());
        all.map_or(0, |all| all.count())
    }

    /// The shapes of a part that are the free cells of some occupancy, as a [`shape_list`].
    pub fn shapes(self, part: Part) -> Vec<u8> {
        let mut found = Vec::new();
        for occupancies in self.placements(part) {
            found.resize((1usize << area(part.sides).min(PART_CELLS)).div_ceil(64), 0u64);
            occupancies.for_each(&mut |cells| {
                found[(cells % (1 << PART_CELLS)) as usize / 64] |= 1 << (cells % 64);
            });
        }
        let sets = (0..).zip(found).flat_map(|(index, word)| {
            word.elements().map(move |bit| part.leading << PART_CELLS | index << 6 | u64::from(bit))
        });
        shape_list::encode(sets.filter(|&cells| is_shape(cells, part.sides)))
    }

    /// For each way to lay the part's box on the board, the occupancies that cover all outside it.
    fn placements(self, part: Part) -> Vec<Occupancies> {
        let (frame, cells) = (self.0.frame(), self.0.cells);
        let turn = |image: u64| image.reverse_bits() >> (64 - self.0.area());
        let mut images = vec![cells, turn(cells), frame.mirror(cells), turn(frame.mirror(cells))];
        images.sort_unstable();
        images.dedup();
        let (columns, rows) = (u32::from(self.0.width), u32::from(self.0.height));
        let (width, height) = (u32::from(part.sides.0), u32::from(part.sides.1));
        // With the four images of the board, these make the eight symmetries.
        let stances = [(width, height, (1, width)), (height, width, (width, 1))];
        let is_full_square = columns == rows && cells.count_ones() == self.0.area();
        let mut placements = Vec::new();
        for &(across, down, steps) in &stances[..if is_full_square { 1 } else { 2 }] {
            let corners = (0..(rows + 1).saturating_sub(down))
                .flat_map(|top| (0..(columns + 1).saturating_sub(across)).map(move |x| (top, x)));
            for (top, left) in corners {
                placements.extend(images.iter().filter_map(|image| {
                    let cell = |cell: u32| {
                        let x = (cell % columns).checked_sub(left).filter(|&x| x < across);
                        let y = (cell / columns).checked_sub(top).filter(|&y| y < down);
                        let index = x.zip(y).map(|(x, y)| x * steps.0 + y * steps.1);
                        part.rule(index, image >> cell & 1 == 1)
                    };
                    Occupancies::new((0..self.0.area()).map(cell), columns as usize)
                }));
            }
        }
        placements
    }
}

impl Part {
    /// What is allowed at a cell of the board, which is cell `index` of the box or outside it.
    fn rule(self, index: Option<u32>, is_on_board: bool) -> Cell {
        let is_free = match index {
            None => Some(false),
            Some(index) => {
                index.checked_sub(PART_CELLS).map(|index| self.leading >> index & 1 == 1)
            }
        };
        if !is_on_board {
            return Cell { may_be_covered: false, uncovered: (is_free != Some(true)).then_some(0) };
        }
        let uncovered = index.filter(|_| is_free != Some(false)).map(|index| 1 << index);
        Cell { may_be_covered: is_free != Some(true), uncovered }
    }
}

/// Whether a set touches all four sides of its box, and is the least of its images.
fn is_shape(cells: u64, (width, height): Sides) -> bool {
    if cells == 0 {
        return width == 0;
    }
    let frame = Frame::new(width.into());
    let turn = |image: u64| image.reverse_bits() >> (64 - area((width, height)));
    let touches_top_and_left = |image: u64| {
        image & ((1 << width) - 1) != 0 && image & FIRST_COLUMN[usize::from(width)] as u64 != 0
    };
    cells <= turn(cells)
        && cells <= frame.mirror(cells).min(turn(frame.mirror(cells)))
        && touches_top_and_left(cells)
        && touches_top_and_left(turn(cells))
        && (width < height || frame.shape(cells).cells == cells)
}

/// Calls `visit` with the box and the cells of each connected piece of a list of shapes.
pub fn for_each_region(shapes: &[u8], sides: Sides, mut visit: impl FnMut(Sides, u64)) {
    macro_rules! with_constant_width {
        ($($width:literal)*) => {
            match sides.0 {
                $($width => split::<$width>(shapes, &mut visit),)*
                _ => {}
            }
        };
    }
    with_constant_width!(1 2 3 4 5 6);
}

fn split<const WIDTH: u32>(shapes: &[u8], visit: &mut impl FnMut(Sides, u64)) {
    let frame = Frame::new(WIDTH);
    // Small pieces come again and again, so the latest are remembered where they lie.
    let mut latest = [0; 1 << 10];
    for cells in shape_list::decode(shapes) {
        for piece in frame.pieces(cells, frame.moves(cells).0) {
            let slot = piece.wrapping_mul(MIXER) >> 54;
            if std::mem::replace(&mut latest[slot as usize], piece) != piece {
                let (cells, sides) = lanes::shape(WIDTH.into(), piece);
                let region = lanes::unpack(cells, sides);
                visit((region.width, region.height), region.cells);
            }
        }
    }
}

/// As a board that lies on its long side.
impl fmt::Display for SurveyedBoard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.cast::<u128>().board().fmt(formatter)
    }
}
