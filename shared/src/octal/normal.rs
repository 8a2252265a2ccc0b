//! Grundy values, and their period.
//!
//! A heap's value is the least that none of its options has, and a sum's is the nim-sum. Most
//! splits need not be looked at (Gangolli and Plambeck's sparse space): call a value *rare* if it
//! has an even number of the bits of some mask, and else *common*. A nim-sum is common only if one
//! term is rare, so the splits with a rare heap give every common option. The least common value
//! that is missing then bounds the answer, and the other splits are tried only until they have
//! given every value below it. Any mask is correct; one with few rare heaps is fast.

use super::Error;
use super::rules::Game;
use crate::budget::{Budget, Stop};
use crate::memory::Metered;

/// The most values that are computed one by one.
const MAX_VALUES: u64 = 1 << 26;
/// The most options that are looked at in search of a period.
const MAX_OPTIONS: u64 = 1 << 33;

/// The Grundy values of the heaps of 0 to `to` counters.
///
/// It is refused if `to` is 2^26 or more, or if 2^33 options give neither the values nor a period.
pub fn grundy_values(game: &Game, to: u64, budget: &Budget) -> Result<Vec<u32>, Error> {
    if to >= MAX_VALUES {
        return Err(Error::Refused(format!("at most {MAX_VALUES} Grundy values can be listed")));
    }
    let grundy = Grundy::new(game, to, budget)?;
    let _reserved = budget.reserve(4 * (to + 1))?;
    Ok((0..=to).map(|heap| grundy.value(heap)).collect())
}

/// Heap n + `length` has the value of heap n, for every n from `start` on.
#[derive(Clone, Copy)]
pub(super) struct Period {
    pub start: u64,
    pub length: u64,
}

/// The values of all heaps up to some size, listed or through a proved period.
pub(super) struct Grundy {
    values: Metered<u32>,
    pub period: Option<Period>,
}

impl Grundy {
    pub fn new(game: &Game, to: u64, budget: &Budget) -> Result<Self, Error> {
        let mut sequence = Sequence::new(game, budget)?;
        let (mut period, mut next_review) = (None, 64);
        while period.is_none() && sequence.values.len() as u64 <= to {
            let known = sequence.values.len() as u64;
            if known >= MAX_VALUES || sequence.options_seen > MAX_OPTIONS {
                return Err(Error::Refused(format!(
                    "heap {to} is out of reach: the Grundy values of {game} prove no period below \
                     heap {known}, where the search for one ends. Smaller heaps can be solved"
                )));
            }
            budget.advance(1)?;
            sequence.extend()?;
            if known == next_review {
                next_review += next_review / 4;
                period = proved_period(&sequence.values, game.most_taken() as usize, budget)?;
                sequence.choose_mask()?;
            }
        }
        Ok(Self { values: sequence.values, period })
    }

    pub fn value(&self, heap: u64) -> u32 {
        match self.period {
            Some(Period { start, length }) if heap >= start => {
                self.values[(start + (heap - start) % length) as usize]
            }
            _ => self.values[heap as usize],
        }
    }
}

/// Guy and Smith's theorem: with t the most counters that a move takes, if G(n + p) = G(n) for
/// n0 ≤ n < 2·n0 + p + t, where n0 ≥ 1, then that holds for all n ≥ n0. This gives the least such
/// p, and its least n0.
pub(super) fn proved_period<T: Copy + Eq>(
    values: &[T],
    most_taken: usize,
    budget: &Budget,
) -> Result<Option<Period>, Stop> {
    let from_end = |index: usize| values[values.len() - 1 - index];
    // For each p, how many of the last values equal the one p before. Within the furthest match so
    // far the counts repeat those of smaller p, which makes this linear (the Z algorithm).
    let mut agreeing = Metered::filled(0u32, values.len() / 2, budget)?;
    let mut matched = 0..0;
    for length in 1..agreeing.len() {
        budget.advance(1)?;
        let mut count = 0;
        if matched.contains(&length) {
            count = (matched.end - length).min(agreeing[length - matched.start] as usize);
        }
        while length + count < values.len() && from_end(count) == from_end(length + count) {
            count += 1;
        }
        agreeing[length] = count as u32;
        if length + count > matched.end {
            matched = length..length + count;
        }
        let start = (values.len() - length - count).max(1);
        if 2 * (start + length) + most_taken <= values.len() {
            return Ok(Some(Period { start: start as u64, length: length as u64 }));
        }
    }
    Ok(None)
}

