//! The positions of a real game, each as the form of its options' values.

use std::ops::ControlFlow;

use gamesweep_shared::budget::Budget;
use gamesweep_shared::partizan::pool::Members;
use gamesweep_shared::partizan::{Error, Form, Values, rulesets};
use serde::{Deserialize, Serialize};

use crate::contract::*;
use crate::domineering::{OneBoard, with_solver};

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Game {
    /// A unit is a choice of which first cells are covered.
    Domineering(OneBoard),
    /// A unit is one of [`Game::UNITS`] equal parts of the list of positions.
    Ruleset { name: String, start: String },
}

impl Game {
    /// The positions are not known before they are listed, and neither is their number.
    pub const UNITS: u64 = 1024;

    /// Visits the form of each position of some units, with its unit and its store, until a break.
    pub fn each_form(
        &self,
        units: Units,
        context: &Context,
        mut visit: impl FnMut(u64, &Form, &mut Values) -> Result<ControlFlow<()>, Error>,
    ) -> Result<(), ShardError> {
        let (name, start, Context { caches, budget, .. }) = match self {
            Self::Ruleset { name, start } => (name, start, context),
            Self::Domineering(board) => {
                let positions = board.positions()?;
                return with_solver(context, |solver| {
                    // The walk ends at an error, so a break is passed out as one.
                    let walked = positions.each(units, |unit, position| {
                        let form = solver.form(positions.frame, position);
                        match form.and_then(|form| visit(unit, &form, solver.values())) {
                            Ok(ControlFlow::Continue(())) => Ok(()),
                            end => Err(end.map(drop)),
                        }
                    });
                    walked.or_else(|end| end)
                });
            }
        };
        let (game, edition) = (read(name, start)?, format!("{name} {start}"));
        let list = || Ok(rulesets::positions(&game, budget)?);
        let positions = caches.share("forms-positions", &edition, budget, list)?;
        let first =
            |unit: u64| (unit.min(Self::UNITS) * positions.len() as u64 / Self::UNITS) as usize;
        let new_solver = || Ok(rulesets::Solver::new(game, budget)?);
        caches.lend("forms-solver", &edition, budget, new_solver, |solver| {
            solver.values().report_to(budget);
            for unit in units {
                for position in &positions[first(unit)..first(unit + 1)] {
                    let form = solver.form(position)?;
                    if visit(unit, &form, solver.values())?.is_break() {
                        return Ok(());
                    }
                }
            }
            Ok(())
        })
    }

    /// The distinct values of all positions.
    pub fn pool(&self, budget: &Budget) -> Result<Members, ShardError> {
        Ok(match self {
            Self::Domineering(board) => Members::of_domineering(&board.positions()?, budget)?,
            Self::Ruleset { name, start } => Members::of_game(read(name, start)?, budget)?,
        })
    }
}

fn read(name: &str, start: &str) -> Result<rulesets::Game, Malformed> {
    rulesets::Game::read(name, start).map_err(malformed)
}
