//! What a pool's values are like: how hot, how many up to infinitesimals, and which are gift horses.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::members::Members;
use crate::partizan::measures::{ReducedForms, Thermographs};
use crate::partizan::{Dyadic, Error, Side, Value};

#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    pub values: u64,
    /// Their distinct reduced canonical forms.
    pub reduced: u64,
    /// How many have each temperature.
    pub temperatures: BTreeMap<Dyadic, u64>,
}

/// An *offer* is a pair G, H of members. H is a *gift horse* for Left unless H ≥ G.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offers {
    pub offers: u64,
    pub gift_horses: u64,
    /// Those in which G with H among Left's options reduces to G.
    pub unchanged: u64,
}

impl Members {
    pub fn profile(&mut self) -> Result<Profile, Error> {
        let Self { values, list, .. } = self;
        let mut thermographs = Thermographs::new(&values.budget)?;
        let (mut forms, mut reduced) = (ReducedForms::new(&values.budget)?, HashSet::new());
        let mut temperatures = BTreeMap::new();
        for &value in &*list {
            *temperatures.entry(thermographs.of(values, value)?.temperature()).or_default() += 1;
            reduced.insert(forms.of(values, value)?);
        }
        Ok(Profile { values: list.len() as u64, reduced: reduced.len() as u64, temperatures })
    }

    /// The offers to some members, or else the first G and H that break the gift horse principle.
    pub fn offers(&mut self, members: Range<u64>) -> Result<Result<Offers, [Value; 2]>, Error> {
        let (Self { values, list, .. }, mut offers) = (self, Offers::default());
        for &game in list.iter().take(members.end as usize).skip(members.start as usize) {
            let mut sides = values.sides(game)?;
            for &horse in &*list {
                let is_gift = !values.is_at_most(game, horse)?;
                sides[Side::Left].push(horse);
                let is_unchanged = values.reduces_to(&sides, game)?;
                sides[Side::Left].pop();
                if is_gift != is_unchanged {
                    return Ok(Err([game, horse]));
                }
                offers.offers += 1;
                offers.gift_horses += u64::from(is_gift);
                offers.unchanged += u64::from(is_unchanged);
            }
        }
        Ok(Ok(offers))
    }
}
