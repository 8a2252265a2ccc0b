//! Counts the semigroups of a family by genus, without visiting them.
//!
//! Search only the numbers below F/2. Two members above F/2 add up to more than F, so the one
//! condition left is that x + s is a member whenever x and s are. Order the open numbers by
//! x ≤ x + s: the ways to finish are then the down-sets of that order, taken as the further gaps.

use super::down_sets::{DownSets, Order};
use super::family::{Family, Prefix, Subfamily};
use crate::budget::{Budget, Stop};
use crate::cpu::{Cpu, compiled_for, with_best_cpu};
use crate::mask::{Mask, Wide, Word};

impl Family {
    /// Its semigroups of each genus up to `genus`.
    pub fn count(self, genus: u32, budget: &Budget) -> Result<Vec<u128>, Stop> {
        with_best_cpu!(cpu => self.count_on(cpu, &mut [Prefix::NONE].into_iter(), genus, budget))
    }

    /// Those that start with one of `prefixes`, which end by F/2.
    pub(super) fn count_on<C: Cpu>(
        self,
        cpu: C,
        prefixes: &mut dyn Iterator<Item = Prefix>,
        genus: u32,
        budget: &Budget,
    ) -> Result<Vec<u128>, Stop> {
        // An order has as many places as there are numbers from m to F/2.
        let places = self.frobenius.div_ceil(2).saturating_sub(self.multiplicity);
        let count = match (self.frobenius, places) {
            (..64, _) => count_in::<C, u64, u64>,
            (..128, _) => count_in::<C, u128, u64>,
            (..192, ..64) => count_in::<C, Wide<3>, u64>,
            (_, ..64) => count_in::<C, Wide<4>, u64>,
            _ => count_in::<C, Wide<4>, u128>,
        };
        count(cpu, self, prefixes, genus, budget)
    }
}

fn count_in<C: Cpu, M: Mask, W: Word>(
    cpu: C,
    family: Family,
    prefixes: &mut dyn Iterator<Item = Prefix>,
    genus: u32,
    budget: &Budget,
) -> Result<Vec<u128>, Stop> {
    let mut counts = vec![0; family.least_genus().min(genus + 1) as usize];
    let Some(root) = Subfamily::<M>::new(family, genus) else { return Ok(counts) };
    let mut down_sets = DownSets::<W>::new(family.multiplicity, root.spare, root.open.size());
    // Each subfamily goes with its generators above m, less m.
    let mut stack: Vec<(Subfamily<M>, W)> = Vec::new();
    let (multiplicity, half) = (family.multiplicity, family.frobenius / 2 + 1);
    let small = M::below(half);
    compiled_for!(cpu, {
        let mut searched = 0u64;
        for prefix in prefixes {
            let Some(subfamily) = root.with_prefix(multiplicity, prefix) else { continue };
            let chosen = u64::from(!prefix.gaps) & u64::below(prefix.length);
            stack.push((subfamily, (chosen << 1).resized()));
            while let Some((mut subfamily, generators)) = stack.pop() {
                down_sets.add(cpu, order(&subfamily, multiplicity, generators), budget)?;
                for number in (subfamily.open & small).elements() {
                    if let Some(child) = subfamily.with_member(number) {
                        stack.push((child, generators | W::single(number - multiplicity)));
                    }
                    subfamily.open = subfamily.open.without_least();
                }
                searched += 1;
                if searched.is_multiple_of(4096) {
                    budget.advance(4096)?;
                }
            }
        }
        budget.advance(searched % 4096 + 1)
    })?;
    counts.extend(down_sets.by_size(cpu, budget)?);
    Ok(counts)
}

/// The order on the open numbers above F/2, if those below are all gaps.
#[inline(always)]
fn order<M: Mask, W: Word>(subfamily: &Subfamily<M>, multiplicity: u32, generators: W) -> Order<W> {
    let (half, frobenius) = (subfamily.frobenius / 2 + 1, subfamily.frobenius);
    let open = subfamily.open >> half;
    let (low, high): (W, W) = (open.resized(), (open >> multiplicity.min(half)).resized());
    // A number between two open ones is open, so the generators give every step of the order.
    let mut raised = low;
    for generator in generators.elements() {
        raised = raised | low << generator;
    }
    raised = raised & high;
    let minimal = low & !raised.unbounded_shl(multiplicity);
    let lift = (frobenius + 1).saturating_sub(multiplicity);
    let mirror = match lift.checked_sub(W::BITS) {
        Some(excess) => (subfamily.mirror >> excess).resized(),
        None => subfamily.mirror.resized::<W>().unbounded_shl(W::BITS - lift),
    };
    Order { minimal, raised, mirror, loose: open.size() - minimal.size() - raised.size() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::Portable;

    /// For 2m < F < 3m, raising m by 1 and F by 2 adds a gap below m and a free number below 2m.
    /// That carries counts which a tree walk has checked to multiplicities that it cannot reach.
    #[test]
    fn large_multiplicities_follow_from_small_ones() {
        let budget = Budget::unlimited();
        for excess in [1, 6, 15] {
            let mut expected =
                Family { multiplicity: 16, frobenius: 32 + excess }.count(100, &budget).unwrap();
            for multiplicity in 17..100 - excess / 2 {
                let before =
                    |genus: usize, less| genus.checked_sub(less).map_or(0, |it| expected[it]);
                expected = (0..=100).map(|genus| before(genus, 1) + before(genus, 2)).collect();
                let family = Family { multiplicity, frobenius: 2 * multiplicity + excess };
                let portable =
                    family.count_on(Portable, &mut [Prefix::NONE].into_iter(), 100, &budget);
                assert_eq!(portable.unwrap(), expected);
                assert_eq!(family.count(100, &budget).unwrap(), expected);
            }
        }
    }
}
