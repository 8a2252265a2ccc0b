//! Finds the P-positions of a genus: those with no move to a P-position of a smaller one.
//!
//! Most moves close a single gap, and those are settled backwards, by [`Marks`]. The positions
//! that are left go through the other moves together, and each drops out at its first win. So the
//! loops have few branches to mispredict, and many look-ups wait for memory at once.

use super::database::Database;
use super::marks::Marks;
use super::page::{FilterTest, Header, write_page};
use crate::budget::{Budget, Stop};
use crate::cpu::{Cpu, compiled_for, with_best_cpu};
use crate::mask::Mask;
use crate::semigroup::families::{Family, Prefix, for_each_semigroup};
use crate::sylver::position::Lifted;

/// Positions that are solved together.
const BATCH: usize = 2048;

/// The pages of `genus`, from a database of all smaller genera. Pages with no position are left out.
pub fn solve_pages(
    genus: u32,
    pages: &mut dyn Iterator<Item = (Family, Prefix)>,
    database: &Database,
    budget: &Budget,
) -> Result<Vec<u8>, Stop> {
    with_best_cpu!(cpu => solve_pages_on(cpu, genus, pages, database, budget))
}

fn solve_pages_on<C: Cpu>(
    cpu: C,
    genus: u32,
    pages: impl Iterator<Item = (Family, Prefix)>,
    database: &Database,
    budget: &Budget,
) -> Result<Vec<u8>, Stop> {
    let mut solver = PageSolver {
        cpu,
        database,
        budget,
        marks: Marks::new(budget)?,
        narrow: Batch::new(),
        wide: Batch::new(),
        keys: Vec::new(),
    };
    let (mut bytes, mut memory) = (Vec::new(), budget.reserve(0)?);
    for (family, prefix) in pages {
        let positions = match family.frobenius + 1 - family.multiplicity {
            0..=64 => solver.solve_narrow(genus, family, prefix)?,
            _ => solver.solve_wide(genus, family, prefix)?,
        };
        // Vectors double as they grow, and writing a page copies its keys.
        memory.resize(2 * (bytes.len() + 16 * solver.keys.len()) as u64)?;
        if positions > 0 {
            let positions = u32::try_from(positions).expect("a page is a tiny part of its family");
            write_page(Header { family, prefix, positions }, &solver.keys, &mut bytes);
        }
        solver.keys.clear();
    }
    Ok(bytes)
}

struct PageSolver<'a, C> {
    cpu: C,
    database: &'a Database<'a>,
    budget: &'a Budget,
    marks: Marks,
    narrow: Batch<'a, u64>,
    wide: Batch<'a, u128>,
    /// The P-positions of the page so far.
    keys: Vec<u64>,
}

