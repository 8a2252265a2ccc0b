//! Arithmetic on bounds. It shows where a condition cannot hold, and that it cannot overflow.

use std::ops::{Add, Mul, Sub};

use super::Operator;
use crate::semigroup::invariants::Profile;

/// The integers from `low` to `high`. Bounds that would pass 64 bits stop there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Interval {
    pub fn exactly(value: i64) -> Self {
        Self { low: value, high: value }
    }

    /// Bounds on the semigroups that have this genus, conductor and multiplicity.
    pub fn profile(genus: u8, conductor: u8, multiplicity: u8) -> Profile<Self> {
        let up_to = |low, high: u8| Self { low, high: high.into() };
        Profile {
            genus: genus.into(),
            conductor: conductor.into(),
            multiplicity: multiplicity.into(),
            depth: conductor.div_ceil(multiplicity).into(),
            left_generators: up_to(0, multiplicity),
            right_generators: up_to(0, multiplicity),
            pseudo_frobenius: up_to(1, multiplicity - 1),
        }
    }

    pub(super) fn operate(operator: Operator, left: Self, right: Self) -> Self {
        let truth = |surely: bool, perhaps: bool| Self { low: surely.into(), high: perhaps.into() };
        let are_exact = left.low == left.high && right.low == right.high;
        let overlap = left.low <= right.high && right.low <= left.high;
        match operator {
            Operator::Or => truth(left.low + right.low > 0, left.high + right.high > 0),
            Operator::And => truth(left.low * right.low > 0, left.high * right.high > 0),
            Operator::Equal => truth(are_exact && overlap, overlap),
            Operator::Unequal => truth(!overlap, !(are_exact && overlap)),
            Operator::Less => truth(left.high < right.low, left.low < right.high),
            Operator::AtMost => truth(left.high <= right.low, left.low <= right.high),
            Operator::Greater => Self::operate(Operator::Less, right, left),
            Operator::AtLeast => Self::operate(Operator::AtMost, right, left),
            Operator::Plus => left + right,
            Operator::Minus => left - right,
            Operator::Times => left * right,
            Operator::Modulo if are_exact => Self::exactly(operator.apply(left.low, right.low)),
            Operator::Modulo => Self {
                low: left.low.min(0),
                high: left.high.max(right.high).max(right.low.saturating_neg()),
            },
        }
    }

    pub(super) fn has_overflowed(self) -> bool {
        self.low == i64::MIN || self.high == i64::MAX
    }
}

impl From<u8> for Interval {
    fn from(value: u8) -> Self {
        Self::exactly(value.into())
    }
}

impl Add for Interval {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { low: self.low.saturating_add(other.low), high: self.high.saturating_add(other.high) }
    }
}

impl Sub for Interval {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { low: self.low.saturating_sub(other.high), high: self.high.saturating_sub(other.low) }
    }
}

impl Mul for Interval {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let [a, b] = [other.low, other.high].map(|end| end.saturating_mul(self.low));
        let [c, d] = [other.low, other.high].map(|end| end.saturating_mul(self.high));
        Self { low: a.min(b).min(c).min(d), high: a.max(b).max(c).max(d) }
    }
}