struct Sequence<'a> {
    game: &'a Game,
    values: Metered<u32>,
    mask: u32,
    rare_heaps: Metered<u32>,
    /// Which values the options have. Its length is twice a power of two above every value.
    seen: Vec<bool>,
    options_seen: u64,
}

impl<'a> Sequence<'a> {
    fn new(game: &'a Game, budget: &Budget) -> Result<Self, Stop> {
        let (values, rare_heaps) = (Metered::filled(0, 1, budget)?, Metered::new(budget)?);
        Ok(Self { game, values, mask: 0, rare_heaps, seen: vec![false; 2], options_seen: 0 })
    }

    fn is_rare(&self, value: u32) -> bool {
        (value & self.mask).count_ones().is_multiple_of(2)
    }

    fn extend(&mut self) -> Result<(), Stop> {
        let heap = self.values.len() as u32;
        let value = self.least_missing(heap.into());
        self.values.push(value)?;
        if self.is_rare(value) {
            self.rare_heaps.push(heap)?;
        }
        if 2 * value as usize >= self.seen.len() {
            self.seen.resize(2 * self.seen.len(), false);
        }
        Ok(())
    }

    fn least_missing(&mut self, heap: u64) -> u32 {
        let (values, seen) = (&self.values[..], &mut self.seen[..]);
        seen.fill(false);
        for left in self.game.remainders(heap) {
            seen[values[left as usize] as usize] = true;
        }
        let totals: smallvec::SmallVec<[usize; 8]> =
            self.game.split_totals(heap).map(|total| total as usize).collect();
        let split = |total: usize, part: usize| (values[part] ^ values[total - part]) as usize;
        let mut bound = seen.len();
        if self.mask != 0 {
            for &total in &totals {
                for &rare in self.rare_heaps.iter().take_while(|&&rare| (rare as usize) < total) {
                    seen[split(total, rare as usize)] = true;
                }
            }
            self.options_seen += (totals.len() * self.rare_heaps.len()) as u64;
            let is_common = |value: usize| (value as u32 & self.mask).count_ones() % 2 == 1;
            bound = (0..bound).find(|&value| is_common(value) && !seen[value]).unwrap_or(bound);
        }
        // In blocks, so that the inner loop has no branch.
        const BLOCK: usize = 64;
        let (mut least, mut first) = (0, 1);
        loop {
            least += seen[least..].iter().take_while(|&&seen| seen).count();
            if least == bound || totals.iter().all(|total| first > total / 2) {
                return least as u32;
            }
            for &total in &totals {
                for part in first..(first + BLOCK).min(total / 2 + 1) {
                    seen[split(total, part)] = true;
                }
            }
            self.options_seen += (totals.len() * BLOCK) as u64;
            first += BLOCK;
        }
    }

    /// Takes the mask with the fewest rare heaps, or 0 (try every split) if none has few.
    fn choose_mask(&mut self) -> Result<(), Stop> {
        // The Walsh transform of the counts of values gives rare less common heaps for each mask.
        let mut excess = vec![0i64; self.seen.len() / 2];
        self.values.iter().for_each(|&value| excess[value as usize] += 1);
        for bit in (0..excess.len().ilog2()).map(|place| 1 << place) {
            for low in (0..excess.len()).filter(|index| index & bit == 0) {
                let (without, with) = (excess[low], excess[low | bit]);
                (excess[low], excess[low | bit]) = (without + with, without - with);
            }
        }
        let best = (0..excess.len()).min_by_key(|&mask| excess[mask]).unwrap_or(0);
        self.mask = if -2 * excess[best] > self.values.len() as i64 { best as u32 } else { 0 };
        self.rare_heaps.truncate(0);
        for heap in 1..self.values.len() {
            if self.is_rare(self.values[heap]) {
                self.rare_heaps.push(heap as u32)?;
            }
        }
        Ok(())
    }
}
