//! Proofs that a position is colder than some temperature T > 0, without its value.
//!
//! If G is as hot as T, its scaffolds have not crossed at T. So Left has an option whose mean is at
//! least 2T above that of one of Right's. It is enough, then, to bound each player's best option.
//!
//! Cutting a board between two rows takes moves only from Left, whose dominoes would cross the cut.
//! So Right does at least as well on the *bands* that the cuts leave, whose values are in a table.
//! Cuts between columns serve Left likewise. Where that is not enough, a short search bounds an
//! option by the bounds of its own options.

use smallvec::SmallVec;

use super::bands::{Bands, Exact, opposing_moves, own_moves};
use super::sets::Packed;
use super::walls::{self, INFINITE, Scaffolds, Score, Walls};
use crate::budget::Budget;
use crate::partizan::Error;

/// The search follows only this many of the opponent's moves.
const OPPOSING_MOVES: usize = 2;
/// For each player. More would cost more time than they save.
const MAX_CUTS: usize = 4;

/// The number of cells in each band.
type Cut = Vec<u32>;

/// Bounds for the two players. Each owns one way of packing a set.
pub struct Bounds {
    /// One table if the board is square.
    bands: Vec<Bands>,
    cuts: [Vec<Cut>; 2],
}

/// One player's bounds.
struct Owner<'a> {
    bands: &'a mut Bands,
    cuts: &'a [Cut],
    exact: &'a mut Exact,
}

/// An option, with a bound on its mean.
#[derive(Clone, Copy)]
struct Bounded {
    cells: u64,
    mean: Score,
    /// How deep it was searched. `None` if the mean is exact.
    depth: Option<u32>,
}

/// The ways to cut some lines into bands of at most `most`, in which no two bands could be one.
fn cuts(lines: u32, most: u32, before: u32) -> Vec<Cut> {
    if lines == 0 {
        return vec![Cut::new()];
    }
    let firsts = most + 1 - before..=most.min(lines);
    let starting_with = |first| {
        let rests = cuts(lines - first, most, first).into_iter();
        rests.map(move |rest| [first].into_iter().chain(rest).collect())
    };
    firsts.flat_map(starting_with).collect()
}

/// The cells of each band.
#[inline]
fn cut_up(cells: u64, cut: &[u32]) -> impl Iterator<Item = u64> {
    cut.iter().scan(cells, |rest, &size| {
        let band = *rest & !(u64::MAX << size);
        *rest >>= size;
        Some(band)
    })
}

impl Bounds {
    /// `None` where solving is quicker: on a small board, and on one so narrow or so long that a cut
    /// would take most of a player's moves.
    pub fn new(widths @ [width, height]: [u32; 2], budget: &Budget) -> Result<Option<Self>, Error> {
        // Each thread fills its own table, which must stay a small part of its work.
        let most_cells = if width * height <= 30 { 20 } else { 24 };
        let lines = [height, width];
        let most = [0, 1].map(|owner| (most_cells / widths[owner]).min(lines[owner] - 1));
        if width * height <= 20 || width < 4 || most.iter().any(|&most| most < 2) {
            return Ok(None);
        }
        let tables = if width == height { 0..1 } else { 0..2 };
        let bands = tables.map(|owner| Bands::new(widths[owner], most[owner], budget));
        let cuts = [0, 1].map(|owner| {
            // A band with an odd number of lines wastes one of them for the opponent.
            let mut cuts = cuts(lines[owner], most[owner], most[owner]);
            let loss =
                |cut: &Cut| cut.len() + cut.iter().filter(|&lines| lines % 2 == 1).count() / 2;
            cuts.sort_by_key(loss);
            let least = loss(&cuts[0]);
            cuts.retain(|cut| loss(cut) <= least + 1);
            cuts.truncate(MAX_CUTS);
            cuts.iter_mut().flatten().for_each(|size| *size *= widths[owner]);
            cuts
        });
        Ok(Some(Self { bands: bands.collect::<Result<_, _>>()?, cuts }))
    }

    #[inline]
    fn owner<'a>(&'a mut self, owner: usize, exact: &'a mut Exact) -> Owner<'a> {
        let table = owner.min(self.bands.len() - 1);
        Owner { bands: &mut self.bands[table], cuts: &self.cuts[owner], exact }
    }

    /// Whether the two best options surely lie less than `spread` apart. That is 2T.
    #[inline]
    pub fn is_colder(
        &mut self,
        cells: Packed,
        spread: Score,
        exact: &mut Exact,
    ) -> Result<bool, Error> {
        let one = self.owner(0, exact).best_option(cells[0])?;
        let other = self.owner(1, exact).best_option(cells[1])?;
        Ok(one + other < spread || self.is_colder_by_search(cells, spread, exact)?)
    }

    /// Works on the option with the highest bound, for whichever player has searched it less.
    #[inline(never)]
    fn is_colder_by_search(
        &mut self,
        cells: Packed,
        spread: Score,
        exact: &mut Exact,
    ) -> Result<bool, Error> {
        let mut options =
            [self.owner(0, exact).options(cells[0])?, self.owner(1, exact).options(cells[1])?];
        loop {
            let [Some(one), Some(other)] =
                options.each_mut().map(|it| it.iter_mut().max_by_key(|it| it.mean))
            else {
                return Ok(true);
            };
            if one.mean + other.mean < spread {
                return Ok(true);
            }
            let open = [(0, one), (1, other)].into_iter().filter(|it| it.1.depth.is_some());
            let Some((owner, option)) = open.min_by_key(|it| it.1.depth) else { return Ok(false) };
            self.owner(owner, exact).deepen(option)?;
        }
    }
}

