//! Sets of cells on a board of any shape.

use crate::grid::Board;
use crate::partizan::Side;

/// Bit `row * stride + column` stands for a cell.
pub type Cells = u128;

/// The size of a board, and how its cells are numbered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    pub(crate) rows: u32,
    pub(crate) columns: u32,
    /// 8 if the board fits in a square of 8, so that its cells need no conversion.
    pub(crate) stride: u32,
    first_column: Cells,
}

/// The cells of a set, one by one.
pub(crate) fn each(mut cells: Cells) -> impl Iterator<Item = Cells> {
    std::iter::from_fn(move || {
        let cell = cells & cells.wrapping_neg();
        cells ^= cell;
        (cell != 0).then_some(cell)
    })
}

impl Frame {
    /// A board's frame and its free cells.
    pub fn of(board: &Board) -> (Self, Cells) {
        let (rows, columns) = (board.rows() as u32, board.columns() as u32);
        let stride = if rows <= 8 && columns <= 8 { 8 } else { columns };
        let first_column = (0..rows).map(|row| 1 << (row * stride)).sum();
        let frame = Self { rows, columns, stride, first_column };
        let is_free = |&(row, column): &(u32, u32)| board.is_free(row as usize, column as usize);
        (frame, frame.places().filter(is_free).map(|place| frame.cell(place)).sum())
    }

    /// The board on which these cells are free.
    pub fn board(self, cells: Cells) -> Board {
        let is_free = |place| cells & self.cell(place) != 0;
        let free = self.places().enumerate().map(|(bit, place)| u128::from(is_free(place)) << bit);
        Board::new(self.rows as usize, self.columns as usize, free.sum())
    }

    /// Rows and columns, in reading order.
    pub(crate) fn places(self) -> impl Iterator<Item = (u32, u32)> {
        (0..self.rows).flat_map(move |row| (0..self.columns).map(move |column| (row, column)))
    }

    pub(crate) fn cell(self, (row, column): (u32, u32)) -> Cells {
        1 << (row * self.stride + column)
    }

    pub(crate) fn is_square(self) -> bool {
        self.rows <= 8 && self.columns <= 8
    }

    /// The cells below these for Left, or to their right for Right. They may lie past the last row.
    #[inline]
    pub(crate) fn after(self, cells: Cells, side: Side) -> Cells {
        match side {
            Side::Left => cells.unbounded_shl(self.stride),
            Side::Right => (cells & !(self.first_column << (self.columns - 1))) << 1,
        }
    }

    #[inline]
    fn before(self, cells: Cells, side: Side) -> Cells {
        match side {
            Side::Left => cells.unbounded_shr(self.stride),
            Side::Right => (cells & !self.first_column) >> 1,
        }
    }

    /// The first cell of each domino that a side can place.
    #[inline]
    pub(crate) fn starts(self, cells: Cells, side: Side) -> Cells {
        cells & self.before(cells, side)
    }

    /// The positions to which a side can move.
    #[inline]
    pub(crate) fn options(self, cells: Cells, side: Side) -> impl Iterator<Item = Cells> {
        each(self.starts(cells, side)).map(move |start| cells ^ start ^ self.after(start, side))
    }

    /// The cells next to any of these. They may lie past the last row.
    #[inline]
    pub(crate) fn neighbours(self, cells: Cells) -> Cells {
        let [vertical, horizontal] =
            Side::BOTH.map(|side| self.before(cells, side) | self.after(cells, side));
        vertical | horizontal
    }

    /// The connected regions, without lone cells.
    pub(crate) fn regions(self, cells: Cells) -> impl Iterator<Item = Cells> {
        let mut rest = cells & self.neighbours(cells);
        std::iter::from_fn(move || {
            let (mut region, mut smaller) = (each(rest).next()?, 0);
            while region != smaller {
                (region, smaller) = ((region | self.neighbours(region)) & rest, region);
            }
            rest ^= region;
            Some(region)
        })
    }

    fn row(self, cells: Cells, row: u32) -> Cells {
        cells >> (row * self.stride) & Cells::MAX >> (Cells::BITS - self.columns)
    }

    /// The three mirror images on the same board: a half turn, and two flips.
    pub(crate) fn images(self, cells: Cells) -> [Cells; 3] {
        let end = (self.rows - 1) * self.stride + self.columns;
        let turned = |cells: Cells| cells.reverse_bits() >> (Cells::BITS - end);
        let flipped = if self.rows <= self.columns {
            let moved = |row| self.row(cells, row) << ((self.rows - 1 - row) * self.stride);
            (0..self.rows).map(moved).sum()
        } else {
            let moved =
                |column| (cells >> column & self.first_column) << (self.columns - 1 - column);
            (0..self.columns).map(moved).sum()
        };
        [turned(cells), flipped, turned(flipped)]
    }

    /// A region moved into the corner, with its height and width.
    fn cornered(self, region: Cells) -> (Cells, u32, u32) {
        let row_of = |bit: u32| bit / self.stride;
        let (top, bottom) = (row_of(region.trailing_zeros()), row_of(region.ilog2()));
        let columns = (top..=bottom).fold(0, |columns, row| columns | self.row(region, row));
        let left = columns.trailing_zeros();
        (region >> (top * self.stride + left), bottom - top + 1, columns.ilog2() - left + 1)
    }

    /// The least mirror image of a region, moved into the corner. It is given in disjoint parts.
    pub(crate) fn least_image<const N: usize>(self, parts: [Cells; N]) -> [Cells; N] {
        let cornered = |parts: [Cells; N]| {
            let region: Cells = parts.iter().sum();
            let shift = region.trailing_zeros() - self.cornered(region).0.trailing_zeros();
            parts.map(|part| part >> shift)
        };
        let images = parts.map(|part| self.images(part));
        (0..3).map(|image| cornered(images.map(|it| it[image]))).fold(cornered(parts), Ord::min)
    }

    /// A region in a square of 8 if it fits, and otherwise the least of its images in the corner.
    pub(crate) fn name(self, region: Cells) -> Result<u64, Cells> {
        let (region, rows, columns) = self.cornered(region);
        if rows <= 8 && columns <= 8 {
            return Ok((0..rows).map(|row| (self.row(region, row) as u64) << (8 * row)).sum());
        }
        Err(Self { rows, columns, ..self }.images(region).into_iter().fold(region, Cells::min))
    }
}
