//! The numbers in which stops, means and temperatures are given.

use std::fmt;
use std::ops::{Add, Neg, Sub};

use serde::{Deserialize, Serialize};

use crate::partizan::values::Number;
use crate::partizan::{Limit, Side};

/// Each level of a form can halve a mean, so means are finer than the numbers in the form.
const PLACES: u32 = 90;

/// An exact fraction whose denominator is a power of two, up to 2^90. It prints as `-5/16`.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Dyadic(i128);

impl Dyadic {
    /// The number 0.
    pub const ZERO: Self = Self(0);

    /// `numerator` over 2 to the power `exponent`.
    pub(crate) fn new(numerator: i64, exponent: u32) -> Self {
        Self(i128::from(numerator) << (PLACES - exponent))
    }

    /// The numerator, in lowest terms.
    pub fn numerator(self) -> i128 {
        self.0 / ((1 << PLACES) / self.denominator())
    }

    /// The denominator, in lowest terms.
    pub fn denominator(self) -> i128 {
        1 << PLACES.saturating_sub(self.0.trailing_zeros())
    }

    /// The nearest float.
    pub fn to_f64(self) -> f64 {
        self.0 as f64 / (1u128 << PLACES) as f64
    }

    /// The greatest whole number of 2^-`places` that is at most this.
    pub(crate) fn floor(self, places: u32) -> i128 {
        self.0 >> (PLACES - places)
    }

    /// The least whole number of 2^-`places` that is at least this.
    pub(crate) fn ceiling(self, places: u32) -> i128 {
        -(-self).floor(places)
    }

    /// As a side sees it: more is better.
    pub(crate) fn for_side(self, side: Side) -> Self {
        side.orient(self, -self).0
    }

    pub(super) fn half(self) -> Result<Self, Limit> {
        if self.0 % 2 == 0 { Ok(Self(self.0 / 2)) } else { Err(Limit::Precision) }
    }
}

impl From<i32> for Dyadic {
    fn from(integer: i32) -> Self {
        Self::new(integer.into(), 0)
    }
}

impl From<Number> for Dyadic {
    fn from(number: Number) -> Self {
        let (numerator, exponent) = number.fraction();
        Self::new(numerator, exponent)
    }
}

impl TryFrom<Dyadic> for Number {
    type Error = Limit;

    fn try_from(dyadic: Dyadic) -> Result<Self, Limit> {
        let numerator = dyadic.numerator().try_into().map_err(|_| Limit::Denominator)?;
        Self::new(numerator, dyadic.denominator().ilog2())
    }
}

impl Add for Dyadic {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Dyadic {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Neg for Dyadic {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl fmt::Display for Dyadic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.denominator() {
            1 => write!(formatter, "{}", self.numerator()),
            denominator => write!(formatter, "{}/{denominator}", self.numerator()),
        }
    }
}