impl Owner<'_> {
    /// A bound on the means of all options at once. No move of the owner crosses a cut.
    #[inline]
    fn best_option(&mut self, cells: u64) -> Result<Score, Error> {
        let mut least = INFINITE;
        for cut in self.cuts {
            let (mut sum, mut most) = (0, -INFINITE);
            for band in cut_up(cells, cut) {
                let [mean, gain] = self.bands.mean_and_gain(band, self.exact)?;
                (sum, most) = (sum + mean, most.max(gain));
            }
            least = least.min(sum + most);
        }
        Ok(least)
    }

    fn options(&mut self, cells: u64) -> Result<SmallVec<[Bounded; 24]>, Error> {
        let mut options = SmallVec::new();
        for cells in own_moves(cells, self.bands.ends) {
            let mut mean = INFINITE;
            for cut in self.cuts {
                let mut sum = 0;
                for band in cut_up(cells, cut) {
                    sum += self.bands.mean(band, self.exact)?;
                }
                mean = mean.min(sum);
            }
            options.push(Bounded { cells, mean, depth: Some(0) });
        }
        Ok(options)
    }

    /// Searches one move deeper, or solves the option once that is likely to be quicker. A level of
    /// search multiplies its cost about as much as three more moves do that of solving.
    fn deepen(&mut self, option: &mut Bounded) -> Result<(), Error> {
        let (cells, width) = (option.cells, self.bands.width);
        let moves = own_moves(cells, self.bands.ends).chain(opposing_moves(cells, width)).count();
        option.depth = option.depth.map(|it| it + 1).filter(|depth| 3 * depth + 9 <= moves as u32);
        option.mean = match option.depth {
            Some(depth) => {
                let mut walls = self.by_cuts(cells)?;
                self.search(cells, depth, &mut walls)?;
                walls.mean.min(option.mean)
            }
            None => walls::mean(self.exact.thermograph(cells, width)?),
        };
        Ok(())
    }

    /// Inlined, so that a caller that reads only one wall computes only that.
    #[inline(always)]
    fn by_cuts(&mut self, cells: u64) -> Result<Walls, Error> {
        let mut bound = Walls::UNKNOWN;
        for cut in self.cuts {
            let (mut sum, mut hottest) = (Walls::ZERO, 0);
            for band in cut_up(cells, cut) {
                let (walls, temperature) = self.bands.walls(band, self.exact)?;
                (sum, hottest) = (sum.plus(walls), hottest.max(*temperature));
            }
            bound.tighten(&sum, hottest);
        }
        Ok(bound)
    }

    fn ranked(
        &mut self,
        options: impl Iterator<Item = u64>,
        rank: impl Fn(&Walls) -> Score,
    ) -> Result<Vec<(u64, Walls)>, Error> {
        let mut bounded = Vec::with_capacity(12);
        for option in options {
            bounded.push((option, self.by_cuts(option)?));
        }
        bounded.sort_unstable_by_key(|(_, walls)| rank(walls));
        Ok(bounded)
    }

    /// Tightens a position's walls by those of its options, to a depth of at least 1.
    fn search(&mut self, cells: u64, depth: u32, walls: &mut Walls) -> Result<(), Error> {
        self.exact.solver.values().step()?;
        let mut scaffolds = Scaffolds::NO_MOVES;
        let (own, opposing) =
            (own_moves(cells, self.bands.ends), opposing_moves(cells, self.bands.width));
        if depth == 1 {
            for option in own {
                scaffolds.add_own(&self.by_cuts(option)?);
            }
            for option in opposing {
                scaffolds.add_opposing(&self.by_cuts(option)?);
            }
        } else {
            for (option, mut walls) in self.ranked(own, |walls| -walls.mean)? {
                if scaffolds.is_raised_by(&walls) {
                    self.search(option, depth - 1, &mut walls)?;
                    scaffolds.add_own(&walls);
                }
            }
            for (rank, (option, mut walls)) in
                self.ranked(opposing, Walls::danger)?.into_iter().enumerate()
            {
                if rank < OPPOSING_MOVES {
                    self.search(option, depth - 1, &mut walls)?;
                }
                scaffolds.add_opposing(&walls);
            }
        }
        scaffolds.tighten(walls);
        Ok(())
    }
}
#[cfg(test)]
mod tests {
    use super::super::sets::ConnectedSets;
    use super::super::shape::Shape;
    use super::super::walls::PLACES;
    use super::*;

    #[test]
    fn no_set_is_proved_colder_than_it_is_and_most_are_proved_colder_than_two() {
        let (budget, mut random) = (Budget::unlimited(), fastrand::Rng::with_seed(0));
        let mut exact = Exact::new(&budget).unwrap();
        for board in ["5x6", "7x4", "6x6"] {
            let sets = ConnectedSets::new(&board.parse().unwrap()).unwrap();
            let mut bounds = Bounds::new(sets.widths, &budget).unwrap().unwrap();
            let (mut shape, mut proved) = (Shape::of(1, 1), 0);
            for _ in 0..500 {
                let placed = shape.neighbours().filter(|it| it.may_fit(&sets));
                let placed = placed.filter_map(|it| Some((it.place(&sets)?, it)));
                let small = Vec::from_iter(placed.filter(|it| it.0[0].count_ones() <= 20));
                let cells;
                (cells, shape) = random.choice(small).unwrap();
                let temperature =
                    exact.thermograph(cells[0], sets.widths[0]).unwrap().temperature();
                let mut is_colder = |spread| bounds.is_colder(cells, spread, &mut exact).unwrap();
                let spread = temperature.floor(PLACES + 1) as Score;
                assert!(spread <= 0 || !is_colder(spread), "{}", shape.name(false));
                proved += usize::from(is_colder(4 << PLACES));
            }
            assert!(proved > 490, "{board}: {proved}");
        }
    }
}
