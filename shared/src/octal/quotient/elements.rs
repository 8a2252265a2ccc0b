//! The elements of a monoid, and sets of them as bits.

use crate::budget::{Budget, Stop};
use crate::memory::Metered;

/// An element of a monoid, by its number.
pub type Element = u16;

pub const IDENTITY: Element = 0;

pub type Set = [u32];

pub fn empty(order: usize) -> Vec<u32> {
    vec![0; order.div_ceil(32)]
}

pub struct SetForEach {
    words: Metered<u32>,
    width: usize,
}

impl SetForEach {
    pub fn empty(order: usize, budget: &Budget) -> Result<Self, Stop> {
        let width = order.div_ceil(32);
        Ok(Self { words: Metered::filled(0, order * width, budget)?, width })
    }

    #[inline]
    pub fn of(&self, element: Element) -> &Set {
        &self.words[usize::from(element) * self.width..][..self.width]
    }

    #[inline]
    pub fn of_mut(&mut self, element: Element) -> &mut Set {
        &mut self.words[usize::from(element) * self.width..][..self.width]
    }
}
