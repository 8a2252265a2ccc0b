//! Sets of cells up to translation and symmetry.

use std::cmp::Ordering;

use super::frame::{Frame, Simplified};
use crate::grid::Board;
use crate::mask::Word;

/// The least image of a set of cells, cropped, in rows of its own width, which is its short side.
///
/// So a shape is the same whatever board it came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape<W = u128> {
    pub width: u8,
    pub height: u8,
    /// Whether a half turn leaves it as it is.
    pub is_centred: bool,
    pub cells: W,
}

impl<W: Word> Shape<W> {
    #[inline(always)]
    pub fn frame(self) -> Frame<W> {
        Frame::new(self.width.into())
    }

    /// The number of cells of the bounding box.
    #[inline(always)]
    pub fn area(self) -> u32 {
        u32::from(self.width) * u32::from(self.height)
    }

    /// The same shape in another word, which must have room for its area.
    #[inline(always)]
    pub fn cast<V: Word>(self) -> Shape<V> {
        let Self { width, height, is_centred, cells } = self;
        Shape { width, height, is_centred, cells: V::truncate(cells.widen()) }
    }

    /// Whether the second player makes the last move by answering each move with its half turn.
    ///
    /// That fails only if a move overlaps its own image, so covers the centre or lies across it.
    #[inline(always)]
    pub fn is_won_by_mirroring(self) -> bool {
        let (width, height) = (u32::from(self.width), u32::from(self.height));
        self.is_centred
            && ((width | height) % 2 == 0
                || self.cells >> (height / 2 * width + width / 2) & W::ONE == W::EMPTY)
    }
}

impl Shape {
    /// A row of `length` cells.
    pub const fn strip(length: u8) -> Self {
        Self { width: 1, height: length, is_centred: true, cells: (1 << length) - 1 }
    }

    /// `None` if no cell is free.
    pub fn of(board: Board) -> Option<Self> {
        let (rows, columns) = (board.rows(), board.columns());
        let width = rows.min(columns);
        let is_free = |cell: &usize| match columns == width {
            true => board.is_free(cell / width, cell % width),
            false => board.is_free(cell % width, cell / width),
        };
        let cells =
            (0..rows * columns).filter(is_free).fold(0u128, |cells, cell| cells | 1 << cell);
        (cells != 0).then(|| Frame::new(width as u32).shape(cells))
    }

    /// As a board that lies on its long side.
    pub fn board(self) -> Board {
        let (rows, columns) = (usize::from(self.width), usize::from(self.height));
        let bit =
            |cell: usize| (self.cells >> (cell % columns * rows + cell / columns) & 1) << cell;
        Board::new(rows, columns, (0..rows * columns).map(bit).sum())
    }

    /// Calls `visit` with the regions that each move leaves.
    pub fn for_each_option(self, mut visit: impl FnMut(&mut dyn Iterator<Item = Self>)) {
        if self.area() <= 64 {
            let (frame, cells) = (self.cast::<u64>().frame(), self.cells as u64);
            frame.for_each_move(cells, |rest| visit(&mut frame.regions(rest)));
        } else {
            self.frame().for_each_move(self.cells, |rest| visit(&mut self.frame().regions(rest)));
        }
    }

    /// Appends the width, the height, and as many bytes of cells as the area needs.
    pub fn write(self, bytes: &mut Vec<u8>) {
        bytes.extend([self.width, self.height]);
        bytes.extend(&self.cells.to_le_bytes()[..self.area().div_ceil(8) as usize]);
    }

    /// Takes what [`Shape::write`] wrote off the front of `bytes`, which may hold anything.
    pub fn read(bytes: &mut &[u8]) -> Option<Self> {
        let (&[width, height], rest) = bytes.split_first_chunk()?;
        let mut shape = Self { width, height, ..Self::default() };
        let spare =
            u128::BITS.checked_sub(shape.area()).filter(|_| (1..=height).contains(&width))?;
        let (cells, rest) = rest.split_at_checked(shape.area().div_ceil(8) as usize)?;
        shape.cells = cells.iter().rfold(0, |cells, &byte| cells << 8 | u128::from(byte));
        shape.is_centred = shape.cells == shape.cells.reverse_bits() >> spare;
        *bytes = rest;
        (shape.cells != 0 && shape.cells.leading_zeros() >= spare).then_some(shape)
    }
}

impl<W: Word> Frame<W> {
    /// The shapes of the regions that are left when `cells` is simplified.
    pub fn regions(self, cells: W) -> impl Iterator<Item = Shape> {
        let Simplified { cells, joined, .. } = self.simplify(cells);
        self.pieces(cells, joined).map(move |piece| self.shape(piece).cast())
    }

    /// Crops a set that is not empty, and takes its least image under the eight symmetries.
    pub fn shape(self, cells: W) -> Shape<W> {
        let columns = self.fold_rows(cells).widen() as u32 & ((1 << self.width) - 1);
        let (left, right) = (columns.trailing_zeros(), u32::BITS - columns.leading_zeros());
        let top = cells.least() / self.width;
        let (width, height) = (right - left, (cells.end() - 1) / self.width + 1 - top);
        let cells = cells >> (top * self.width + left);
        // Takes rows in order and in reverse. A half turn reverses the order of the cells.
        let least = |width: u32, height: u32, row: &dyn Fn(u32) -> W| {
            let (mut image, mut reflection) = (W::EMPTY, W::EMPTY);
            for index in 0..height {
                let row = row(index);
                image = image | row << (index * width);
                reflection = reflection << width | row;
            }
            let turn = |image: W| image.reverse() >> (W::BITS - width * height);
            let cells = image.min(turn(image)).min(reflection).min(turn(reflection));
            Shape {
                width: width as u8,
                height: height as u8,
                is_centred: image == turn(image),
                cells,
            }
        };
        let row = |row| cells >> (row * self.width) & W::below(width);
        let column = |column: u32| {
            let cell = |row: u32| (cells >> (row * self.width + column) & W::ONE) << row;
            (0..height).fold(W::EMPTY, |cells, row| cells | cell(row))
        };
        match width.cmp(&height) {
            Ordering::Less => least(width, height, &row),
            Ordering::Greater => least(height, width, &column),
            Ordering::Equal => least(width, height, &row).min(least(height, width, &column)),
        }
    }
}
