//! Sets of elements of a monoid, as bits.

use super::Element;
use crate::budget::{Budget, Stop};
use crate::memory::Metered;

pub type Set = [u32];

pub fn empty(order: usize) -> Vec<u32> {
    vec![0; order.div_ceil(32)]
}

#[inline]
pub fn holds(set: &Set, element: Element) -> bool {
    set[usize::from(element / 32)] >> (element % 32) & 1 == 1
}

#[inline]
pub fn insert(set: &mut Set, element: Element) {
    set[usize::from(element / 32)] |= 1 << (element % 32);
}

#[inline]
pub fn unite(set: &mut Set, other: &Set) {
    set.iter_mut().zip(other).for_each(|(word, other)| *word |= other);
}

/// In ascending order.
pub fn members(set: &Set) -> impl Iterator<Item = Element> {
    set.iter().enumerate().flat_map(|(place, &word)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        let rests = rests.take_while(|&rest| rest != 0);
        rests.map(move |rest| (32 * place as u32 + rest.trailing_zeros()) as Element)
    })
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
