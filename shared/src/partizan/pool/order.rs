//! The shape of a pool's partial order.
//!
//! Left deletes from a list the values that are not maximal. They number one less than its longest
//! chain exactly if they form a chain themselves. In a list of four that fails in two ways: two
//! incomparable values lie beneath two maximal ones, or three that are no chain lie beneath one.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::matrix::Set;
use super::{Place, Pool};
use crate::bits;
use crate::budget::{Budget, Stop};
use crate::partizan::Side;
use crate::partizan::values::pairs;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Order {
    pub pairs: u64,
    pub comparable: u64,
    pub lists: u64,
    /// Lists with more deletions than their longest chain accounts for.
    pub inexact: u64,
}

fn triples(count: u64) -> u64 {
    pairs(count as usize) * count.saturating_sub(2) / 3
}

impl Pool {
    /// The share of some members in each count.
    pub fn order(&self, members: Range<u64>, budget: &Budget) -> Result<Order, Stop> {
        let _reserved = budget.reserve((self.members * (self.members / 8 + 64)) as u64)?;
        let below: Vec<Set> =
            (0..self.members as Place).map(|member| self.beneath(Side::Left, &[member])).collect();
        let counts: Vec<u64> = below.iter().map(|set| bits::count(set)).collect();
        let count = |member: Place| counts[usize::from(member)];
        let chained_pairs = |set: &[u64]| bits::ones(set).map(count).sum::<u64>();
        let chained: Vec<u64> = below.iter().map(|set| chained_pairs(set)).collect();

        let (mut order, mut rest) = (Order::default(), below[0].clone());
        for top in members.start as usize..members.end as usize {
            budget.advance(1)?;
            order.pairs += top as u64;
            order.comparable += counts[top];
            order.lists += triples(top as u64);
            let chains: u64 = bits::ones(&below[top]).map(|it| chained[usize::from(it)]).sum();
            order.inexact += triples(counts[top]) - chains;
            for other in 0..top {
                if bits::has(&below[top], other) || bits::has(&below[other], top) {
                    continue;
                }
                // What lies beneath the two is closed downwards, so its comparable pairs add up.
                rest.copy_from_slice(&below[other]);
                rest.iter_mut().zip(&below[top]).for_each(|(word, known)| *word &= !known);
                let size = counts[top] + bits::count(&rest);
                order.inexact += pairs(size as usize) - chained[top] - chained_pairs(&rest);
            }
        }
        Ok(order)
    }
}
