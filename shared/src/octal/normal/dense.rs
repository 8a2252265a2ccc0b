//! Grundy values of any game, from sets of nim-sums.
//!
//! Many heaps leave the same total, so the nim-sums of its splits in two are kept as a set. A split
//! in three is a part beside such a split, and a heap has too many of those to list. So we only ask
//! whether one has the least value that is still missing, which takes a look for each part.

use std::ops::Range;

use super::method::Method;
use super::period::{Finding, Proof, Theorem};
use super::saltus;
use crate::bits;
use crate::budget::{Budget, Reservation, Stop};
use crate::memory::Metered;
use crate::octal::rules::{Code, Game, ONE_HEAP, SPLITS, THREE_HEAPS, TWO_HEAPS};

/// A part that gives one missing value mostly gives its neighbours, so this many words are read.
const WORDS_AT_A_FIND: usize = 8;

pub struct Dense {
    game: Game,
    values: Metered<u32>,
    /// The bits that some value has.
    used_bits: u32,
    pairs: Sums,
    /// For the digits that repeat.
    repeated_singles: Sums,
    repeated_pairs: Sums,
    seen: Metered<u64>,
}

/// For each total, the set of the nim-sums of its splits into one part or two.
struct Sums {
    parts: u64,
    /// Unless this is 0, a set also holds that of the total which is so much less.
    block: usize,
    /// How many of the last sets are needed. The others are left empty.
    needed: usize,
    sets: Metered<Vec<u64>>,
    reserved: Reservation,
}

impl Sums {
    fn new(parts: u64, block: usize, needed: usize, budget: &Budget) -> Result<Self, Stop> {
        Ok(Self { parts, block, needed, sets: Metered::new(budget)?, reserved: budget.reserve(0)? })
    }

    /// Makes the sets of all totals that the heap after `values` can leave, and gives the steps.
    fn catch_up(
        &mut self,
        code: &Code,
        values: &[u32],
        words: usize,
        budget: &Budget,
    ) -> Result<usize, Stop> {
        let (mut steps, heap) = (0, values.len());
        while self.needed > 0 && self.sets.len() < heap + usize::from(self.parts == 2) {
            let total = self.sets.len();
            if self.block == 0 && heap - total > self.needed {
                self.sets.push(Vec::new())?;
                continue;
            }
            budget.advance(1)?;
            self.reserved.add(8 * words)?;
            let mut set = vec![0; words];
            if self.parts == 2 {
                let smaller = &values[1.min(heap)..][..code.half(total as u64) as usize];
                steps += smaller.len();
                for (one, other) in smaller.iter().zip(values[..total].iter().rev()) {
                    bits::set(&mut set, (one ^ other) as usize);
                }
            } else if total > 0 {
                bits::set(&mut set, values[total] as usize);
            }
            if self.block > 0 && total >= self.block {
                bits::unite(&mut set, &self.sets[total - self.block]);
            }
            self.sets.push(set)?;
            if let Some(old) = total.checked_sub(self.needed) {
                let freed = 8 * std::mem::take(&mut self.sets[old]).len() as u64;
                self.reserved.resize(self.reserved.bytes() - freed)?;
            }
        }
        Ok(steps)
    }
}

/// A set of 64 numbers, each in nim-sum with the lowest six bits of `value`.
fn moved(mut set: u64, value: u32) -> u64 {
    for distance in [1, 2, 4, 8, 16, 32].into_iter().filter(|distance| value & distance != 0) {
        let lower = u64::MAX / ((1 << distance) + 1);
        set = (set & lower) << distance | set >> distance & lower;
    }
    set
}

impl Dense {
    pub fn new(game: &Game, budget: &Budget) -> Result<Self, Stop> {
        let (mut once, mut repeated, mut block, mut reach) = (0, 0, 0, 0);
        if let Some(code) = game.code() {
            once = code.digits.iter().fold(0, |bits, (_, digit)| bits | digit);
            (repeated, block) = (code.repeating_bits(), code.repeating.len());
            reach = code.length as usize + block + 1;
        }
        let needed = |bits: u8| {
            if bits & THREE_HEAPS != 0 { usize::MAX } else { reach * usize::from(bits != 0) }
        };
        Ok(Self {
            game: game.clone(),
            values: Metered::new(budget)?,
            used_bits: 0,
            pairs: Sums::new(2, 0, needed(once & SPLITS), budget)?,
            repeated_singles: Sums::new(1, block, needed(repeated & ONE_HEAP), budget)?,
            repeated_pairs: Sums::new(2, block, needed(repeated & SPLITS), budget)?,
            seen: Metered::new(budget)?,
        })
    }

