//! Counts of all semigroups up to a genus, whole or in parts of about equal work.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::family::Family;
use crate::budget::{Budget, Stop};
use crate::cpu::{Cpu, with_best_cpu};

/// Into how many parts a count is cut. It grows a little more slowly than the work does.
pub fn parts(genus: u32) -> u64 {
    1 << (genus.saturating_sub(30) / 3)
}

/// Numbers of semigroups. The layout is that of stored results.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// By genus g, and then by multiplicity less 1, up to g.
    pub by_multiplicity: Vec<Vec<u128>>,
    /// By genus g, and then by Frobenius number plus 1, up to 2g.
    pub by_frobenius: Vec<Vec<u128>>,
}

impl Counts {
    pub fn zero(genus: u32) -> Self {
        let rows = |slope| (0..=genus as usize).map(|row| vec![0; slope * row + 1]).collect();
        Self { by_multiplicity: rows(1), by_frobenius: rows(2) }
    }

    pub fn of_parts(genus: u32, chosen: Range<u64>, budget: &Budget) -> Result<Self, Stop> {
        with_best_cpu!(cpu => Self::on(cpu, genus, chosen, budget))
    }

    fn on(cpu: impl Cpu, genus: u32, chosen: Range<u64>, budget: &Budget) -> Result<Self, Stop> {
        let mut counts = Self::zero(genus);
        if chosen.contains(&0) {
            // The natural numbers are in no family.
            (counts.by_multiplicity[0][0], counts.by_frobenius[0][0]) = (1, 1);
        }
        for family in Family::up_to(genus) {
            let mut prefixes = family.prefixes(parts(genus), chosen.clone()).peekable();
            if prefixes.peek().is_none() {
                continue;
            }
            let by_genus = family.count_on(cpu, &mut prefixes, genus, budget)?;
            for (genus, count) in by_genus.into_iter().enumerate().filter(|(_, count)| *count > 0) {
                counts.by_multiplicity[genus][family.multiplicity as usize - 1] += count;
                counts.by_frobenius[genus][family.frobenius as usize + 1] += count;
            }
        }
        Ok(counts)
    }

    pub fn by_genus(&self) -> Vec<u128> {
        self.by_multiplicity.iter().map(|row| row.iter().sum()).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::cpu::Portable;
    use crate::semigroup::{CountError, count_by_genus};
    use crate::testing::{Plain, known_rows, seeded};

    fn known() -> Vec<u128> {
        let rows = known_rows(include_str!("../../../../tests/known/semigroup_counts.csv"));
        rows.map(|row| row[1].parse().unwrap()).collect()
    }

    #[test]
    fn the_counts_are_the_published_ones() {
        for genus in (0..=36).chain([50]) {
            let counts = count_by_genus(genus, &Budget::unlimited()).unwrap();
            assert_eq!(counts, known()[..=genus as usize]);
        }
    }

    #[test]
    fn a_plain_tree_walk_gives_the_same_tables() {
        let mut expected = Counts::zero(18);
        for semigroup in Plain::tree(18, u32::MAX).concat() {
            let genus = semigroup.genus() as usize;
            let conductor = if genus == 0 { 0 } else { semigroup.frobenius() + 1 };
            expected.by_multiplicity[genus][semigroup.multiplicity() as usize - 1] += 1;
            expected.by_frobenius[genus][conductor as usize] += 1;
        }
        let budget = Budget::unlimited();
        assert_eq!(Counts::on(Portable, 18, 0..1, &budget).unwrap(), expected);
        let best = Counts::of_parts(18, 0..1, &budget);
        assert_eq!(best.unwrap(), expected);
    }

    /// Small multiplicities keep the tree thin enough to walk while F passes 64, 128 and 192.
    #[test]
    fn a_plain_tree_walk_agrees_in_every_mask_width() {
        for (genus, max_multiplicity) in [(100, 5), (68, 6), (36, 9)] {
            let mut expected = std::collections::HashMap::new();
            for semigroup in Plain::tree(genus, max_multiplicity).concat() {
                let row = expected.entry((semigroup.multiplicity(), semigroup.frobenius()));
                row.or_insert(vec![0; genus as usize + 1])[semigroup.genus() as usize] += 1;
            }
            let budget = Budget::unlimited();
            for family in Family::up_to(genus).filter(|it| it.multiplicity <= max_multiplicity) {
                let expected = &expected[&(family.multiplicity, family.frobenius)];
                let all = || family.prefixes(16, 0..16);
                let portable = family.count_on(Portable, &mut all(), genus, &budget);
                let best = with_best_cpu!(cpu => family.count_on(cpu, &mut all(), genus, &budget));
                assert_eq!(
                    (&portable.unwrap(), &best.unwrap()),
                    (expected, expected),
                    "{family:?}"
                );
            }
        }
    }

    /// Zhao: the semigroups of genus g with F < 2m number the Fibonacci number F(g + 1).
    #[test]
    fn counts_pass_64_bits() {
        let budget = Budget::unlimited();
        let shallow = Family::up_to(100).filter(|it| it.frobenius < 2 * it.multiplicity);
        let count = |family: Family| family.count(100, &budget).unwrap()[100];
        assert_eq!(shallow.map(count).sum::<u128>(), 573_147_844_013_817_084_101);
    }

    #[test]
    fn a_count_can_be_refused_or_cancelled() {
        let budget = Budget::unlimited();
        assert_eq!(count_by_genus(101, &budget), Err(CountError::GenusTooLarge(101)));
        budget.cancel();
        assert_eq!(count_by_genus(100, &budget), Err(CountError::Stopped(Stop::Cancelled)));
    }

    proptest! {
        #![proptest_config(seeded(12))]

        #[test]
        fn parts_add_up_wherever_they_are_cut(genus in 33..43u32, cut in 0..16u64) {
            let (cut, budget) = (cut % parts(genus), Budget::unlimited());
            let count =
                |parts| Counts::on(Portable, genus, parts, &budget).unwrap().by_genus();
            let sums = count(0..cut).into_iter().zip(count(cut..parts(genus))).map(|(a, b)| a + b);
            prop_assert_eq!(sums.collect::<Vec<_>>(), &known()[..=genus as usize]);
        }
    }
}
