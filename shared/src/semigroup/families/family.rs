//! Semigroups with a given multiplicity and Frobenius number, decided from the bottom up.

use std::ops::Range;

use crate::mask::Mask;
use crate::mixing::MIXER;

/// The semigroups, other than the natural numbers, with one multiplicity m and Frobenius number F.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Family {
    pub multiplicity: u32,
    pub frobenius: u32,
}

impl Family {
    /// Every family with a semigroup of at most this genus, by m and then by F.
    pub fn up_to(genus: u32) -> impl Iterator<Item = Self> {
        let candidates = (2..=genus + 1).flat_map(move |multiplicity| {
            (multiplicity - 1..2 * genus).map(move |frobenius| Self { multiplicity, frobenius })
        });
        candidates.filter(move |family| {
            family.frobenius % family.multiplicity != 0 && family.least_genus() <= genus
        })
    }

    /// The numbers below m are gaps, and so is at least one of x and F - x.
    pub fn least_genus(self) -> u32 {
        self.multiplicity.min(self.frobenius).max(self.frobenius / 2 + 1)
    }

    /// Its prefixes that belong to the `chosen` of so many `parts`, a power of 2.
    ///
    /// Families differ in size by many orders of magnitude, so a part takes one prefix from each.
    /// The heavy prefixes look alike in all families, so each family starts at a part of its own.
    pub(super) fn prefixes(self, parts: u64, chosen: Range<u64>) -> impl Iterator<Item = Prefix> {
        let bits = parts.ilog2();
        let length = bits.min((self.frobenius / 2).saturating_sub(self.multiplicity));
        let name = u64::from(self.multiplicity << 8 | self.frobenius);
        let start = name.wrapping_mul(MIXER) >> 40;
        let stride = 1 << (bits - length);
        let places = (start + chosen.start).div_ceil(stride)..(start + chosen.end).div_ceil(stride);
        places.map(move |place| Prefix { length, gaps: (place % (1 << length)) as u32 })
    }
}

/// A family in which the numbers up to some point are decided. F is less than `M::BITS`.
///
/// A number up to F that is neither a member nor open is a gap.
#[derive(Clone, Copy, Debug)]
pub struct Subfamily<M> {
    /// Closed under addition, as far as F.
    pub members: M,
    /// F - s for each member s. These are gaps, or F would be a member.
    pub mirror: M,
    /// Undecided.
    pub open: M,
    pub frobenius: u32,
    /// How many more open numbers above F/2 may become gaps.
    ///
    /// Each of those makes a pair x, F - x of two gaps, and only such pairs raise the genus.
    pub spare: u32,
}

impl<M: Mask> Subfamily<M> {
    /// The whole family, as far as `genus`, or nothing if it starts later.
    #[inline(always)]
    pub fn new(family: Family, genus: u32) -> Option<Self> {
        let Family { multiplicity, frobenius } = family;
        let spare = genus.checked_sub(family.least_genus())?;
        let mut open = M::below(frobenius) & !M::below(multiplicity.min(frobenius));
        if frobenius % 2 == 0 {
            open = open & !M::single(frobenius / 2);
        }
        let (members, mirror) = (M::single(0), M::single(frobenius));
        Self { members, mirror, open, frobenius, spare }.with_member(multiplicity)
    }

    /// Adds `number` and its sums with the members, unless F is among them.
    #[inline(always)]
    pub fn with_member(mut self, number: u32) -> Option<Self> {
        // After the step by d, the multiples of `number` below 2d have been added.
        let mut step = number;
        while step <= self.frobenius {
            self.members = self.members | self.members << step;
            self.mirror = self.mirror | self.mirror >> step;
            step *= 2;
        }
        self.open = self.open & !self.members & !self.mirror;
        (!self.mirror.has(0)).then_some(self)
    }

    /// Makes the least open number a gap, unless that passes the genus.
    #[inline(always)]
    pub fn with_next_gap(mut self) -> Option<Self> {
        self.spare = self.spare.checked_sub(u32::from(2 * self.open.least() > self.frobenius))?;
        self.open = self.open.without_least();
        Some(self)
    }

    /// Decides the numbers just above m, which must be below F.
    #[inline(always)]
    pub fn with_prefix(mut self, multiplicity: u32, prefix: Prefix) -> Option<Self> {
        for place in 0..prefix.length {
            let (number, is_gap) = (multiplicity + 1 + place, prefix.gaps >> place & 1 == 1);
            self = match (self.open.has(number), is_gap) {
                (true, true) => self.with_next_gap()?,
                (true, false) => self.with_member(number)?,
                (false, _) => (self.members.has(number) != is_gap).then_some(self)?,
            };
        }
        Some(self)
    }
}

/// Which of m + 1, ..., m + `length` are gaps. Prefixes cut a family into pieces of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Prefix {
    pub length: u32,
    /// Bit 0 stands for m + 1.
    pub gaps: u32,
}

impl Prefix {
    pub const NONE: Self = Self { length: 0, gaps: 0 };
}
