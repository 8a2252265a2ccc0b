//! How many semigroups have one Frobenius number, whatever their genus.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::antichains::{Antichains, Memo};
use super::family::{Family, Subfamily};
use super::orders::for_each_order;
use crate::budget::{Budget, Stop};
use crate::mask::Wide;

/// The largest Frobenius number that can be counted.
pub const MAX_FROBENIUS: u32 = 199;

/// The layout is that of stored results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FrobeniusCount {
    pub all: u128,
    /// The symmetric or pseudo-symmetric ones.
    pub irreducible: u64,
}

impl FrobeniusCount {
    /// Into how many parts the count is cut.
    pub fn parts(frobenius: u32) -> u64 {
        1 << (frobenius.saturating_sub(60) / 6)
    }

    pub fn of_parts(frobenius: u32, chosen: Range<u64>, budget: &Budget) -> Result<Self, Stop> {
        let (mut count, mut memo) = (Self::default(), Memo::default());
        for multiplicity in (2..=frobenius + 1).filter(|&it| !frobenius.is_multiple_of(it)) {
            let family = Family { multiplicity, frobenius };
            let Some(root) = Subfamily::<Wide<4>>::new(family, frobenius) else { continue };
            let mut prefixes = family.prefixes(Self::parts(frobenius), chosen.clone());
            let mut antichains = Antichains::new(multiplicity, &mut memo);
            for_each_order(family, root, &mut prefixes, &mut antichains, budget)?;
            count.all += antichains.total;
            // Each choice of the members below F/2 belongs to one irreducible semigroup. All the
            // families with m > F/2 make the same choice, of none.
            if 2 * multiplicity < frobenius || multiplicity > frobenius {
                count.irreducible += antichains.orders;
            }
        }
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Plain, known_rows};

    fn count(frobenius: u32) -> FrobeniusCount {
        let parts = 0..FrobeniusCount::parts(frobenius);
        FrobeniusCount::of_parts(frobenius, parts, &Budget::unlimited()).unwrap()
    }

    #[test]
    fn the_counts_are_the_published_ones() {
        let known = include_str!("../../../../tests/known/semigroups_by_frobenius.csv");
        let known = Vec::from_iter(known_rows(known).map(|row| row[1].parse::<u128>().unwrap()));
        assert_eq!(Vec::from_iter((1..=39).map(|frobenius| count(frobenius).all)), known);
    }

    #[test]
    fn a_plain_tree_walk_gives_both_counts() {
        let mut expected = [FrobeniusCount::default(); 19];
        for semigroup in Plain::tree(18, u32::MAX).concat() {
            let Some(count) = expected.get_mut(semigroup.frobenius() as usize) else { continue };
            count.all += 1;
            count.irreducible += u64::from(2 * semigroup.genus() <= semigroup.frobenius() + 2);
        }
        assert_eq!(Vec::from_iter((1..=18).map(count)), expected[1..]);
    }

    /// The count by genus lists the down-sets by size, and shares no code with the antichains.
    #[test]
    fn the_counts_by_genus_add_up_to_the_same() {
        let budget = Budget::unlimited();
        for frobenius in [40, 53, 66, 73] {
            let families = Family::up_to(frobenius).filter(|it| it.frobenius == frobenius);
            let all = families.flat_map(|family| family.count(frobenius, &budget).unwrap());
            assert_eq!(count(frobenius).all, all.sum::<u128>());
        }
    }

    /// Small multiplicities keep that quick where an order has more than 64 elements.
    #[test]
    fn wide_orders_have_as_many_antichains_as_down_sets() {
        let (budget, mut memo) = (Budget::unlimited(), Memo::default());
        for (multiplicity, frobenius) in [(5, 199), (6, 173), (7, 150), (9, 131), (96, 199)] {
            let family = Family { multiplicity, frobenius };
            let root = Subfamily::<Wide<4>>::new(family, frobenius).unwrap();
            let mut antichains = Antichains::new(multiplicity, &mut memo);
            let mut prefixes = family.prefixes(1, 0..1);
            for_each_order(family, root, &mut prefixes, &mut antichains, &budget).unwrap();
            let by_genus = family.count(frobenius, &budget).unwrap();
            assert_eq!(antichains.total, by_genus.into_iter().sum::<u128>());
        }
    }

    #[test]
    fn parts_add_up() {
        let (whole, budget) = (count(79), Budget::unlimited());
        let part = |part| FrobeniusCount::of_parts(79, part..part + 1, &budget).unwrap();
        let parts = (0..FrobeniusCount::parts(79)).map(part);
        let sums = parts.fold((0, 0), |sums, it| (sums.0 + it.all, sums.1 + it.irreducible));
        assert_eq!(sums, (whole.all, whole.irreducible));
    }
}
