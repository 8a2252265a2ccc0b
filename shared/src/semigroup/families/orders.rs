//! The choices of a family's members below F/2, each with the order that it leaves above F/2.
//!
//! Two members above F/2 add up to more than F, so there the one condition is that x + s is a
//! member whenever x and s are. Order the open numbers by x ≤ x + s: the ways to finish are then
//! the down-sets of that order, taken as the further gaps.

use super::family::{Family, Prefix, Subfamily};
use crate::budget::{Budget, Stop};
use crate::mask::{Mask, Word};

/// Orders that are counted between two calls of the budget.
const ROUND: u64 = 1024;

#[derive(Clone, Copy, Default)]
pub(super) struct Order {
    /// The open numbers above F/2. Bit 0 stands for the first whole number there.
    pub elements: u128,
    /// The members from m on, downwards from the top bit.
    pub steps: u128,
}

/// Counts the down-sets of orders.
pub(super) trait Counter {
    /// Counts so many orders unseen, if it can.
    fn skips(&mut self, orders: u64) -> bool;
    fn add(&mut self, order: Order, budget: &Budget) -> Result<(), Stop>;
}

/// Gives `counter` the orders of the choices that start with one of `prefixes`, which end by F/2.
#[inline(always)]
pub(super) fn for_each_order<M: Mask>(
    family: Family,
    root: Subfamily<M>,
    prefixes: &mut dyn Iterator<Item = Prefix>,
    counter: &mut impl Counter,
    budget: &Budget,
) -> Result<(), Stop> {
    let Family { multiplicity, frobenius } = family;
    let half = frobenius / 2 + 1;
    // From here to F/2, two numbers and a third member add up to more than F.
    let first = (frobenius.saturating_sub(multiplicity) / 2 + 1).max(multiplicity).min(half);
    let mut independent = Independent::new(family, first);
    let mut stack = Vec::new();
    for prefix in prefixes {
        stack.extend(root.with_prefix(multiplicity, prefix));
        while let Some(mut subfamily) = stack.pop() {
            independent.choose(&subfamily, counter, budget)?;
            for number in (subfamily.open & M::below(first)).elements() {
                stack.extend(subfamily.with_member(number));
                subfamily.open = subfamily.open.without_least();
            }
        }
    }
    budget.advance(independent.counted % ROUND + 1)
}

/// The open numbers from `first` to F/2. Any subset of them may be members.
struct Independent {
    family: Family,
    first: u32,
    /// For each number: its distance from `first`, the elements that it decides, and its step.
    numbers: [(u32, u128, u128); 64],
    /// By its size, the latest subset: its order, and the sums of its numbers with `first`.
    subsets: [(Order, u128); 64],
    counted: u64,
}

impl Independent {
    #[inline(always)]
    fn new(family: Family, first: u32) -> Self {
        let subsets = [(Order::default(), 0); 64];
        Self { family, first, numbers: [(0, 0, 0); 64], subsets, counted: 0 }
    }

    /// Goes through the subsets as a binary counter does, so each is an earlier one and a number.
    #[inline(always)]
    fn choose<M: Mask>(
        &mut self,
        subfamily: &Subfamily<M>,
        counter: &mut impl Counter,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (Family { multiplicity, frobenius }, first) = (self.family, self.first);
        let half = frobenius / 2 + 1;
        let open = (subfamily.open >> first).word(0) & u64::below(half - first);
        let subsets = 1u64 << open.size();
        if counter.skips(subsets) {
            return self.count_one(budget);
        }
        for (slot, place) in self.numbers.iter_mut().zip(open.elements()) {
            let number = first + place;
            let sums: u128 = (subfamily.members >> (half - number)).resized();
            let decided = sums | u128::single(frobenius - number - half);
            *slot = (place, decided, u128::single(127 + multiplicity - number));
        }
        let elements = (subfamily.open >> half).resized();
        let steps = subfamily.members.resized::<u128>().unbounded_shr(multiplicity).reverse();
        let mut order = Order { elements, steps };
        self.subsets[0] = (order, 0);
        let mut subset = 0u64;
        loop {
            counter.add(order, budget)?;
            self.count_one(budget)?;
            subset += 1;
            if subset == subsets {
                return Ok(());
            }
            let size = subset.size() as usize % 64;
            let (place, decided, step) = self.numbers[subset.least() as usize % 64];
            let (smaller, sums) = self.subsets[size.wrapping_sub(1) % 64];
            let sums = sums | u128::single(2 * first + place - half);
            let elements = smaller.elements & !(decided | sums << (place % 64));
            order = Order { elements, steps: smaller.steps | step };
            self.subsets[size] = (order, sums);
        }
    }

    #[inline(always)]
    fn count_one(&mut self, budget: &Budget) -> Result<(), Stop> {
        self.counted += 1;
        if self.counted.is_multiple_of(ROUND) { budget.advance(ROUND) } else { Ok(()) }
    }
}
