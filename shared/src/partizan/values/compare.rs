//! The partial order: G ≤ H unless some Left option of G is ≥ H, or some Right option of H is ≤ G.

use std::cmp::Ordering;
use std::fmt;

use super::form::Options;
use super::number::{AdornedStop, Number};
use super::store::deeper;
use crate::memory::hash;
use crate::partizan::{Error, Side, Value, Values};

/// A comparison of fewer steps is quicker made again than found in a table too large for the cache.
const WORTH_KEEPING: u64 = 12;

/// Who wins a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// Left, whoever starts.
    L,
    /// Right, whoever starts.
    R,
    /// The player who does not start.
    P,
    /// The player who starts.
    N,
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}

/// Whether G ≤ H, if the stops tell. They always do when either game is a number.
#[inline]
fn by_stops(low: [AdornedStop; 2], high: [AdornedStop; 2]) -> Option<bool> {
    if (low[0] > high[0]) | (low[1] > high[1]) {
        Some(false)
    } else {
        (low[0] < high[1]).then_some(true)
    }
}

/// A form with no id, with which values are being compared. A store has one at a time.
pub(crate) struct Reference {
    sides: [Options; 2],
    stops: [AdornedStop; 2],
}

impl Values {
    /// How `one` stands to `other` for Left, or `None` if they are confused.
    pub fn compare(&mut self, one: Value, other: Value) -> Result<Option<Ordering>, Error> {
        Ok(if one == other {
            Some(Ordering::Equal)
        } else if self.is_at_most(one, other)? {
            Some(Ordering::Less)
        } else {
            self.is_at_most(other, one)?.then_some(Ordering::Greater)
        })
    }

    /// Who wins.
    pub fn outcome(&mut self, value: Value) -> Result<Outcome, Error> {
        Ok(match self.compare(value, Value::ZERO)? {
            Some(Ordering::Greater) => Outcome::L,
            Some(Ordering::Less) => Outcome::R,
            Some(Ordering::Equal) => Outcome::P,
            None => Outcome::N,
        })
    }

    /// Whether `one` is no better than `other` for this side.
    #[inline]
    pub(crate) fn is_no_better(
        &mut self,
        side: Side,
        one: Value,
        other: Value,
    ) -> Result<bool, Error> {
        let (low, high) = side.orient(one, other);
        self.is_at_most(low, high)
    }

    #[inline]
    pub(crate) fn is_at_most(&mut self, low: Value, high: Value) -> Result<bool, Error> {
        self.step()?;
        match by_stops(self.node(low).stops, self.node(high).stops) {
            Some(holds) => Ok(holds),
            None if low == high => Ok(true),
            None => self.recall(low, high),
        }
    }

    fn recall(&mut self, low: Value, high: Value) -> Result<bool, Error> {
        if let [Some(low), Some(high)] = [low, high].map(|value| self.node(value).number_up_star())
        {
            return Ok(low.is_at_most(high));
        }
        let key = u64::from(low.0) << 31 | u64::from(high.0);
        if let Some(entry) = self.comparisons.find(hash(key), |entry| entry >> 1 == key) {
            return Ok(entry & 1 == 1);
        }
        let start = self.steps;
        let holds = deeper(|| self.search(low, high))?;
        if self.steps - start > WORTH_KEEPING {
            let entry = key << 1 | u64::from(holds);
            self.reserved.insert_unique(&mut self.comparisons, entry, |entry| hash(entry >> 1))?;
        }
        Ok(holds)
    }

    fn search(&mut self, low: Value, high: Value) -> Result<bool, Error> {
        for index in self.span(low, Side::Left)? {
            if self.is_at_most(high, self.options[index])? {
                return Ok(false);
            }
        }
        for index in self.span(high, Side::Right)? {
            if self.is_at_most(self.options[index], low)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Forgets the last reference. Reducing keeps a form's value, so one serves for all steps.
    pub(crate) fn reference(&mut self, sides: &[Options; 2]) -> Result<Reference, Error> {
        if self.stamp >= u32::MAX - 3 {
            self.marks.fill([0; 2]);
            self.stamp = 0;
        }
        self.stamp += 2;
        let mut stops = self.best_stops(sides);
        if stops[0] < stops[1] {
            stops = Number::simplest_between(stops[0], stops[1])?.stops();
        }
        Ok(Reference { sides: sides.each_ref().map(|side| Options::from_slice(side)), stops })
    }

    /// Whether `value` is no better than the form for this side.
    #[inline]
    pub(crate) fn is_no_better_than(
        &mut self,
        side: Side,
        value: Value,
        form: &Reference,
    ) -> Result<bool, Error> {
        self.step()?;
        let (low, high) = side.orient(self.node(value).stops, form.stops);
        if let Some(holds) = by_stops(low, high) {
            return Ok(holds);
        }
        let mark = self.marks[value.index()][side];
        if mark & !1 == self.stamp {
            return Ok(mark & 1 == 1);
        }
        let holds = deeper(|| self.search_against(side, value, form))?;
        self.marks[value.index()][side] = self.stamp | u32::from(holds);
        Ok(holds)
    }

    fn search_against(
        &mut self,
        side: Side,
        value: Value,
        form: &Reference,
    ) -> Result<bool, Error> {
        for &option in &form.sides[side.other()] {
            if self.is_no_better(side, option, value)? {
                return Ok(false);
            }
        }
        for index in self.span(value, side)? {
            if self.is_no_better_than(side.other(), self.options[index], form)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
