//! One numerical semigroup, held as its Apéry set.

use std::collections::BTreeSet;
use std::fmt;

use super::invariants::{Invariant, Profile};

pub(super) const MAX_MULTIPLICITY: u64 = 1_000_000;
/// Building an Apéry set takes m steps for each of up to m generators.
const MAX_STEPS: u64 = 2_000_000_000;
/// Small enough that a sum of m generators fits 64 bits.
pub(super) const MAX_NUMBER: u64 = 1_000_000_000_000;

/// Why a list of numbers gives no [`Semigroup`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotASemigroup {
    /// The list of generators is empty.
    #[error("there are no generators")]
    NoGenerators,
    /// The list of gaps holds 0.
    #[error("0 is in every semigroup, so it is not a gap")]
    Zero,
    /// The generators have this greatest common divisor, which is above 1.
    #[error("the gcd of the generators is {0}, not 1, so there are infinitely many gaps")]
    CommonDivisor(u64),
    /// The complement of the gaps is not closed under addition.
    #[error("{0} and {1} are not gaps, so their sum {sum} cannot be one", sum = .0 + .1)]
    GapIsASum(u64, u64),
    /// The least positive member is above 10^6.
    #[error("the multiplicity (the least generator) is {0}, and the limit is {MAX_MULTIPLICITY}")]
    MultiplicityTooLarge(u64),
    /// This multiplicity, times so many generators, is above 2·10^9.
    #[error("the multiplicity {0} times the {1} generators is past the limit, {MAX_STEPS}")]
    TooManyGenerators(u64, u64),
    /// A number is above 10^12.
    #[error("{0} is too large: the limit is {MAX_NUMBER}")]
    NumberTooLarge(u64),
}

/// A numerical semigroup with multiplicity up to 10^6 and generators up to 10^12.
///
/// It is parsed from generators, as in `5,7`, `5 7`, `{5,7}`, `<5, 7>` or `[5 .. 7]`, and
/// displayed by its minimal generators, as in `<5,7>`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Semigroup {
    /// The least member in each residue class modulo the multiplicity.
    apery: Vec<u64>,
    minimal_generators: Vec<u64>,
}

impl Semigroup {
    /// All sums of `generators`, which may be redundant, as 0 is, and in any order.
    pub fn from_generators(generators: &[u64]) -> Result<Self, NotASemigroup> {
        let mut generators = checked(generators)?;
        generators.remove(&0);
        let &multiplicity = generators.first().ok_or(NotASemigroup::NoGenerators)?;
        match generators.iter().copied().fold(0, gcd) {
            1 => Self::generated(multiplicity, generators),
            divisor => Err(NotASemigroup::CommonDivisor(divisor)),
        }
    }

    /// The semigroup that lacks exactly `gaps`, which may be in any order.
    pub fn from_gaps(gaps: &[u64]) -> Result<Self, NotASemigroup> {
        let gaps = checked(gaps)?;
        if gaps.contains(&0) {
            return Err(NotASemigroup::Zero);
        }
        let first_member = |start: u64, step: u64| {
            let mut number = start;
            while gaps.contains(&number) {
                number += step;
            }
            number
        };
        let multiplicity = first_member(1, 1);
        let firsts = (1..=multiplicity).map(|start| first_member(start, multiplicity));
        let semigroup = Self::generated(multiplicity, firsts.collect())?;
        // Every number outside `gaps` is now a member. The least gap that is one too is a sum
        // of a generator and a smaller member, and neither of those is in `gaps`.
        let Some(&sum) = gaps.iter().find(|&&gap| semigroup.contains(gap)) else {
            return Ok(semigroup);
        };
        let mut generators = semigroup.minimal_generators.iter().copied();
        let part = generators.find(|&part| part < sum && semigroup.contains(sum - part));
        let part = part.expect("a member that is no generator is a sum");
        Err(NotASemigroup::GapIsASum(part, sum - part))
    }

    /// The round-robin algorithm of Böcker and Lipták. The generators have gcd 1.
    fn generated(multiplicity: u64, generators: BTreeSet<u64>) -> Result<Self, NotASemigroup> {
        if multiplicity > MAX_MULTIPLICITY {
            return Err(NotASemigroup::MultiplicityTooLarge(multiplicity));
        }
        let listed = generators.len() as u64;
        if multiplicity * listed.min(multiplicity) > MAX_STEPS {
            return Err(NotASemigroup::TooManyGenerators(multiplicity, listed));
        }
        let mut apery = vec![u64::MAX; multiplicity as usize];
        apery[0] = 0;
        let mut semigroup = Self { apery, minimal_generators: vec![multiplicity] };
        for generator in generators {
            if !semigroup.contains(generator) {
                semigroup.adjoin(generator);
            }
        }
        Ok(semigroup)
    }

    fn adjoin(&mut self, generator: u64) {
        let (classes, step) = (self.apery.len(), (generator % self.multiplicity()) as usize);
        let cycles = gcd(classes as u64, step as u64) as usize;
        for mut class in 0..cycles {
            // Going round twice passes the cycle's least member, and then every class after it.
            for _ in 0..2 * classes / cycles {
                let sum = self.apery[class].saturating_add(generator);
                class = if class + step < classes { class + step } else { class + step - classes };
                self.apery[class] = self.apery[class].min(sum);
            }
        }
        self.minimal_generators.push(generator);
    }

    /// Whether `number` is a member.
    pub fn contains(&self, number: u64) -> bool {
        number >= self.apery[(number % self.multiplicity()) as usize]
    }

    /// The least positive member.
    pub fn multiplicity(&self) -> u64 {
        self.apery.len() as u64
    }

