//! Counts the down-sets of many small orders, by size.
//!
//! Call an element *raised* if it is not minimal. A down-set is fixed by its raised elements, and
//! by which of the minimal ones that lie under none of those it holds. Only the first choice is
//! searched, from the largest element down, and it is soon over: each raised element brings all
//! below it, and the size is limited. The second choice is free, and gives binomial coefficients.
//!
//! Most searches take a few steps, so many are kept in one list, and go forward together with no
//! branch to mispredict.

use super::searches::{ROUND, ROW, Searches};
use crate::budget::{Budget, Stop};
use crate::cpu::{Cpu, compiled_for};
use crate::mask::Word;

/// An order on some numbers from h on, in which x ≤ x + s for the members s of a semigroup.
pub(super) struct Order<W> {
    /// Minimal elements, less h. It has all that lie under a raised one.
    pub minimal: W,
    /// The other minimal elements, which did not fit.
    pub loose: u32,
    /// Raised elements, less h + m.
    pub raised: W,
    /// The members from m on, downwards from the top bit.
    pub mirror: W,
}

pub(super) struct DownSets<W> {
    searches: Searches<W>,
    max_size: usize,
    max_elements: usize,
}

impl<W: Word> DownSets<W> {
    pub fn new(multiplicity: u32, max_size: u32, max_elements: u32) -> Self {
        let tally = vec![0; (max_size as usize + 2) * ROW as usize];
        let searches = Searches { multiplicity, tally, ..Searches::default() };
        Self {
            searches,
            max_size: max_size as usize,
            max_elements: (max_elements as usize).min(ROW as usize - 1),
        }
    }

    #[inline(always)]
    pub fn add(&mut self, cpu: impl Cpu, order: Order<W>, budget: &Budget) -> Result<(), Stop> {
        let searches = &mut self.searches;
        let place = ROW * self.max_size as i64 + i64::from(order.loose);
        searches.tally[(ROW + place + i64::from(order.minimal.size())) as usize] += 1;
        // A raised element comes with at least one other.
        if self.max_size >= 2 {
            searches.make_room(1);
            let at = searches.count;
            (searches.minimal[at], searches.raised[at]) = (order.minimal, order.raised);
            (searches.mirror[at], searches.place[at]) = (order.mirror, place);
            searches.count += usize::from(order.raised != W::EMPTY);
        }
        if searches.count >= ROUND { self.search(cpu, ROUND - 1, budget) } else { Ok(()) }
    }

    /// Goes on until no more than `left` searches are unfinished.
    #[inline(never)]
    fn search<C: Cpu>(&mut self, cpu: C, left: usize, budget: &Budget) -> Result<(), Stop> {
        let searches = &mut self.searches;
        while searches.count > left {
            let taken = searches.count.min(ROUND);
            searches.make_room(3 * ROUND + 8);
            budget.advance(taken as u64)?;
            #[cfg(target_arch = "x86_64")]
            if !C::IS_PORTABLE
                && let Some(narrow) = (searches as &mut dyn std::any::Any).downcast_mut()
                && super::avx512::try_step(narrow, taken)
            {
                continue;
            }
            compiled_for!(cpu, searches.step(taken));
        }
        Ok(())
    }

    /// How many down-sets the orders have in all, of each size from 0 to the limit.
    pub fn by_size(mut self, cpu: impl Cpu, budget: &Budget) -> Result<Vec<u128>, Stop> {
        self.search(cpu, 0, budget)?;
        // Each entry of the tally stands for x^taken (1 + x)^free. This is Horner's rule in 1 + x.
        let mut counts = vec![0u128; self.max_size + 1];
        for free in (0..=self.max_elements).rev() {
            for size in (1..counts.len()).rev() {
                counts[size] += counts[size - 1];
            }
            for (count, row) in counts.iter_mut().zip(self.searches.tally.rchunks(ROW as usize)) {
                *count += u128::from(row[free]);
            }
        }
        Ok(counts)
    }
}
