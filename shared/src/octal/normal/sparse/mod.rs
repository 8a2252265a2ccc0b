//! Grundy values of a finite code that leaves at most two heaps, by the sparse-space method.
//!
//! A heap of n has some n / 2 splits, but most need not be looked at. In most games the values fall
//! into *rare* and *common* ones, such that only a split with a rare part has a common value
//! (`space`). The few rare heaps thus give the least common value that no option has. That is the
//! heap's value, unless a rare value below it is missing too, and the other splits are tried only
//! until they have given each of those (`splits`).
//!
//! Far up, that never fails. So we take a block of heaps to be common, and then look for each rare
//! value among the options of all of them at once (`witnesses`).

mod space;
mod splits;
mod value;
mod witnesses;

use std::ops::Range;

use self::space::Space;
use self::splits::Splits;
use self::value::Value;
use self::witnesses::{BLOCK, Witnesses};
use super::method::Method;
use super::period::{Finding, Theorem};
use crate::budget::{Budget, Stop};
use crate::cpu::{Cpu, compiled_for, with_best_cpu};
use crate::memory::Metered;
use crate::octal::rules::Code;

/// A block is tried after so many common heaps in a row.
const CALM: usize = 64;

pub struct Sparse<V> {
    values: Metered<V>,
    splits: Splits,
    space: Space<V>,
    witnesses: Witnesses<V>,
    /// How many of the last heaps are common.
    calm: usize,
    /// The mask and the witnesses are chosen again at this heap.
    next_review: usize,
}

impl<V: Value> Sparse<V> {
    pub fn new(code: &Code, budget: &Budget) -> Result<Self, Stop> {
        let splits = Splits::new(code);
        Ok(Self {
            values: Metered::new(budget)?,
            space: Space::new(&splits, budget)?,
            witnesses: Witnesses::new(budget)?,
            splits,
            calm: 0,
            next_review: 0,
        })
    }

    fn review(&mut self) -> Result<(), Stop> {
        self.space.choose(&self.values)?;
        self.splits.allow(self.space.size());
        self.witnesses.restart(&self.values, self.space.size())?;
        self.next_review = self.values.len() + self.values.len() / 4 + 16;
        Ok(())
    }

    #[inline(always)]
    fn run(&mut self, cpu: impl Cpu, count: usize, budget: &Budget) -> Result<(), Stop> {
        while self.values.len() < count {
            budget.advance(1)?;
            if self.values.len() >= self.next_review {
                self.review()?;
            }
            if self.calm >= CALM && self.values.len() + BLOCK <= count {
                self.add_block(cpu)?;
            } else if !self.add_one(cpu)? {
                break;
            }
        }
        Ok(())
    }

    /// False if its value is too large.
    #[inline(always)]
    fn add_one(&mut self, cpu: impl Cpu) -> Result<bool, Stop> {
        let (heap, size) = (self.values.len(), self.space.size());
        let bound = self.space.least_common(cpu, &self.values, &mut self.splits);
        let least = self.splits.least_missing(&self.values, self.space.common(heap), bound);
        let Ok(value) = V::try_from(least) else { return Ok(false) };
        self.values.push(value)?;
        self.calm = if least == bound && bound < size { self.calm + 1 } else { 0 };
        if least == size {
            self.space.forget_mask();
            self.next_review = 0;
        } else if least < bound {
            self.space.add_rare(heap, value)?;
        }
        Ok(true)
    }

    /// Adds the heaps of the next block, up to the first that is not common.
    #[inline(always)]
    fn add_block(&mut self, cpu: impl Cpu) -> Result<(), Stop> {
        let start = self.values.len();
        while self.values.len() < start + BLOCK {
            let bound = self.space.least_common(cpu, &self.values, &mut self.splits);
            match V::try_from(bound) {
                Ok(value) if bound < self.space.size() => self.values.push(value)?,
                _ => break,
            }
        }
        let right = match self.values.len() == start + BLOCK {
            true => self.witnesses.confirm(&self.values, &self.space, &mut self.splits)?,
            false => 0,
        };
        if right < BLOCK {
            self.values.truncate(start + right);
            self.space.forget_totals();
            self.calm = 0;
        }
        Ok(())
    }
}

impl<V: Value> Method for Sparse<V> {
    fn count(&self) -> usize {
        self.values.len()
    }

    fn value(&self, heap: usize) -> u32 {
        self.values[heap].into()
    }

    fn values(&self, heaps: Range<usize>) -> Vec<u32> {
        self.values[heaps].iter().map(|&value| value.into()).collect()
    }

    fn largest_allowed(&self) -> u32 {
        V::LARGEST.into()
    }

    fn adopt(&mut self, values: &[u32]) -> Result<(), Stop> {
        self.space.forget_mask();
        (self.calm, self.next_review) = (0, 0);
        let narrow = |&value: &u32| V::try_from(value as usize).unwrap_or(V::LARGEST);
        self.values.extend(&Vec::from_iter(values.iter().map(narrow)))
    }

    fn extend(&mut self, count: usize, budget: &Budget) -> Result<u64, Stop> {
        with_best_cpu!(cpu => compiled_for!(cpu, self.run(cpu, count, budget)))?;
        Ok(std::mem::take(&mut self.splits.steps) as u64)
    }

    fn period(&self, theorem: Theorem, budget: &Budget) -> Result<Finding, Stop> {
        theorem.apply(&self.values, budget)
    }

    fn rare_heaps(&mut self) -> Option<u64> {
        Some(self.space.best_mask(&self.values).1)
    }
}
