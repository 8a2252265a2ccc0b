//! Values from options, sums and negatives.

use super::compare::Reference;
use super::form::Options;
use super::number::Number;
use super::store::deeper;
use crate::partizan::{Error, Form, Side, Value, Values};

impl Values {
    /// The value of a form.
    pub fn value(&mut self, form: &Form) -> Result<Value, Error> {
        self.reduce(&form.sides)
    }

    /// The fast way to a canonical form. `steps.rs` has the way that can be watched and counted.
    pub(crate) fn reduce(&mut self, given: &[Options; 2]) -> Result<Value, Error> {
        let [low, high] = self.best_stops(given);
        if low < high {
            return self.number(Number::simplest_between(low, high)?);
        }
        let sides = self.canonical_sides(given)?;
        self.intern(sides)
    }

    /// Whether a form reduces to this value. What it reduces to is not added to the store.
    pub(crate) fn reduces_to(&mut self, given: &[Options; 2], value: Value) -> Result<bool, Error> {
        let [low, high] = self.best_stops(given);
        if low < high {
            return Ok(Number::simplest_between(low, high)?.stops() == self.node(value).stops);
        }
        let mut sides = self.canonical_sides(given)?;
        sides.iter_mut().for_each(|side| self.sort(side));
        Ok(sides == self.sides(value)?)
    }

    /// The options of the canonical form, in no order, of a form that is no number.
    #[inline]
    fn canonical_sides(&mut self, given: &[Options; 2]) -> Result<[Options; 2], Error> {
        let mut sides = [Options::new(), Options::new()];
        for side in Side::BOTH {
            for &option in &given[side] {
                self.admit(side, &mut sides[side], option)?;
            }
        }
        let form = self.reference(&sides)?;
        for side in Side::BOTH {
            // An option that stayed once stays again, since the form keeps its value.
            let mut unseen = Options::from_slice(&sides[side]);
            while let Some(option) = unseen.pop() {
                let Some(place) = sides[side].iter().position(|&kept| kept == option) else {
                    continue;
                };
                let Some(reply) = self.reversing_reply(side, option, &form)? else { continue };
                sides[side].swap_remove(place);
                for index in self.span(reply, side)? {
                    let replacement = self.options[index];
                    if self.admit(side, &mut sides[side], replacement)? {
                        unseen.push(replacement);
                    }
                }
            }
        }
        Ok(sides)
    }

    /// Adds an option to an antichain unless it is dominated, and deletes those that it dominates.
    #[inline]
    pub(crate) fn admit(
        &mut self,
        side: Side,
        kept: &mut Options,
        option: Value,
    ) -> Result<bool, Error> {
        for &rival in kept.iter() {
            if self.is_no_better(side, option, rival)? {
                return Ok(false);
            }
        }
        for place in (0..kept.len()).rev() {
            if self.is_no_better(side, kept[place], option)? {
                kept.swap_remove(place);
            }
        }
        kept.push(option);
        Ok(true)
    }

    /// The simplest reply to an option that leaves the mover no better off than before.
    #[inline]
    pub(crate) fn reversing_reply(
        &mut self,
        side: Side,
        option: Value,
        form: &Reference,
    ) -> Result<Option<Value>, Error> {
        for index in self.span(option, side.other())? {
            let reply = self.options[index];
            if self.is_no_better_than(side, reply, form)? {
                return Ok(Some(reply));
            }
        }
        Ok(None)
    }

    /// The disjunctive sum.
    #[inline]
    pub fn sum(&mut self, one: Value, other: Value) -> Result<Value, Error> {
        self.step()?;
        let key = if one.0 < other.0 { (one, other) } else { (other, one) };
        if key.0 == Value::ZERO {
            return Ok(key.1);
        }
        match self.sums.get(&key) {
            Some(&sum) => Ok(sum),
            None => self.new_sum(key),
        }
    }

    fn new_sum(&mut self, key @ (one, other): (Value, Value)) -> Result<Value, Error> {
        let sum = match [one, other].map(|value| self.node(value).number_up_star()) {
            [Some(one), Some(other)] => self.number_up_star(one.plus(other)?)?,
            _ => deeper(|| self.sum_by_options(one, other))?,
        };
        self.reserved.insert(&mut self.sums, key, sum)?;
        Ok(sum)
    }

    /// Nobody need move in a number, and adding one to every option keeps a form canonical.
    fn sum_by_options(&mut self, one: Value, other: Value) -> Result<Value, Error> {
        let mut sides = [Options::new(), Options::new()];
        let mut is_translation = false;
        for (moved, still) in [(one, other), (other, one)] {
            if self.node(moved).is_number() {
                is_translation = true;
                continue;
            }
            for side in Side::BOTH {
                for index in self.span(moved, side)? {
                    sides[side].push(self.sum(self.options[index], still)?);
                }
            }
        }
        if is_translation { self.intern(sides) } else { self.reduce(&sides) }
    }

    /// The same game with Left and Right exchanged.
    pub fn negative(&mut self, value: Value) -> Result<Value, Error> {
        self.step()?;
        let known = self.negatives[value.index()];
        if known != Value::ZERO || value == Value::ZERO {
            return Ok(known);
        }
        let negative = match self.node(value).number_up_star() {
            Some(formula) => self.number_up_star(formula.negative())?,
            None => {
                let [mut right, mut left] = self.sides(value)?;
                for option in left.iter_mut().chain(&mut right) {
                    *option = deeper(|| self.negative(*option))?;
                }
                self.intern([left, right])?
            }
        };
        (self.negatives[value.index()], self.negatives[negative.index()]) = (negative, value);
        Ok(negative)
    }
}
