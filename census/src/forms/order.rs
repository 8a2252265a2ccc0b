//! The shape of the pool's order. A unit is one value of the pool.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::source;
use crate::{Context, Folded, Malformed, ShardError, StageKind};
use gamesweep_shared::partizan::pool::Order;

pub struct PoolOrder;

#[derive(Serialize, Deserialize)]
pub struct Named {
    pub pool: String,
}

impl StageKind for PoolOrder {
    const NAME: &'static str = "forms-order";
    const VERSION: u32 = 1;
    type Parameters = Named;
}

impl Folded for PoolOrder {
    type Partial = Order;

    fn compute(named: &Named, units: Range<u64>, context: &Context) -> Result<Order, ShardError> {
        Ok(source::pool(&named.pool, context)?.order(units, context.budget)?)
    }

    fn validate(_: &Named, units: Range<u64>, order: &Order) -> Result<(), Malformed> {
        // Each value pairs with those before it.
        let fits = order.pairs == units.sum::<u64>();
        if fits { Ok(()) } else { Err(Malformed("the pairs are not those of these values".into())) }
    }

    fn fold(total: &mut Order, partial: Order) {
        total.pairs = total.pairs.saturating_add(partial.pairs);
        total.comparable = total.comparable.saturating_add(partial.comparable);
        total.lists = total.lists.saturating_add(partial.lists);
        total.inexact = total.inexact.saturating_add(partial.inexact);
    }
}