    /// The number of gaps.
    pub fn genus(&self) -> u64 {
        self.apery.iter().map(|least| least / self.multiplicity()).sum()
    }

    /// The largest gap. Only the natural numbers have none.
    pub fn frobenius(&self) -> Option<u64> {
        self.apery.iter().max()?.checked_sub(self.multiplicity())
    }

    /// The positive members that are not sums of two others, in increasing order.
    pub fn minimal_generators(&self) -> &[u64] {
        &self.minimal_generators
    }

    /// The least member in each residue class modulo the multiplicity, by residue.
    pub fn apery_set(&self) -> &[u64] {
        &self.apery
    }

    /// The numbers x outside the semigroup for which x + s is inside for every positive member s,
    /// in increasing order. The natural numbers have just −1.
    pub fn pseudo_frobenius(&self) -> Vec<i64> {
        let (multiplicity, generators) = (self.multiplicity(), &self.minimal_generators[1..]);
        // Adding m to one gives a member of the Apéry set that no generator leads on from.
        let is_maximal = |&&least: &&u64| {
            generators.iter().all(|generator| self.contains(least + generator - multiplicity))
        };
        let maximal = self.apery.iter().filter(is_maximal);
        let mut numbers = Vec::from_iter(maximal.map(|&least| least as i64 - multiplicity as i64));
        numbers.sort_unstable();
        numbers
    }

    /// The value of one invariant.
    pub fn invariant(&self, invariant: Invariant) -> i128 {
        invariant.of(self.profile())
    }

    /// The values of [`Invariant::ALL`], in that order.
    pub fn invariants(&self) -> [i128; Invariant::ALL.len()] {
        let profile = self.profile();
        Invariant::ALL.map(|invariant| invariant.of(profile))
    }

    pub(super) fn profile(&self) -> Profile<i128> {
        let conductor = self.frobenius().map_or(0, |frobenius| frobenius + 1);
        let left = self.minimal_generators.partition_point(|&generator| generator < conductor);
        let profile = Profile {
            genus: self.genus(),
            conductor,
            multiplicity: self.multiplicity(),
            depth: conductor.div_ceil(self.multiplicity()),
            left_generators: left as u64,
            right_generators: (self.minimal_generators.len() - left) as u64,
            pseudo_frobenius: self.pseudo_frobenius().len() as u64,
        };
        profile.map(i128::from)
    }
}

impl fmt::Display for Semigroup {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let generators: Vec<_> = self.minimal_generators.iter().map(u64::to_string).collect();
        write!(formatter, "<{}>", generators.join(","))
    }
}

fn checked(numbers: &[u64]) -> Result<BTreeSet<u64>, NotASemigroup> {
    let check = |&number| match number {
        ..=MAX_NUMBER => Ok(number),
        _ => Err(NotASemigroup::NumberTooLarge(number)),
    };
    numbers.iter().map(check).collect()
}

fn gcd(first: u64, second: u64) -> u64 {
    if second == 0 { first } else { gcd(second, first % second) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{Plain, generators, seeded};

    #[test]
    fn two_large_generators_follow_sylvesters_formulas() {
        for (first, second) in [(999_983, MAX_NUMBER), (2, 3_000_001), (10_000, 10_001)] {
            let semigroup = Semigroup::from_generators(&[second, first]).unwrap();
            assert_eq!(semigroup.frobenius(), Some(first * second - first - second));
            assert_eq!(semigroup.genus(), (first - 1) * (second - 1) / 2);
            assert_eq!(semigroup.invariant(Invariant::Wilf), 0);
        }
    }

    #[test]
    fn the_natural_numbers_have_no_frobenius_number() {
        let naturals = Semigroup::from_generators(&[5, 1]).unwrap();
        assert_eq!((naturals.genus(), naturals.frobenius()), (0, None));
        assert_eq!(Semigroup::from_gaps(&[]), Ok(naturals));
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn the_apery_set_agrees_with_adding_up(generators in generators(2..25, 60)) {
            let plain = Plain::generated(&generators);
            let wide = |numbers: &[u32]| numbers.iter().map(|&n| u64::from(n)).collect::<Vec<_>>();
            let semigroup = Semigroup::from_generators(&wide(&generators)).unwrap();
            prop_assert_eq!(semigroup.genus(), u64::from(plain.genus()));
            prop_assert_eq!(semigroup.frobenius(), Some(u64::from(plain.frobenius())));
            prop_assert_eq!(semigroup.minimal_generators(), wide(&plain.minimal_generators()));
            let invariants = Invariant::ALL.map(|it| plain.invariant(it.name()).into());
            prop_assert_eq!(semigroup.invariants(), invariants);
            let pseudo_frobenius = plain.pseudo_frobenius().into_iter().map(i64::from);
            prop_assert_eq!(semigroup.pseudo_frobenius(), Vec::from_iter(pseudo_frobenius));
            prop_assert_eq!(Semigroup::from_gaps(&wide(&plain.gaps)), Ok(semigroup));
        }

        #[test]
        fn gaps_are_refused_exactly_when_one_is_a_sum(
            gaps in prop::collection::btree_set(1..12u64, 0..9),
        ) {
            let is_sum = |&gap: &u64| {
                (1..gap).any(|part| !gaps.contains(&part) && !gaps.contains(&(gap - part)))
            };
            match Semigroup::from_gaps(&Vec::from_iter(gaps.clone())) {
                Ok(_) => prop_assert!(!gaps.iter().any(is_sum)),
                Err(NotASemigroup::GapIsASum(first, second)) => {
                    prop_assert!(!gaps.contains(&first) && !gaps.contains(&second));
                    prop_assert!(gaps.contains(&(first + second)));
                }
                Err(other) => prop_assert!(false, "{other}"),
            }
        }
    }
}
