//! Exact values of packed sets, and a table of those that have only a few lines.

use super::walls::{INFINITE, PLACES, Score, Walls};
use crate::budget::{Budget, Reservation};
use crate::grid::Board;
use crate::memory::{Map, Metered};
use crate::partizan::domineering::Solver;
use crate::partizan::measures::Thermographs;
use crate::partizan::{Error, Thermograph, Value};

/// Solves sets whose lines are rows, so that their owner is Right.
pub struct Exact {
    pub solver: Solver,
    thermographs: Thermographs,
}

impl Exact {
    pub fn new(budget: &Budget) -> Result<Self, Error> {
        Ok(Self { solver: Solver::new(budget)?, thermographs: Thermographs::new(budget)? })
    }

    fn value(&mut self, cells: u64, width: u32) -> Result<Value, Error> {
        let rows = (u64::BITS - cells.leading_zeros()).div_ceil(width).max(1);
        if rows > 8 || width > 8 {
            return self.solver.value(&Board::new(rows as usize, width as usize, cells.into()));
        }
        let row = |row| (cells >> (row * width) & !(u64::MAX << width)) << (8 * row);
        self.solver.small_position((0..rows).map(row).sum())
    }

    pub fn thermograph(&mut self, cells: u64, width: u32) -> Result<&Thermograph, Error> {
        let value = self.value(cells, width)?;
        self.thermographs.of(self.solver.values(), value)
    }
}

/// The sets after each move of the owner, in lines of this width. `ends` are their last cells.
#[inline]
pub fn own_moves(cells: u64, ends: u64) -> impl Iterator<Item = u64> {
    moves(cells, cells & cells >> 1 & !ends, 1)
}

#[inline]
pub fn opposing_moves(cells: u64, width: u32) -> impl Iterator<Item = u64> {
    moves(cells, cells & cells >> width, width)
}

#[inline]
fn moves(cells: u64, mut starts: u64, step: u32) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let start = starts & starts.wrapping_neg();
        starts ^= start;
        (start != 0).then_some(cells ^ start ^ start << step)
    })
}

/// Marks what nobody has asked for yet.
const UNSOLVED: Score = Score::MAX;

/// Every set of a few whole lines, by its bits. Each is solved when it is first asked for.
pub struct Bands {
    pub width: u32,
    /// The last cell of every line.
    pub ends: u64,
    /// The mean, and the most that a move of the owner adds to it. Most sets need no more.
    means: Metered<[Score; 2]>,
    /// A place in `walls`, once the mean is known.
    places: Metered<u32>,
    /// The walls and the temperature of each distinct value.
    walls: Metered<(Walls, Score)>,
    place_of: Map<Value, u32>,
    reserved: Reservation,
}

impl Bands {
    pub fn new(width: u32, lines: u32, budget: &Budget) -> Result<Self, Error> {
        Ok(Self {
            width,
            ends: (width - 1..u64::BITS).step_by(width as usize).map(|bit| 1 << bit).sum(),
            means: Metered::filled([UNSOLVED; 2], 1 << (width * lines), budget)?,
            places: Metered::filled(u32::MAX, 1 << (width * lines), budget)?,
            walls: Metered::new(budget)?,
            place_of: Map::default(),
            reserved: budget.reserve(0)?,
        })
    }

    #[inline]
    pub fn mean(&mut self, cells: u64, exact: &mut Exact) -> Result<Score, Error> {
        if self.means[cells as usize][0] == UNSOLVED {
            self.solve(cells, exact)?;
        }
        Ok(self.means[cells as usize][0])
    }

    #[inline]
    pub fn mean_and_gain(&mut self, cells: u64, exact: &mut Exact) -> Result<[Score; 2], Error> {
        if self.means[cells as usize][1] == UNSOLVED {
            self.find_gain(cells, exact)?;
        }
        Ok(self.means[cells as usize])
    }

    /// The walls and the temperature.
    #[inline]
    pub fn walls(&mut self, cells: u64, exact: &mut Exact) -> Result<&(Walls, Score), Error> {
        if self.places[cells as usize] == u32::MAX {
            self.solve(cells, exact)?;
        }
        Ok(&self.walls[self.places[cells as usize] as usize])
    }

    #[cold]
    fn solve(&mut self, cells: u64, exact: &mut Exact) -> Result<(), Error> {
        let value = exact.value(cells, self.width)?;
        let place = self.place_of.get(&value).copied().unwrap_or(self.walls.len() as u32);
        if place as usize == self.walls.len() {
            let thermograph = exact.thermographs.of(exact.solver.values(), value)?;
            let temperature = thermograph.temperature().ceiling(PLACES) as Score;
            self.walls.push((Walls::of(thermograph), temperature))?;
            self.reserved.insert(&mut self.place_of, value, place)?;
        }
        self.places[cells as usize] = place;
        self.means[cells as usize][0] = self.walls[place as usize].0.mean;
        Ok(())
    }

    #[cold]
    fn find_gain(&mut self, cells: u64, exact: &mut Exact) -> Result<(), Error> {
        let (mean, mut gain) = (self.mean(cells, exact)?, -INFINITE);
        for option in own_moves(cells, self.ends) {
            gain = gain.max(self.mean(option, exact)? - mean);
        }
        self.means[cells as usize][1] = gain;
        Ok(())
    }
}
