//! The pool of a game: the distinct values of its positions.

use super::members::Members;
use crate::budget::Budget;
use crate::memory::Metered;
use crate::partizan::domineering::{self, positions::Positions};
use crate::partizan::rulesets::{self, Game};
use crate::partizan::{Error, Value, Values};

/// Values, each once.
struct Met {
    is_listed: Metered<bool>,
    list: Metered<Value>,
}

impl Met {
    fn new(budget: &Budget) -> Result<Self, Error> {
        Ok(Self { is_listed: Metered::new(budget)?, list: Metered::new(budget)? })
    }

    fn insert(&mut self, value: Value) -> Result<(), Error> {
        self.is_listed.lengthen(value.index() + 1)?;
        if !std::mem::replace(&mut self.is_listed[value.index()], true) {
            self.list.push(value)?;
        }
        Ok(())
    }

    fn into_members(self, mut values: Values, name: String) -> Result<Members, Error> {
        let mut list = self.list.into_vec();
        values.reserved.add(size_of_val(&list[..]))?;
        values.sort(&mut list);
        Ok(Members { values, list, name })
    }
}

impl Members {
    pub fn of_domineering(positions: &Positions, budget: &Budget) -> Result<Self, Error> {
        let (mut solver, mut distinct) = (domineering::Solver::new(budget)?, Met::new(budget)?);
        positions.each(0..positions.units(), |_, position| {
            distinct.insert(solver.position(positions.frame, position)?)
        })?;
        distinct.into_members(solver.into_values(), "domineering".into())
    }

    pub fn of_game(game: Game, budget: &Budget) -> Result<Self, Error> {
        let (positions, name) = (rulesets::positions(&game, budget)?, game.name().into());
        let (mut solver, mut distinct) = (rulesets::Solver::new(game, budget)?, Met::new(budget)?);
        positions.iter().try_for_each(|position| distinct.insert(solver.value(position)?))?;
        distinct.into_members(solver.into_values(), name)
    }
}
