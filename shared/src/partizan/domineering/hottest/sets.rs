//! The connected sets of cells within a board, row by row.
//!
//! Whether rows can still become a connected set depends only on the last of them, and on which of
//! its cells are joined above. There are few such *frontiers*, so their successors are tabulated,
//! and the walk meets no set that is not connected.

use std::collections::HashMap;
use std::ops::Range;

use crate::grid::Board;

/// A set of cells twice: row after row, and column after column. Rows are the shorter lines. The
/// two may be mirror images, which have one value.
pub type Packed = [u64; 2];

/// The cells of a row, in the groups that are joined through the rows so far.
type Frontier = Vec<u8>;

/// The frontiers before a set's first row and after its last. Both have no cells.
const BEFORE: usize = 0;
const AFTER: usize = 1;

#[derive(Clone, Copy)]
struct NextRow {
    row: u8,
    mirrored: u8,
    frontier: u16,
    /// The row's cells as those of the first row, when packed column after column.
    spread: u64,
}

impl NextRow {
    /// The same for a row and its mirror image.
    fn rank(self) -> u8 {
        self.row.min(self.mirrored)
    }
}

/// What the walk knows of the rows so far.
#[derive(Clone, Copy, Default)]
struct Rows {
    count: u32,
    cells: Packed,
    frontier: usize,
    first_rank: u8,
    is_lopsided: bool,
}

pub struct ConnectedSets {
    /// The lengths of a row and of a column.
    pub(super) widths: [u32; 2],
    /// The free cells, row after row.
    pub(super) free: u64,
    /// The board has more rows than columns, and is searched on its side.
    pub(super) is_tall: bool,
    /// Only a board with no taken cell holds every image of its sets.
    is_full: bool,
    /// For each frontier, the rows that may follow it, and those that may end the set.
    next: Vec<Vec<NextRow>>,
    last: Vec<Vec<NextRow>>,
}

/// The frontier after one more row, unless that cuts a group off.
fn advance(frontier: &Frontier, row: u8) -> Option<Frontier> {
    let mut groups = Frontier::new();
    let cells = (0..8).map(|column| 1 << column).filter(|cell| row & cell != 0);
    let links = cells.map(|cell: u8| (cell | cell << 1) & row);
    for link in links.chain(frontier.iter().map(|group| group & row)) {
        let joined =
            groups.extract_if(.., |group| *group & link != 0).fold(link, |all, it| all | it);
        groups.push(joined);
    }
    groups.sort_unstable();
    (!groups.contains(&0)).then_some(groups)
}

impl ConnectedSets {
    /// Of the whole board, free or taken.
    pub const MAX_CELLS: usize = 64;

    pub fn new(board: &Board) -> Option<Self> {
        let (rows, columns) = (board.rows(), board.columns());
        if rows * columns > Self::MAX_CELLS {
            return None;
        }
        let (width, height, is_tall) = (rows.min(columns), rows.max(columns), rows > columns);
        let is_free = |bit: &usize| match (bit / width, bit % width) {
            (along, across) if is_tall => board.is_free(along, across),
            (along, across) => board.is_free(across, along),
        };
        let mut sets = Self {
            widths: [width as u32, height as u32],
            free: (0..rows * columns).filter(is_free).map(|bit| 1 << bit).sum(),
            is_tall,
            is_full: board.free_cells() == rows * columns,
            next: Vec::new(),
            last: Vec::new(),
        };
        sets.tabulate();
        Some(sets)
    }

