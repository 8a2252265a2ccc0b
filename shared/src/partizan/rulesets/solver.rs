//! Values of positions, from the rules alone.

use super::ruleset::Ruleset;
use crate::budget::{Budget, Reservation};
use crate::memory::Map;
use crate::partizan::values::{Options, deeper};
use crate::partizan::{Error, Form, Limit, Side, Value, Values};

/// Rules under which play never ends would otherwise fill the memory with stack.
const MAX_MOVES: u32 = 100_000;

/// Finds the values of a ruleset's positions, and remembers every component that it has met.
pub struct Solver<R: Ruleset> {
    ruleset: R,
    values: Values,
    known: Map<R::Position, Value>,
    reserved: Reservation,
}

impl<R: Ruleset> Solver<R> {
    /// A solver that grows within the budget, and stops when that is cancelled.
    pub fn new(ruleset: R, budget: &Budget) -> Result<Self, Error> {
        Self::with_values(ruleset, Values::new(budget)?)
    }

    /// A solver that adds to a store, so that its values can be added to and compared with others.
    pub fn with_values(ruleset: R, values: Values) -> Result<Self, Error> {
        Ok(Self { ruleset, reserved: values.budget.reserve(0)?, values, known: Map::default() })
    }

    /// The store that this solver's values belong to.
    pub fn values(&mut self) -> &mut Values {
        &mut self.values
    }

    /// The store, without the solver.
    pub fn into_values(self) -> Values {
        self.values
    }

    /// The value of a position.
    pub fn value(&mut self, position: &R::Position) -> Result<Value, Error> {
        self.value_after(0, position)
    }

    /// The form whose options are the values of a position's options.
    pub fn form(&mut self, position: &R::Position) -> Result<Form, Error> {
        let [left, right] = self.options_after(0, position)?;
        Ok(Form::new(&left, &right))
    }

    fn value_after(&mut self, moves: u32, position: &R::Position) -> Result<Value, Error> {
        let mut sum = Value::ZERO;
        for component in self.ruleset.components(position) {
            let value = match self.known.get(&component) {
                Some(&value) => value,
                None => {
                    let sides = deeper(|| self.options_after(moves, &component))?;
                    let value = self.values.reduce(&sides)?;
                    self.reserved.insert(&mut self.known, component, value)?;
                    value
                }
            };
            sum = self.values.sum(sum, value)?;
        }
        Ok(sum)
    }

    fn options_after(&mut self, moves: u32, position: &R::Position) -> Result<[Options; 2], Error> {
        if moves > MAX_MOVES {
            return Err(Limit::Moves.into());
        }
        let mut sides = [Options::new(), Options::new()];
        for side in Side::BOTH {
            for option in self.ruleset.options(position, side) {
                sides[side].push(self.value_after(moves + 1, &option)?);
            }
        }
        Ok(sides)
    }
}
