//! Atomic weights, as in Siegel's *Combinatorial Game Theory*, section II.7.
//!
//! G has the atomic weight W if G and W·↑ have the same outcome beside any game and a remote star.
//! The atomic weight calculus finds W for every all-small game. For another infinitesimal it gives
//! only a candidate, which is tested as CGSuite tests it.

use std::cmp::Ordering;

use crate::budget::Reservation;
use crate::memory::Map;
use crate::partizan::values::{Number, NumberUpStar, Options, deeper};
use crate::partizan::{Error, Side, Value, Values};

#[derive(Clone, Copy)]
struct Candidate {
    weight: Value,
    /// The least nimber above all that are followers, which is remote enough.
    remote: u64,
    is_all_small: bool,
}

struct Calculus<'a> {
    values: &'a mut Values,
    candidates: Map<Value, Candidate>,
    multiples_of_up: Map<Value, Value>,
    reserved: Reservation,
}

impl Values {
    /// How many ups a value is worth beside a remote star, or `None` if it is not atomic.
    ///
    /// Every all-small value is atomic, and so are some other infinitesimals.
    pub fn atomic_weight(&mut self, value: Value) -> Result<Option<Value>, Error> {
        if self.node(value).stops.iter().any(|stop| stop.number() != Number::ZERO) {
            return Ok(None);
        }
        let (reserved, (candidates, multiples_of_up)) = (self.budget.reserve(0)?, <_>::default());
        let mut calculus = Calculus { values: self, candidates, multiples_of_up, reserved };
        let candidate = calculus.candidate(value)?;
        let is_atomic = candidate.is_all_small || calculus.holds(value, candidate)?;
        Ok(is_atomic.then_some(candidate.weight))
    }
}

impl Calculus<'_> {
    fn integer(&mut self, integer: i64) -> Result<Value, Error> {
        self.values.number(Number::new(integer, 0)?)
    }

    fn up_star(&mut self, ups: i64, nimber: u64) -> Result<Value, Error> {
        self.values.number_up_star(NumberUpStar::new(Number::ZERO, ups, nimber)?)
    }

    fn candidate(&mut self, value: Value) -> Result<Candidate, Error> {
        if let Some(NumberUpStar { number, ups, nimber }) = self.values.node(value).number_up_star()
        {
            // With ups, the followers have this nimber and the one that differs by a star.
            let remote = u64::from(if ups == 0 { nimber } else { nimber | 1 }) + 1;
            let (weight, is_all_small) = (self.integer(ups.into())?, number == Number::ZERO);
            return Ok(Candidate { weight, remote, is_all_small });
        }
        if let Some(&candidate) = self.candidates.get(&value) {
            return Ok(candidate);
        }
        let candidate = deeper(|| self.by_options(value))?;
        self.reserved.insert(&mut self.candidates, value, candidate)?;
        Ok(candidate)
    }

    /// W is {w(G^L) - 2 | w(G^R) + 2}. But if that is an integer and a side wins against a remote
    /// star whoever starts, W is that side's best among the integers that fit.
    fn by_options(&mut self, value: Value) -> Result<Candidate, Error> {
        let (mut sides, mut remote, mut is_all_small) = (self.values.sides(value)?, 1, true);
        for side in Side::BOTH {
            let handicap = self.integer(-2 * side.sign())?;
            for option in &mut sides[side] {
                let candidate = self.candidate(*option)?;
                *option = self.values.sum(candidate.weight, handicap)?;
                remote = remote.max(candidate.remote);
                is_all_small &= candidate.is_all_small;
            }
        }
        let mut weight = self.values.reduce(&sides)?;
        if self.values.node(weight).integer().is_some() {
            let ([low, high], star) = (self.values.best_stops(&sides), self.up_star(0, remote)?);
            match self.values.compare(value, star)? {
                Some(Ordering::Greater) => weight = self.integer(high.integer_below())?,
                Some(Ordering::Less) => weight = self.integer(low.integer_below() + 1)?,
                _ => {}
            }
        }
        Ok(Candidate { weight, remote, is_all_small })
    }

    /// Norton's product W·↑: so many ups for an integer, and otherwise {W^L·↑ + ⇑* | W^R·↑ + ⇓*}.
    fn times_up(&mut self, weight: Value) -> Result<Value, Error> {
        if let Some(integer) = self.values.node(weight).integer() {
            return self.up_star(integer.into(), 0);
        }
        if let Some(&product) = self.multiples_of_up.get(&weight) {
            return Ok(product);
        }
        let mut sides = self.values.sides(weight)?;
        for side in Side::BOTH {
            let incentive = self.up_star(2 * side.sign(), 1)?;
            for option in &mut sides[side] {
                let product = deeper(|| self.times_up(*option))?;
                *option = self.values.sum(product, incentive)?;
            }
        }
        let product = self.values.reduce(&sides)?;
        self.reserved.insert(&mut self.multiples_of_up, weight, product)?;
        Ok(product)
    }

    /// Whether G - W·↑ lies within ↑* + (*N : -1) of 0, for a remote power of two N.
    fn holds(&mut self, value: Value, candidate: Candidate) -> Result<bool, Error> {
        let remote = candidate.remote.max(2).next_power_of_two();
        let nimbers = (0..=remote).map(|nimber| self.up_star(0, nimber));
        let nimbers: Options = nimbers.collect::<Result<_, _>>()?;
        let kite = self.values.reduce(&[nimbers[..remote as usize].into(), nimbers])?;
        let up_star = self.up_star(1, 1)?;
        let (tolerance, ups) = (self.values.sum(up_star, kite)?, self.times_up(candidate.weight)?);
        let opposite = self.values.negative(tolerance)?;
        let (low, high) = (self.values.sum(ups, opposite)?, self.values.sum(ups, tolerance)?);
        Ok(self.values.is_at_most(low, value)? && self.values.is_at_most(value, high)?)
    }
}