    fn tabulate(&mut self) {
        let [width, height] = self.widths;
        let (mut frontiers, mut numbers) = (vec![Frontier::new(); 2], HashMap::new());
        while let Some(frontier) = frontiers.get(self.next.len()).cloned() {
            let mut next = Vec::new();
            for row in 0..=u8::MAX >> (8 - width) {
                let following = match (self.next.len(), row) {
                    // On a full board, every set can be moved up to the first row.
                    (BEFORE, 0) => (!self.is_full).then_some(BEFORE),
                    (_, 0) => (frontier.len() <= 1).then_some(AFTER),
                    (AFTER, _) => None,
                    _ => advance(&frontier, row).map(|following| {
                        *numbers.entry(following.clone()).or_insert_with(|| {
                            frontiers.push(following);
                            frontiers.len() - 1
                        })
                    }),
                };
                next.extend(following.map(|frontier| NextRow {
                    row,
                    mirrored: row.reverse_bits() >> (8 - width),
                    frontier: frontier as u16,
                    spread: (0..width).map(|it| u64::from(row >> it & 1) << (it * height)).sum(),
                }));
            }
            let ends = |it: &NextRow| {
                usize::from(it.frontier) != BEFORE && frontiers[usize::from(it.frontier)].len() <= 1
            };
            let mut last: Vec<_> = next.iter().copied().filter(ends).collect();
            last.sort_by_key(|it| std::cmp::Reverse(it.rank().wrapping_sub(1)));
            self.next.push(next);
            self.last.push(last);
        }
    }

    /// A unit is a choice of this many first rows.
    fn chosen(&self) -> u32 {
        (self.widths[1] / 2).min(24 / self.widths[0])
    }

    pub fn units(&self) -> u64 {
        1 << (self.chosen() * self.widths[0])
    }

    /// Units that hold some tens of thousands of sets.
    pub fn grain(&self) -> u64 {
        (1u64 << 22).unbounded_shr((self.widths[1] - self.chosen()) * self.widths[0]).max(1)
    }

    /// Visits the sets of some units. Over all units, at least one image of every set is visited.
    pub(super) fn each<E>(
        &self,
        units: Range<u64>,
        visit: &mut impl FnMut(Packed) -> Result<(), E>,
    ) -> Result<(), E> {
        let width = self.widths[0];
        for unit in units {
            // Like rows take like times. An odd factor shuffles them, so that all ranges are alike.
            let choice = unit.wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let start = (0..self.chosen()).try_fold(Rows::default(), |rows, index| {
                let row = (choice >> (index * width)) as u8 & u8::MAX >> (8 - width);
                let next = &self.next[rows.frontier];
                self.with(rows, next[next.binary_search_by_key(&row, |it| it.row).ok()?])
            });
            start.map_or(Ok(()), |rows| self.complete(rows, visit))?;
        }
        Ok(())
    }

    /// Of two mirror images, the one is kept whose first lopsided row is the lesser.
    #[inline]
    fn with(&self, rows: Rows, next: NextRow) -> Option<Rows> {
        let (row, free) = (u64::from(next.row), self.free >> (rows.count * self.widths[0]));
        let is_mirrored = self.is_full && !rows.is_lopsided && next.mirrored < next.row;
        (row & !free == 0 && !is_mirrored).then(|| Rows {
            count: rows.count + 1,
            // The row that changes most often comes lowest, so that lookups stay close together.
            cells: [
                rows.cells[0] << self.widths[0] | row,
                rows.cells[1] | next.spread << rows.count,
            ],
            frontier: next.frontier.into(),
            first_rank: if rows.count == 0 && self.is_full { next.rank() } else { rows.first_rank },
            is_lopsided: rows.is_lopsided || next.mirrored != next.row,
        })
    }

    fn complete<E>(
        &self,
        rows: Rows,
        visit: &mut impl FnMut(Packed) -> Result<(), E>,
    ) -> Result<(), E> {
        let [width, height] = self.widths;
        if rows.count + 1 < height {
            let longer = self.next[rows.frontier].iter().filter_map(|&next| self.with(rows, next));
            return longer.into_iter().try_for_each(|rows| self.complete(rows, visit));
        }
        // A set that spans the board can be turned over so that its last row ranks no lower than
        // its first. In a square, it can be transposed so that it has no more pairs along than across.
        let is_upright = |it: &&NextRow| it.row == 0 || it.rank() >= rows.first_rank;
        let is_square = self.is_full && width == height;
        for &next in self.last[rows.frontier].iter().take_while(is_upright) {
            let Some(Rows { cells, .. }) = self.with(rows, next) else { continue };
            let pairs = |cells: u64| (cells & cells >> width).count_ones();
            if !is_square || pairs(cells[0]) <= pairs(cells[1]) {
                visit(cells)?;
            }
        }
        Ok(())
    }
}
