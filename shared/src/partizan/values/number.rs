//! Dyadic numbers, the cuts between them, and sums of a number, ups and a nimber.

use std::fmt;

use crate::partizan::{Limit, Side};

/// A dyadic rational in units of 2^-32. Denominators stop at 2^30, so the last two bits are zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Number(i64);

const ONE: i64 = 1 << 32;

impl Number {
    pub const ZERO: Self = Self(0);

    fn from_units(units: i128) -> Result<Self, Limit> {
        if units.abs() >= 1 << 62 {
            Err(Limit::Magnitude)
        } else if units % 4 != 0 {
            Err(Limit::Denominator)
        } else {
            Ok(Self(units as i64))
        }
    }

    /// `numerator` over 2 to the power `exponent`, in lowest terms.
    pub fn new(numerator: i64, exponent: u32) -> Result<Self, Limit> {
        let shift = 32u32.checked_sub(exponent).ok_or(Limit::Denominator)?;
        Self::from_units(i128::from(numerator) << shift)
    }

    pub fn plus(self, other: Self) -> Result<Self, Limit> {
        Self::from_units(i128::from(self.0) + i128::from(other.0))
    }

    pub fn negative(self) -> Self {
        Self(-self.0)
    }

    /// The denominator is 2 to this power.
    fn exponent(self) -> u32 {
        32 - self.0.trailing_zeros().min(32)
    }

    /// The inverse of [`Self::new`].
    pub fn fraction(self) -> (i64, u32) {
        (self.0 >> (32 - self.exponent()), self.exponent())
    }

    /// The number of options in the canonical form.
    pub fn width(self) -> usize {
        usize::from(self.0 != 0) + usize::from(self.exponent() > 0)
    }

    /// The canonical form has at most one option on a side.
    fn option(self, side: Side) -> Result<Option<Self>, Limit> {
        let step = Self(-side.sign() * (ONE >> self.exponent()));
        let exists = self.exponent() > 0 || self.0.signum() == side.sign();
        exists.then(|| self.plus(step)).transpose()
    }

    /// The left and the right stop of a number lie just below and just above it.
    pub fn stops(self) -> [AdornedStop; 2] {
        [AdornedStop(self.0 - 1), AdornedStop(self.0 + 1)]
    }

    /// The simplest number between two cuts, of which `low` is the lower.
    pub fn simplest_between(low: AdornedStop, high: AdornedStop) -> Result<Self, Limit> {
        if high.0 < 0 {
            return Self::simplest_between(AdornedStop(-high.0), AdornedStop(-low.0))
                .map(Self::negative);
        }
        if low.0 < 0 {
            return Ok(Self::ZERO);
        }
        // The cuts are odd, so a step of 2 finds something at the latest.
        let above_low = |shift: u32| ((low.0 >> shift) + 1) << shift;
        let units = (1..=32).rev().map(above_low).find(|&units| units < high.0);
        Self::from_units(units.ok_or(Limit::Denominator)?.into())
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.fraction() {
            (integer, 0) => write!(formatter, "{integer}"),
            (numerator, exponent) => write!(formatter, "{numerator}/{}", 1u64 << exponent),
        }
    }
}

/// A stop that knows who moves there: Conway's *section*, a cut just below or above a number.
///
/// G ≤ x exactly if G's left stop is below x, and G ≥ x exactly if its right stop is above x.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AdornedStop(i64);

impl AdornedStop {
    pub const LEAST: Self = Self(-i64::MAX);
    pub const GREATEST: Self = Self(i64::MAX);

    pub fn number(self) -> Number {
        Number((self.0 + 1) & !3)
    }

    /// The greatest integer below the cut.
    pub fn integer_below(self) -> i64 {
        self.0 >> 32
    }
}

/// A number, plus a multiple of up, plus a nimber. These are added and compared by formula.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct NumberUpStar {
    pub number: Number,
    pub ups: i16,
    pub nimber: u16,
}

impl From<Number> for NumberUpStar {
    fn from(number: Number) -> Self {
        Self { number, ups: 0, nimber: 0 }
    }
}

