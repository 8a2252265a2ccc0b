//! The sets of cells that dominoes can cover, each once, with no table of those already seen.
//!
//! Cells are decided in reading order. A *profile* says, for each column, whether a domino already
//! reaches into its next cell. One choice of covered cells may be tiled in many ways, so the state
//! is the set of all profiles that those ways lead to: a bit for each of at most 64.

use foldhash::HashMap;

/// For each column, the profiles in which it is reached. There is no seventh column.
const REACHED: [u64; 6] = [
    0xaaaa_aaaa_aaaa_aaaa,
    0xcccc_cccc_cccc_cccc,
    0xf0f0_f0f0_f0f0_f0f0,
    0xff00_ff00_ff00_ff00,
    0xffff_0000_ffff_0000,
    0xffff_ffff_0000_0000,
];
/// The set that holds only the profile in which nothing is reached.
const CLEAR: u64 = 1;

/// What is allowed at one cell.
#[derive(Clone, Copy)]
pub struct Cell {
    pub may_be_covered: bool,
    /// If it may stay uncovered, the bit that then stands for it in the result.
    pub uncovered: Option<u64>,
}

#[derive(Clone, Copy)]
struct Transition {
    cell: Cell,
    reached: u64,
    /// The profiles in which a horizontal domino may start here.
    open_across: u64,
    /// Adding this to a profile marks the column as reached.
    bit: u32,
    /// The profiles after this cell from which the rest can be completed.
    viable: u64,
}

impl Transition {
    #[inline(always)]
    fn uncovered(&self, profiles: u64) -> u64 {
        if self.cell.uncovered.is_some() { profiles & !self.reached & self.viable } else { 0 }
    }

    /// The cell ends a domino, or starts a vertical one, or starts a horizontal one.
    #[inline(always)]
    fn covered(&self, profiles: u64) -> u64 {
        let after = (profiles & self.reached) >> self.bit
            | (profiles & !self.reached) << self.bit
            | (profiles & self.open_across).unbounded_shl(2 * self.bit);
        if self.cell.may_be_covered { after & self.viable } else { 0 }
    }

    /// The profiles before this cell that lead to a viable one.
    fn viable_before(&self) -> u64 {
        let Self { cell, reached, open_across, bit, viable } = *self;
        let covered = (viable & !reached) << bit
            | (viable & reached) >> bit
            | viable.unbounded_shr(2 * bit) & open_across;
        let uncovered = if cell.uncovered.is_some() { viable & !reached } else { 0 };
        uncovered | if cell.may_be_covered { covered } else { 0 }
    }
}

/// The ways to cover some cells of a grid, of at most six columns, with dominoes.
pub struct Occupancies(Vec<Transition>);

impl Occupancies {
    /// `None` if there are none.
    pub fn new(cells: impl Iterator<Item = Cell>, columns: usize) -> Option<Self> {
        let step = |(cell, column): (Cell, usize)| {
            let next = if column + 1 < columns { REACHED[column + 1] } else { !0 };
            let reached = REACHED[column];
            Transition {
                cell,
                reached,
                open_across: !(reached | next),
                bit: 1 << column,
                viable: 0,
            }
        };
        let mut steps: Vec<Transition> = cells.zip((0..columns).cycle()).map(step).collect();
        let mut viable = CLEAR;
        for step in steps.iter_mut().rev() {
            step.viable = viable;
            viable = step.viable_before();
        }
        (viable & CLEAR != 0).then_some(Self(steps))
    }

    pub fn count(&self) -> u64 {
        let mut counts = HashMap::from_iter([(CLEAR, 1)]);
        for step in &self.0 {
            for (profiles, count) in std::mem::take(&mut counts) {
                for next in [step.uncovered(profiles), step.covered(profiles)] {
                    if next != 0 {
                        *counts.entry(next).or_default() += count;
                    }
                }
            }
        }
        counts.into_values().sum()
    }

    /// Calls `visit` with the uncovered cells of each. Only viable states are entered.
    pub fn for_each(&self, visit: &mut impl FnMut(u64)) {
        descend(&self.0, CLEAR, 0, visit);
    }
}

fn descend(
    mut steps: &[Transition],
    mut profiles: u64,
    mut free: u64,
    visit: &mut impl FnMut(u64),
) {
    while let Some(step) = steps.split_off_first() {
        let (uncovered, covered) = (step.uncovered(profiles), step.covered(profiles));
        let with_cell = free | step.cell.uncovered.unwrap_or(0);
        if uncovered != 0 && covered != 0 {
            descend(steps, uncovered, with_cell, visit);
        }
        (profiles, free) = if covered != 0 { (covered, free) } else { (uncovered, with_cell) };
    }
    visit(free);
}
