//! The `forms` census: how much of the reduction to canonical form is done by deleting alone.
//!
//! The forms come from a [`Source`]. One stage [counts](summary) them, and on request one
//! [lists](bypassed) some that need a bypass and one describes the pool's [`order`]. Others give the
//! widths of the [`reduced`] forms, and look at the pool's [`members`] one by one and in pairs.

mod bypassed;
mod game;
mod members;
mod order;
mod plot;
mod reduced;
mod source;
mod summary;
mod sweep;
mod tables;

use gamesweep_shared::budget::Budget;
use gamesweep_shared::partizan::pool::{Members, Pool, Prefixes, Whole};
use serde_json::Value;

use self::source::Source;
pub use self::source::members as read_pool;
use self::sweep::Parameters;
pub use self::sweep::{Forms, checked_pool};
use crate::contract::plot::{Plot, Record};
use crate::contract::*;

impl Census for Forms {
    const NAME: &str = "forms";
    const KINDS: &[Kind] = &[
        Kind::folded::<summary::Summary>(),
        Kind::folded::<bypassed::Bypassed>(),
        Kind::folded::<order::PoolOrder>(),
        Kind::folded::<reduced::ReducedWidth>(),
        Kind::folded::<members::PoolProfile>(),
        Kind::folded::<members::GiftHorses>(),
    ];
    const TABLES: &[Table<Self>] = tables::TABLES;
    type Parameters = Parameters;

    fn new(parameters: Parameters) -> Result<Self, BadParameters> {
        Self::checked(parameters)
    }

    fn parameters(&self) -> Value {
        let mut parameters = serde_json::to_value(&self.parameters).expect("these are plain data");
        parameters.as_object_mut().into_iter().for_each(|it| it.retain(|_, it| !it.is_null()));
        parameters
    }

    fn arguments(&self) -> Vec<String> {
        let Parameters { pool, game, board, left, right, sample, seed, list } = &self.parameters;
        let source =
            [flag("--pool", pool.as_ref()), flag("--from-game", game.as_ref()), texts(board)];
        let names = ["--left", "--right", "--sample", "--seed", "--list"];
        let numbers = names.into_iter().zip([left, right, sample, seed, list]);
        source
            .into_iter()
            .chain(numbers.map(|(name, number)| flag(name, *number)))
            .flatten()
            .collect()
    }

    fn plan(&self, plan: &mut Plan) -> Result<(), ReadError> {
        let Self { units, grain, .. } = *self;
        let stage = Stage::new::<summary::Summary>(&self.source, "summary".into(), units);
        plan.want(Stage { grain, ..stage }, 100.0);
        if plan.is_requested("bypassed") {
            let title = "forms that need a bypass".into();
            let stage = Stage::new::<bypassed::Bypassed>(&self.listing(), title, units);
            // A shard stops when its list is full, and all but the first lists are thrown away.
            plan.want(Stage { grain: grain.max(units / 64), ..stage }, 10.0);
        }
        if plan.is_requested("order")
            && let (Some(pool), Some(members)) = (self.pool(), self.members)
        {
            let stage = Stage::new::<order::PoolOrder>(&pool, "order".into(), members as u64);
            plan.want(Stage { grain: 256, ..stage }, 10.0);
        }
        if plan.is_requested("reduced") {
            plan.want(reduced::stage(&self.source, units, grain), 100.0);
        }
        if ["reduced", "temperatures", "gift-horses"].iter().any(|it| plan.is_requested(it)) {
            members::plan(&self.members(), plan)?;
        }
        Ok(())
    }

    fn plot(&self, rows: &[Record]) -> Plot {
        plot::plot(rows[0], self.parameters.sample.is_some())
    }

    fn self_test() -> SelfTest {
        let (budget, bounds) = (Budget::unlimited(), [4, 4]);
        let whole = Whole::new(Pool::new(&mut Members::read("day1", &budget)?)?, bounds, &budget)?;
        let (tally, values) = whole.count(0..Prefixes::new(4, bounds).units(), &budget)?;
        is_known(
            "day1",
            (tally.need_bypass(), tally.amounts[2], values.count()),
            (31, 504, Some(22)),
        )
    }

    fn smaller(&self) -> &'static str {
        match self.source {
            Source::Game(_) => "a smaller board, or fewer --threads",
            _ => "a smaller --left or --right, or a --sample",
        }
    }
}
