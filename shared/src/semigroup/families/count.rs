//! Counts the semigroups of a family by genus, without visiting them.

use super::down_sets::DownSets;
use super::family::{Family, Prefix, Subfamily};
use super::orders::for_each_order;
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
    // Most prefixes are impossible, and a short shard may have no other.
    let mut prefixes =
        prefixes.skip_while(|&it| root.with_prefix(family.multiplicity, it).is_none()).peekable();
    if prefixes.peek().is_none() {
        counts.resize(genus as usize + 1, 0);
        return Ok(counts);
    }
    let elements = (root.open >> (family.frobenius / 2 + 1)).size();
    let mut down_sets = DownSets::<C, W>::new(cpu, family.multiplicity, root.spare, elements);
    compiled_for!(cpu, for_each_order(family, root, &mut prefixes, &mut down_sets, budget))?;
    counts.extend(down_sets.by_size());
    Ok(counts)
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