impl NumberUpStar {
    pub fn new(number: Number, ups: i64, nimber: u64) -> Result<Self, Limit> {
        if ups.unsigned_abs() > 1000 {
            Err(Limit::Ups)
        } else if nimber > 1023 {
            Err(Limit::Nimber)
        } else {
            Ok(Self { number, ups: ups as i16, nimber: nimber as u16 })
        }
    }

    pub fn is_number(self) -> bool {
        (self.ups, self.nimber) == (0, 0)
    }

    pub fn plus(self, other: Self) -> Result<Self, Limit> {
        let (ups, nimber) = (self.ups + other.ups, self.nimber ^ other.nimber);
        Self::new(self.number.plus(other.number)?, ups.into(), nimber.into())
    }

    pub fn negative(self) -> Self {
        Self { number: self.number.negative(), ups: -self.ups, nimber: self.nimber }
    }

    /// Up is positive with any nimber but star, and double up with any at all.
    pub fn is_at_most(self, other: Self) -> bool {
        if self.number != other.number {
            return self.number < other.number;
        }
        match (other.ups - self.ups, other.nimber ^ self.nimber) {
            (0, nimber) => nimber == 0,
            (1, nimber) => nimber != 1,
            (ups, _) => ups > 1,
        }
    }

    pub fn stops(self) -> [AdornedStop; 2] {
        let [below, above] = self.number.stops();
        let number = Self::from(self.number);
        [
            if self.is_at_most(number) { below } else { above },
            if number.is_at_most(self) { above } else { below },
        ]
    }

    /// The options of the canonical form, in the order of [`Self::simplicity`].
    pub fn options(self, side: Side) -> Result<Vec<Self>, Limit> {
        let star = |nimber| Self { number: self.number, ups: 0, nimber };
        // The ups as this side sees them.
        Ok(match (i64::from(self.ups) * side.sign(), self.nimber) {
            (0, 0) => self.number.option(side)?.map(Self::from).into_iter().collect(),
            (0, nimber) => (0..nimber).map(star).collect(),
            (1, 1) => vec![star(0), star(1)],
            (1.., _) => vec![star(0)],
            (_, nimber) => {
                vec![Self { ups: self.ups - self.ups.signum(), nimber: nimber ^ 1, ..self }]
            }
        })
    }

    /// The inverse of [`Self::options`], for a sorted canonical form that is no number.
    pub fn with_options(left: &[Self], right: &[Self]) -> Result<Option<Self>, Limit> {
        let Some(number) = left.first().map(|first| first.number) else { return Ok(None) };
        let star = |nimber: usize| Self { number, ups: 0, nimber: nimber as u16 };
        if left == right && left.iter().enumerate().all(|(nimber, &option)| option == star(nimber))
        {
            return Self::new(number, 0, left.len() as u64).map(Some);
        }
        for (sign, own, other) in [(1, left, right), (-1, right, left)] {
            let &[other] = other else { continue };
            let ups = i64::from(other.ups);
            if own == [star(0), star(1)] && other == star(0) {
                return Self::new(number, sign, 1).map(Some);
            }
            if own == [star(0)] && other.number == number && ups * sign >= 0 {
                return Self::new(number, ups + sign, u64::from(other.nimber ^ 1)).map(Some);
            }
        }
        Ok(None)
    }

    /// A total order in which every option comes before its game.
    pub fn simplicity(self) -> impl Ord {
        let Self { number, ups, nimber } = self;
        (number.exponent(), number.0.abs(), number.0 < 0, ups.abs(), ups < 0, nimber)
    }
}

/// As CGSuite writes it: `0`, `1/2^*`, `vv`, `^3*2`.
impl fmt::Display for NumberUpStar {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_number() || self.number != Number::ZERO {
            self.number.fmt(formatter)?;
        }
        let arrow = if self.ups > 0 { "^" } else { "v" };
        match self.ups.unsigned_abs() {
            count @ 0..=2 => formatter.write_str(&arrow.repeat(count.into()))?,
            count => write!(formatter, "{arrow}{count}")?,
        }
        match self.nimber {
            0 => Ok(()),
            1 => formatter.write_str("*"),
            nimber => write!(formatter, "*{nimber}"),
        }
    }
}
