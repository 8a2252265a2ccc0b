//! Sets of cells up to shifts, mirror images and turns.

use smallvec::SmallVec;

use super::sets::{ConnectedSets, Packed};
use crate::grid::Board;

/// The row and column of each cell. The least row and the least column are 0.
#[derive(Clone)]
pub struct Shape(SmallVec<[[i32; 2]; 32]>);

impl FromIterator<[i32; 2]> for Shape {
    fn from_iter<I: IntoIterator<Item = [i32; 2]>>(cells: I) -> Self {
        let mut cells: SmallVec<_> = cells.into_iter().collect();
        let least = [0, 1].map(|axis| cells.iter().map(|cell: &[i32; 2]| cell[axis]).min());
        for (cell, axis) in cells.iter_mut().flat_map(|cell| cell.iter_mut().zip(least)) {
            *cell -= axis.unwrap_or(0);
        }
        Self(cells)
    }
}

impl Shape {
    pub fn of(cells: u64, width: u32) -> Self {
        let bits = (0..u64::BITS).filter(|bit| cells >> bit & 1 == 1);
        bits.map(|bit| [(bit / width) as i32, (bit % width) as i32]).collect()
    }

    /// The numbers of rows and columns.
    fn size(&self) -> [i32; 2] {
        [0, 1].map(|axis| self.0.iter().map(|cell| cell[axis] + 1).max().unwrap_or(0))
    }

    fn images(&self) -> impl Iterator<Item = Self> {
        (0..8).map(|image| {
            let sign = |bit: i32| if image & bit == 0 { 1 } else { -1 };
            let cells = self.0.iter().map(|[row, column]| [row * sign(1), column * sign(2)]);
            cells
                .map(|[row, column]| if image < 4 { [row, column] } else { [column, row] })
                .collect()
        })
    }

    fn packed(&self, [row_step, column_step]: [i32; 2]) -> u64 {
        self.0.iter().map(|[row, column]| 1 << (row * row_step + column * column_step)).sum()
    }

    /// The same for all images: the least of those that lie the same way up as the board.
    pub fn name(&self, is_tall: bool) -> Board {
        let boards = self.images().filter_map(|image| {
            let [rows, columns] = image.size();
            (rows == columns || (rows > columns) == is_tall).then(|| {
                Board::new(rows as usize, columns as usize, image.packed([columns, 1]).into())
            })
        });
        boards.min().expect("a shape or its transpose lies either way")
    }

    /// Whether it is no longer and no wider than the board.
    pub fn may_fit(&self, sets: &ConnectedSets) -> bool {
        let [rows, columns] = self.size().map(|length| length as u32);
        rows.min(columns) <= sets.widths[0] && rows.max(columns) <= sets.widths[1]
    }

    /// An image that lies on free cells of the board.
    pub fn place(&self, sets: &ConnectedSets) -> Option<Packed> {
        let [width, height] = sets.widths.map(|length| length as i32);
        self.images().find_map(|image| {
            let [rows, columns] = image.size();
            let shifts =
                (0..=height - rows).flat_map(|row| (0..=width - columns).map(move |it| (row, it)));
            let mut placed = shifts.map(|(row, column)| {
                let shifted =
                    |steps: [i32; 2]| image.packed(steps) << (row * steps[0] + column * steps[1]);
                [[width, 1], [1, height]].map(shifted)
            });
            placed.find(|cells| cells[0] & !sets.free == 0)
        })
    }

    fn is_connected(&self) -> bool {
        let (mut cells, mut reached) = (self.0.clone(), 1);
        let mut next = 0;
        while next < reached && reached < cells.len() {
            let unreached = reached..cells.len();
            for other in unreached {
                if beside(cells[next]).contains(&cells[other]) {
                    cells.swap(reached, other);
                    reached += 1;
                }
            }
            next += 1;
        }
        reached == cells.len()
    }

    /// The connected shapes with one cell more or one fewer.
    pub fn neighbours(&self) -> impl Iterator<Item = Self> {
        let mut added: Vec<_> = self.0.iter().flat_map(|&cell| beside(cell)).collect();
        added.retain(|cell| !self.0.contains(cell));
        added.sort_unstable();
        added.dedup();
        let larger = added.into_iter().map(|cell| self.0.iter().copied().chain([cell]).collect());
        let without = |cell| self.0.iter().copied().filter(|other| other != cell).collect();
        larger.chain(self.0.iter().map(without).filter(Self::is_connected))
    }
}

fn beside([row, column]: [i32; 2]) -> [[i32; 2]; 4] {
    [[row - 1, column], [row + 1, column], [row, column - 1], [row, column + 1]]
}
