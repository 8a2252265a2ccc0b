//! What the ways to list Grundy values have in common.

use std::ops::Range;

use super::period::{Finding, Proof, Theorem};
use crate::budget::{Budget, Stop};

/// A list of values from heap 0 on, and a way to go on with it.
pub trait Method: Send {
    fn count(&self) -> usize;

    fn value(&self, heap: usize) -> u32;

    fn values(&self, heaps: Range<usize>) -> Vec<u32>;

    /// The largest value that it can list.
    fn largest_allowed(&self) -> u32;

    /// Adds values that are known, and allowed.
    fn adopt(&mut self, values: &[u32]) -> Result<(), Stop>;

    /// Goes on until it has `count` values, or the next is not allowed. It gives the steps taken.
    fn extend(&mut self, count: usize, budget: &Budget) -> Result<u64, Stop>;

    fn period(&self, theorem: Theorem, budget: &Budget) -> Result<Finding, Stop>;

    fn saltus(&self, _budget: &Budget) -> Result<Option<Proof>, Stop> {
        Ok(None)
    }

    /// The fewest heaps that any mask makes rare, if this method uses masks.
    fn rare_heaps(&mut self) -> Option<u64> {
        None
    }
}
