//! The shape of the pool's order. A unit is one value of the pool.

use gamesweep_shared::partizan::pool::Order;
use serde::{Deserialize, Serialize};

use super::source;
use crate::contract::*;

pub struct PoolOrder;

#[derive(Serialize, Deserialize)]
pub struct Named {
    pub pool: String,
}

stage_kind!(PoolOrder(Named) = "forms-order", version 1);

impl Folded for PoolOrder {
    type Partial = Order;

    fn compute(named: &Named, units: Units, context: &Context) -> Result<Order, ShardError> {
        Ok(source::pool(&named.pool, context)?.order(units, context.budget)?)
    }

    fn validate(_: &Named, units: Units, order: &Order) -> Result<(), Malformed> {
        // Each value pairs with those before it.
        let fits = order.pairs == units.sum::<u64>();
        require(fits, "the pairs are not those of these values")
    }

    fn fold(total: &mut Order, partial: Order) {
        total.pairs = total.pairs.saturating_add(partial.pairs);
        total.comparable = total.comparable.saturating_add(partial.comparable);
        total.lists = total.lists.saturating_add(partial.lists);
        total.inexact = total.inexact.saturating_add(partial.inexact);
    }
}
