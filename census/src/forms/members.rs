//! The values of the pool: their temperatures and reduced forms, and the gift horses among them.

use gamesweep_shared::partizan::Notation;
use gamesweep_shared::partizan::pool::{Members, Offers, Profile};
use serde::{Deserialize, Serialize};

use super::game::Game;
use super::source;
use crate::contract::*;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MembersOf {
    Pool(String),
    Game(Game),
}

impl MembersOf {
    fn lend<T>(
        &self,
        Context { caches, budget, .. }: &Context,
        work: impl FnOnce(&mut Members) -> Result<T, ShardError>,
    ) -> Result<T, ShardError> {
        let build = || match self {
            Self::Pool(name) => source::members(name, budget),
            Self::Game(game) => game.pool(budget),
        };
        let edition = StageKey::of::<PoolProfile>(self);
        caches.lend("forms-members", edition.as_str(), budget, build, |members| {
            members.values.report_to(budget);
            work(members)
        })
    }
}

pub fn plan(of: &MembersOf, plan: &mut Plan) -> Result<(), ReadError> {
    plan.want(Stage::new::<PoolProfile>(of, "the pool's values".into(), 1), 30.0);
    if !plan.is_requested("gift-horses") {
        return Ok(());
    }
    match plan.outputs.folded::<PoolProfile>(of)? {
        None => plan.later(100.0),
        Some(Profile { values, .. }) => {
            let stage = Stage::new::<GiftHorses>(of, "gift horses".into(), values);
            plan.want(Stage { grain: (100_000 / values).max(1), ..stage }, 100.0);
        }
    }
    Ok(())
}

/// One unit: for a game, nearly all of the work is solving positions that share one table.
pub struct PoolProfile;

stage_kind!(PoolProfile(MembersOf) = "forms-profile", version 1);

impl Undivided for PoolProfile {
    type Output = Profile;

    fn compute(of: &MembersOf, context: &Context) -> Result<Profile, ShardError> {
        of.lend(context, |members| Ok(members.profile()?))
    }

    fn validate(_: &MembersOf, profile: &Profile) -> Result<(), Malformed> {
        let counted: u128 = profile.temperatures.values().map(|&it| u128::from(it)).sum();
        let is_sound =
            counted == profile.values.into() && (1..=profile.values).contains(&profile.reduced);
        require(is_sound, "the counts of values do not fit")
    }
}

/// A unit is one value, to which every value is offered.
pub struct GiftHorses;

stage_kind!(GiftHorses(MembersOf) = "forms-gift-horses", version 1);

impl Folded for GiftHorses {
    type Partial = Offers;

    fn compute(of: &MembersOf, units: Units, context: &Context) -> Result<Offers, ShardError> {
        of.lend(context, |members| match members.offers(units)? {
            Ok(offers) => Ok(offers),
            Err(pair) => {
                let [game, horse] = pair.map(|it| members.values.print(it, Notation::Short));
                Err(ShardError::Failed(format!(
                    "the gift horse principle and the reduction disagree on {} with the Left option {}",
                    game?, horse?
                )))
            }
        })
    }

    fn validate(_: &MembersOf, _: Units, it: &Offers) -> Result<(), Malformed> {
        let is_sound = it.unchanged == it.gift_horses && it.gift_horses <= it.offers;
        require(is_sound, "the counts of offers do not fit")
    }

    fn fold(total: &mut Offers, partial: Offers) {
        total.offers = total.offers.saturating_add(partial.offers);
        total.gift_horses = total.gift_horses.saturating_add(partial.gift_horses);
        total.unchanged = total.unchanged.saturating_add(partial.unchanged);
    }
}