    /// The next heap's value, and the steps that it took.
    fn least_missing(&mut self, budget: &Budget) -> Result<(u32, usize), Stop> {
        let (values, heap) = (&self.values[..], self.values.len() as u64);
        let Some(code) = self.game.code() else {
            let nim_sum =
                |option: &[u64]| option.iter().fold(0, |sum, &it| sum ^ values[it as usize]);
            let mut sums = Vec::from_iter(self.game.options(heap).map(|it| nim_sum(&it)));
            sums.sort_unstable();
            return Ok((
                sums.iter().fold(0, |least, &it| least + u32::from(it == least)),
                sums.len(),
            ));
        };
        let words = (self.used_bits as usize + 1).next_power_of_two().div_ceil(64);
        let mut steps = words;
        for sums in [&mut self.pairs, &mut self.repeated_singles, &mut self.repeated_pairs] {
            steps += sums.catch_up(code, values, words, budget)?;
        }
        // One word more, in which nothing is seen.
        self.seen.lengthen(words + 1)?;
        let seen = &mut self.seen[..];
        seen.fill(0);
        seen[0] = code.takes_whole(heap).into();
        let mut triples = Vec::new();
        let written = code.length + code.repeating.len() as u64;
        for taken in code.takes(u8::MAX).take_while(|&taken| taken < heap && taken <= written) {
            let (digit, total, repeats) =
                (code.digit(taken), (heap - taken) as usize, taken > code.length);
            let pairs = if repeats { &self.repeated_pairs } else { &self.pairs };
            match digit & ONE_HEAP != 0 {
                true if repeats => bits::unite(seen, &self.repeated_singles.sets[total]),
                true => bits::set(seen, values[total] as usize),
                false => {}
            }
            if digit & TWO_HEAPS != 0 {
                bits::unite(seen, &pairs.sets[total]);
            }
            triples.extend((digit & THREE_HEAPS != 0).then(|| &pairs.sets[..=total]));
        }
        let (mut word, mut last_found) = (0, 1);
        loop {
            word += seen[word..].iter().take_while(|&&it| it == u64::MAX).count();
            let least = 64 * word as u32 + seen[word].trailing_ones();
            // The smallest part is at most a third of the total.
            let last = if triples.is_empty() { 0 } else { heap as usize / 3 };
            let found = (last_found..=last).chain(1..last_found).find_map(|part| {
                steps += 4 * triples.len();
                let wanted = (least ^ values[part]) as usize;
                let mut sets = triples.iter().filter_map(|sets| sets.iter().nth_back(part));
                Some((part, sets.find(|set| wanted / 64 < set.len() && bits::has(set, wanted))?))
            });
            let Some((part, set)) = found else { return Ok((least, steps)) };
            for (index, word) in seen.iter_mut().enumerate().skip(word).take(WORDS_AT_A_FIND) {
                let sums = set.get(index ^ (values[part] as usize / 64));
                *word |= sums.map_or(0, |&sums| moved(sums, values[part]));
            }
            (last_found, steps) = (part, steps + 8 * WORDS_AT_A_FIND);
        }
    }
}

impl Method for Dense {
    fn count(&self) -> usize {
        self.values.len()
    }

    fn value(&self, heap: usize) -> u32 {
        self.values[heap]
    }

    fn values(&self, heaps: Range<usize>) -> Vec<u32> {
        self.values[heaps].to_vec()
    }

    fn largest_allowed(&self) -> u32 {
        u32::MAX
    }

    fn adopt(&mut self, values: &[u32]) -> Result<(), Stop> {
        self.used_bits = values.iter().fold(self.used_bits, |bits, value| bits | value);
        self.values.extend(values)
    }

    fn extend(&mut self, count: usize, budget: &Budget) -> Result<u64, Stop> {
        let mut steps = 0;
        while self.values.len() < count {
            budget.advance(1)?;
            let (value, more) = self.least_missing(budget)?;
            self.adopt(&[value])?;
            steps += more as u64;
        }
        Ok(steps)
    }

    fn period(&self, theorem: Theorem, budget: &Budget) -> Result<Finding, Stop> {
        theorem.apply(&self.values, budget)
    }

    fn saltus(&self, budget: &Budget) -> Result<Option<Proof>, Stop> {
        self.game.code().map_or(Ok(None), |code| saltus::proof(code, &self.values, budget))
    }
}
