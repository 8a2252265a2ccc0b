//! Counts all the down-sets of an order, as the antichains of their maximal elements.
//!
//! The order falls into components, whose counts multiply. Within one, an antichain either lacks
//! the element that is comparable with most, or holds it and none of those.

use super::orders::{Counter, Order};
use crate::budget::{Budget, Stop};
use crate::cpu::{Cpu, compiled_for, with_best_cpu};
use crate::mask::{Mask, Word};
use crate::mixing::MIXER;

const MEMO_BITS: u32 = 14;

/// The latest counts of components, each moved to bit 0, by its elements and the members in its span.
pub(super) struct Memo(Vec<([u128; 2], u128)>);

impl Default for Memo {
    fn default() -> Self {
        Self(vec![([0; 2], 0); 1 << MEMO_BITS])
    }
}

pub(super) struct Antichains<'a> {
    multiplicity: u32,
    memo: &'a mut Memo,
    /// The positive members, upwards from bit 0 and downwards from the top bit.
    members: (u128, u128),
    pub orders: u64,
    pub total: u128,
}

impl<'a> Antichains<'a> {
    pub fn new(multiplicity: u32, memo: &'a mut Memo) -> Self {
        Self { multiplicity, memo, members: (0, 0), orders: 0, total: 0 }
    }

    #[inline(always)]
    fn comparable(&self, element: u32) -> u128 {
        self.members.0 << element | self.members.1 >> (127 - element)
    }

    fn count(&mut self, cpu: impl Cpu, set: u128) -> u128 {
        compiled_for!(cpu, {
            let (mut rest, mut product, mut isolated) = (set, 1, 0);
            while rest != 0 {
                let (mut component, mut next, mut busiest) = (rest.lowest(), rest.lowest(), (0, 0));
                while next != 0 {
                    let element = next.least();
                    let comparable = self.comparable(element) & rest;
                    next = next.without_least() | comparable & !component;
                    component |= comparable;
                    busiest = busiest.max((comparable.size(), element));
                }
                rest &= !component;
                match busiest.0 {
                    0 => isolated += 1,
                    1 => product *= 3,
                    _ => product *= self.count_component(cpu, component, busiest.1),
                }
            }
            product << isolated
        })
    }

    #[inline(always)]
    fn count_component(&mut self, cpu: impl Cpu, component: u128, pivot: u32) -> u128 {
        let moved = component >> component.least();
        let key = [moved, self.members.0 & u128::below(moved.end())];
        let words = [key[0].word(0), key[0].word(1), key[1].word(0), key[1].word(1)];
        let hash =
            words.iter().fold(0u64, |hash, word| (hash.rotate_left(29) ^ word).wrapping_mul(MIXER));
        let slot = (hash >> (64 - MEMO_BITS)) as usize;
        if self.memo.0[slot].0 == key {
            return self.memo.0[slot].1;
        }
        let others = component & !u128::single(pivot);
        let count = self.count(cpu, others) + self.count(cpu, others & !self.comparable(pivot));
        self.memo.0[slot] = (key, count);
        count
    }
}

impl Counter for Antichains<'_> {
    fn skips(&mut self, _: u64) -> bool {
        false
    }

    fn add(&mut self, order: Order, _: &Budget) -> Result<(), Stop> {
        let downwards = order.steps.unbounded_shr(self.multiplicity);
        self.members = (downwards.reverse(), downwards);
        self.total += with_best_cpu!(cpu => self.count(cpu, order.elements));
        self.orders += 1;
        Ok(())
    }
}
