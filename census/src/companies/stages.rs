//! One stage finds the groups, and the next describes each.

use std::collections::BTreeMap;

use gamesweep_shared::partizan::companies::{Companies, Company, Groups, MAX_COMPANIES};
use serde::{Deserialize, Serialize};

use crate::contract::*;
use crate::forms::read_pool;

#[derive(Serialize, Deserialize)]
pub struct Generated {
    pub pool: String,
    pub generators: u64,
}

impl Generated {
    fn lend<T>(
        &self,
        Context { caches, budget, .. }: &Context,
        work: impl FnOnce(&mut Companies) -> Result<T, ShardError>,
    ) -> Result<T, ShardError> {
        let build = || Ok(Companies::new(read_pool(&self.pool, budget)?)?);
        caches.lend("companies", &self.pool, budget, build, |companies| {
            companies.pool.values.report_to(budget);
            work(companies)
        })
    }
}

pub struct FindGroups;

stage_kind!(FindGroups(Generated) = "companies-groups", version 1);

impl Undivided for FindGroups {
    type Output = Groups;

    fn compute(of: &Generated, context: &Context) -> Result<Groups, ShardError> {
        of.lend(context, |companies| Ok(companies.groups(of.generators as usize)?))
    }

    fn validate(of: &Generated, Groups { generators, .. }: &Groups) -> Result<(), Malformed> {
        let is_sound = (1..=MAX_COMPANIES).contains(&generators.len())
            && generators.iter().all(|places| places.len() as u64 <= of.generators);
        require(is_sound, "the groups are too many, or have too many generators")
    }
}

/// A unit is one group of [`FindGroups`], which is the input.
pub struct Describe;

stage_kind!(Describe(Generated) = "companies-classes", version 1);

impl Folded for Describe {
    /// By unit.
    type Partial = BTreeMap<u64, Company>;

    fn compute(
        of: &Generated,
        units: Units,
        context: &Context,
    ) -> Result<Self::Partial, ShardError> {
        let Groups { generators, .. } = decode(context.input(0)?)?;
        of.lend(context, |companies| {
            let members = companies.pool.list.len();
            let describe = |unit| {
                let places = generators.get(unit as usize);
                let places = places.filter(|it| it.iter().all(|&it| usize::from(it) < members));
                let places = places.ok_or_else(|| malformed("that is no group of this pool"))?;
                Ok((unit, companies.describe(places)?))
            };
            units.map(describe).collect()
        })
    }

    fn validate(_: &Generated, units: Units, partial: &Self::Partial) -> Result<(), Malformed> {
        require(partial.keys().copied().eq(units), "the companies are not those of these units")
    }

    fn fold(total: &mut Self::Partial, partial: Self::Partial) {
        total.extend(partial);
    }
}
