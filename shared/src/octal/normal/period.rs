//! Proving that a sequence of values repeats for ever. The values may be Grundy values, or elements
//! of a misère quotient: in both, the values of a heap's options decide its own.

use serde::{Deserialize, Serialize};

use crate::budget::{Budget, Stop};
use crate::memory::Metered;
use crate::octal::rules::{Family, Game};

/// Heap n + `length` has the value of heap n plus the `saltus`, for every n from `start` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Period {
    pub start: u64,
    pub length: u64,
    pub saltus: u64,
}

impl Period {
    /// A heap before the second period, and what a heap's value has more than that one's.
    #[inline]
    pub fn reduce(self, heap: u64) -> (u64, u128) {
        let periods = heap.saturating_sub(self.start) / self.length;
        (heap - periods * self.length, u128::from(periods) * u128::from(self.saltus))
    }
}

/// The least period, with its least start from 1 on, and the last heap that its proof reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proof {
    pub period: Period,
    pub heap: u64,
}

/// Guy and Smith's theorem, for any code.
///
/// Let a move leave at most m heaps and take at most t counters. If heap n + p has the value of heap
/// n for n0 ≤ n < m·n0 + (m − 1)·p + t, where n0 ≥ 1, then that holds for all n ≥ n0. For past that,
/// each option of heap n has a part of n0 or more, to which p can be added, and each option of heap
/// n + p has one of n0 + p or more, from which it can be taken.
///
/// If the digits repeat after place t, let p be a multiple of their block, and read p values more.
/// An option that has no such part then takes so much that it could take p more, or p less.
#[derive(Clone, Copy)]
pub struct Theorem {
    /// m. A larger one is sound too.
    pub parts: u64,
    /// t.
    pub taken: u64,
    /// How many digits repeat.
    pub block: u64,
}

/// What some values show.
pub enum Finding {
    Proved(Proof),
    /// No proof ends below this heap, whatever values follow.
    NotBefore(u64),
}

pub fn common_multiple(one: u64, other: u64) -> u64 {
    (1..=other).map(|times| one * times).find(|it| it % other == 0).unwrap_or(one)
}

impl Theorem {
    /// None covers a table, which ends, or Grundy's game, whose options do not shift with the heap.
    pub fn covering(game: &Game, least_parts: u64) -> Option<Self> {
        let code = game.code().filter(|code| code.family != Family::Grundy)?;
        let least_parts = least_parts.max(if code.is_finite() { 1 } else { 2 });
        let (parts, block) = (code.most_parts().max(least_parts), code.repeating.len() as u64);
        Some(Self { parts, taken: code.length, block })
    }

    /// How many values prove a period, heap 0's included.
    pub fn values_for(self, start: u64, length: u64) -> u64 {
        let length = common_multiple(length, self.block);
        self.parts * (start + length) + self.taken + if self.block > 0 { length } else { 0 }
    }

    pub fn apply<T: Copy + Eq>(self, values: &[T], budget: &Budget) -> Result<Finding, Stop> {
        let (count, from_end) = (values.len(), |index: usize| values[values.len() - 1 - index]);
        // For each p, how many of the last values equal the one p before. Within the furthest match so
        // far the counts repeat those of smaller p, which makes this linear (the Z algorithm).
        let mut agreeing = Metered::filled(0u32, count / 2 + 1, budget)?;
        let (mut matched, mut longest, mut length) = (0..0, 0, 1);
        while length + longest < count {
            if length % 4096 == 0 {
                budget.advance(1)?;
            }
            let mut run = 0;
            if matched.contains(&length) {
                run = (matched.end - length).min(agreeing[length - matched.start] as usize);
            }
            while length + run < count && from_end(run) == from_end(length + run) {
                run += 1;
            }
            if let Some(entry) = agreeing.get_mut(length) {
                *entry = run as u32;
            }
            if length + run > matched.end {
                matched = length..length + run;
            }
            if run > longest || length == 1 {
                longest = run;
                let (start, length) = ((count - length - run).max(1) as u64, length as u64);
                let needed = self.values_for(start, length);
                if needed <= count as u64 {
                    let period = Period { start, length, saltus: 0 };
                    return Ok(Finding::Proved(Proof { period, heap: needed - 1 }));
                }
            }
            length += 1;
        }
        // The start of a period can only move up, and with its length it is at least this.
        Ok(Finding::NotBefore(self.parts * (count - longest) as u64 + self.taken - 1))
    }

    pub fn proof<T: Copy + Eq>(self, values: &[T], budget: &Budget) -> Result<Option<Proof>, Stop> {
        Ok(match self.apply(values, budget)? {
            Finding::Proved(proof) => Some(proof),
            Finding::NotBefore(_) => None,
        })
    }
}