impl<C: Cpu> PageSolver<'_, C> {
    /// Finds the keys of a page in which F - m is below 64, and counts its positions.
    fn solve_narrow(&mut self, genus: u32, family: Family, prefix: Prefix) -> Result<u64, Stop> {
        let (cpu, mut positions) = (self.cpu, 0);
        self.marks.mark(cpu, self.database, genus, family, prefix)?;
        compiled_for!(cpu, {
            let mut count = 0;
            for_each_semigroup(
                cpu,
                (family, prefix),
                genus,
                #[inline(always)]
                |upper: u64| {
                    positions += 1;
                    self.narrow.uppers[count % BATCH] = upper;
                    count += usize::from(!self.marks.has(cpu, upper));
                    if count == BATCH {
                        self.finish_narrow(std::mem::take(&mut count), family, prefix)?;
                    }
                    Ok(())
                },
            )?;
            self.finish_narrow(count, family, prefix)
        })?;
        Ok(positions)
    }

    /// Tries the moves that the marks leave open on the first `count` of the narrow batch.
    #[inline(never)]
    fn finish_narrow(&mut self, count: usize, family: Family, prefix: Prefix) -> Result<(), Stop> {
        let Self { cpu, database, narrow, wide, .. } = self;
        let Family { multiplicity, frobenius } = family;
        narrow.count = count;
        // The result of a move to n fits one word if F - n does.
        let first_narrow = frobenius.saturating_sub(63).max(2);
        if frobenius > multiplicity {
            narrow.try_move(*cpu, database, family, frobenius, 1);
        }
        for number in (first_narrow..multiplicity).rev() {
            narrow.try_move(*cpu, database, family, number, 1);
        }
        for number in multiplicity + 1..frobenius {
            if number <= multiplicity + prefix.length {
                if prefix.gaps >> (number - multiplicity - 1) & 1 == 1 {
                    narrow.try_move(*cpu, database, family, number, 1);
                }
            } else if number + multiplicity <= frobenius {
                narrow.try_move(*cpu, database, family, number, 2);
            }
        }
        for (wide, &narrow) in wide.uppers.iter_mut().zip(&narrow.uppers[..narrow.count]) {
            *wide = narrow.into();
        }
        let count = narrow.count;
        self.finish_wide(count, family, prefix, 2..first_narrow)
    }

    /// The same for the few families that need two words. They get no marks.
    fn solve_wide(&mut self, genus: u32, family: Family, prefix: Prefix) -> Result<u64, Stop> {
        let (cpu, mut positions, moves) = (self.cpu, 0, 2..family.frobenius + 1);
        compiled_for!(cpu, {
            for_each_semigroup(
                cpu,
                (family, prefix),
                genus,
                #[inline(always)]
                |upper: u128| {
                    self.wide.uppers[positions % BATCH] = upper;
                    positions += 1;
                    if positions % BATCH == 0 {
                        self.finish_wide(BATCH, family, prefix, moves.clone())?;
                    }
                    Ok(())
                },
            )
        })?;
        self.finish_wide(positions % BATCH, family, prefix, moves)?;
        Ok(positions as u64)
    }

    /// Tries the last moves on the first `count` of the wide batch. Those that are left are P.
    #[inline(never)]
    fn finish_wide(
        &mut self,
        count: usize,
        family: Family,
        prefix: Prefix,
        moves: std::ops::Range<u32>,
    ) -> Result<(), Stop> {
        let Self { cpu, database, wide, keys, .. } = self;
        wide.count = count;
        for number in moves.rev().filter(|&number| number != family.multiplicity) {
            wide.try_move(*cpu, database, family, number, 1);
        }
        compiled_for!(cpu, {
            for &upper in &wide.uppers[..wide.count] {
                let position = Lifted { multiplicity: family.multiplicity, upper };
                keys.push(position.code(*cpu) >> prefix.length);
            }
        });
        self.budget.advance(count as u64 + 1)
    }
}

/// Positions of one page that have no winning move so far, as [`Lifted::upper`].
struct Batch<'a, M> {
    count: usize,
    uppers: Box<[M; BATCH]>,
    /// Where one move leads, for those that can make it.
    results: Box<[M; BATCH]>,
    /// The place in `uppers` of each result.
    movers: Box<[u16; BATCH]>,
    /// The places in `results` that are P.
    winners: Box<[u16; BATCH]>,
    tests: Vec<FilterTest<'a>>,
}

impl<'a, M: Mask> Batch<'a, M> {
    fn new() -> Self {
        let (masks, places) = (Box::new([M::EMPTY; BATCH]), Box::new([0; BATCH]));
        Self {
            count: 0,
            uppers: masks.clone(),
            results: masks,
            movers: places.clone(),
            winners: places,
            tests: vec![FilterTest::BLANK; BATCH],
        }
    }

