//! Where the forms of a sweep come from, and the tables that a worker keeps for it.

use std::sync::Arc;

use gamesweep_shared::budget::Budget;
use gamesweep_shared::partizan::pool::{Bounds, Members, Pool, Prefixes, Whole};
use serde::{Deserialize, Serialize};

use super::game::Game;
use crate::contract::*;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    /// A unit is one of the [`Prefixes`].
    Whole(Sides),
    /// A unit is one draw.
    Sample { sides: Sides, seed: u64, size: u64 },
    #[serde(untagged)]
    Game(Game),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Sides {
    pub pool: String,
    pub left: usize,
    pub right: usize,
}

pub fn members(pool: &str, budget: &Budget) -> Result<Members, ShardError> {
    Members::read(pool, budget).map_err(|error| match error.stop() {
        Some(stop) => stop.into(),
        None => malformed(error).into(),
    })
}

pub fn pool(name: &str, context: &Context) -> Result<Arc<Pool>, ShardError> {
    let build = || Ok(Pool::new(&mut members(name, context.budget)?)?);
    context.caches.share("forms-pool", name, context.budget, build)
}

impl Sides {
    pub fn bounds(&self, members: usize) -> Result<Bounds, Malformed> {
        let fits = self.left.max(self.right) <= members;
        fits.then_some([self.left, self.right]).ok_or(Malformed("a bound exceeds the pool".into()))
    }

    pub fn forms(&self, members: usize) -> u128 {
        Prefixes::forms(members, [self.left, self.right])
    }

    pub fn whole(&self, context: &Context) -> Result<Arc<Whole>, ShardError> {
        let (Self { pool, left, right }, budget) = (self, context.budget);
        context.caches.share("forms-whole", &format!("{left} {right} {pool}"), budget, || {
            let mut members = members(pool, budget)?;
            let bounds = self.bounds(members.list.len())?;
            Ok(Whole::new(Pool::new(&mut members)?, bounds, budget)?)
        })
    }
}