    /// Drops the positions in which `number` wins. Above m, only if it closes `least_closed` gaps.
    #[inline(never)]
    fn try_move(
        &mut self,
        cpu: impl Cpu,
        database: &'a Database,
        family: Family,
        number: u32,
        least_closed: u32,
    ) {
        if self.count == 0 {
            return;
        }
        let moved = compiled_for!(cpu, self.play(family, number, least_closed));
        let part = database.of_multiplicity(family.multiplicity.min(number));
        let (results, winners) = (&self.results[..moved], &mut *self.winners);
        let tests = &mut self.tests[..moved];
        // Three loops, each compiled by itself, since together they would run out of registers.
        compiled_for!(cpu, {
            // A copy of its own, which the stores below cannot be taken to change.
            let part = { part };
            for (test, &result) in tests.iter_mut().zip(results) {
                *test = part.filter_test(cpu, result);
            }
        });
        let doubted = compiled_for!(cpu, {
            let mut doubted = 0;
            for (place, test) in tests.iter().enumerate() {
                // Always written and sometimes counted, which is cheaper than a branch.
                winners[doubted % BATCH] = place as u16;
                doubted += usize::from(test.passes());
            }
            doubted
        });
        let won = compiled_for!(cpu, {
            let (part, mut won) = (part, 0);
            for &place in &winners[..doubted] {
                part.prefetch(cpu, results[usize::from(place)]);
            }
            for doubt in 0..doubted.min(BATCH) {
                let place = winners[doubt];
                winners[won % BATCH] = place;
                won += usize::from(part.is_p(cpu, results[usize::from(place)]));
            }
            won
        });
        // From the back, so that the position that fills a hole is never a winner itself.
        for &place in self.winners[..won].iter().rev() {
            self.count -= 1;
            let mover = self.movers[usize::from(place)];
            self.uppers[usize::from(mover)] = self.uppers[self.count];
        }
    }

    /// Fills `results` and `movers`, and says how far.
    #[inline(always)]
    fn play(&mut self, family: Family, number: u32, least_closed: u32) -> usize {
        let (uppers, results) = (&self.uppers[..self.count], &mut self.results[..self.count]);
        Lifted::play_all(family, uppers, number, results);
        if number < family.multiplicity || number == family.frobenius {
            self.movers
                .iter_mut()
                .zip(0..self.count as u16)
                .for_each(|(mover, place)| *mover = place);
            return self.count;
        }
        let mut moved = 0;
        for (place, &upper) in uppers.iter().enumerate() {
            let result = self.results[place];
            self.results[moved % BATCH] = result;
            self.movers[moved % BATCH] = place as u16;
            moved += usize::from((upper & !result).size() >= least_closed);
        }
        moved
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::Portable;
    use crate::sylver::genera::Index;
    use crate::sylver::position::Position;
    use crate::testing::{Game, Plain};

    /// No move raises the multiplicity, so those up to a bound make a census of their own.
    fn check(cpu: impl Cpu, last: u32, max_multiplicity: u32) {
        let (budget, mut game) = (Budget::unlimited(), Game::default());
        let mut genera: Vec<Vec<u8>> = Vec::new();
        for (genus, level) in (1..).zip(&Plain::tree(last, max_multiplicity)[1..]) {
            let families = Family::up_to(genus).filter(|it| it.multiplicity <= max_multiplicity);
            // The length of a prefix both rises and falls from one genus to the next.
            let pages = families.flat_map(|family| {
                let room = family.frobenius.saturating_sub(family.multiplicity + 1);
                let length =
                    ((genus + family.frobenius) % 5).min(family.multiplicity - 1).min(room);
                (0..1 << length).map(move |gaps| (family, Prefix { length, gaps }))
            });
            let solved = with_database(&genera, |database| {
                solve_pages_on(cpu, genus, pages, database, &budget)
            });
            genera.push(solved.unwrap());
            with_database(&genera, |database| {
                for plain in level {
                    let position =
                        Position(plain.gaps.iter().map(|gap| 1u128 << gap).sum::<u128>());
                    assert_eq!(database.is_p(cpu, position), game.is_p(plain), "{plain:?}");
                }
            });
        }
    }

    fn with_database<T>(genera: &[Vec<u8>], work: impl FnOnce(&Database) -> T) -> T {
        let genera: Vec<&[u8]> = genera.iter().map(Vec::as_slice).collect();
        work(&Database::new(&Index::new(&genera, &Budget::unlimited()).unwrap(), &genera))
    }

    #[test]
    fn a_plain_search_agrees_on_every_position() {
        check(Portable, 16, u32::MAX);
        with_best_cpu!(cpu => check(cpu, 19, u32::MAX));
    }

    /// F passes 64, and so does F - m.
    #[test]
    fn a_plain_search_agrees_across_the_change_of_mask_width() {
        check(Portable, 56, 5);
        with_best_cpu!(cpu => check(cpu, 38, 7));
    }
}
