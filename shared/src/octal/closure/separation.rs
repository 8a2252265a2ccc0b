//! The fewest tests that tell all classes apart.
//!
//! Each pair of classes needs one of the tests on which their rows differ, so this is a hitting
//! set problem. The exact search solves it for a few pairs, adds the pairs that its answer leaves
//! together, and goes on until none is left; what is least for some pairs is least for all.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::{HashSet, HashSetExt};

use crate::bits::{count, has, meet, unite};
use crate::budget::{Budget, Stop};
use crate::memory::Metered;
use crate::octal::records::Records;

/// The words that the exact search may read. Stored answers depend on it.
const MAX_WORK: u64 = 20_000_000;

/// A set of tests, one bit for each.
type Tests = Vec<u64>;

pub struct Separation {
    /// Places in a row, ascending.
    pub tests: Vec<usize>,
    /// Whether it is proved that no fewer will do.
    pub is_minimal: bool,
}

/// Separates distinct rows of one length. Of equally good tests, earlier ones are preferred.
pub fn separate(rows: &[&[u64]], budget: &Budget) -> Result<Separation, Stop> {
    let (places, matrix) = distinct_columns(rows, budget)?;
    let words = places.len().div_ceil(64).max(1);
    // A queue of tests, and a few words for each class.
    let _reserved = budget.reserve((1024 * words + 128 * rows.len()) as u64)?;
    let rows: &[&[u64]] = &matrix.chunks(words).collect::<Vec<_>>();
    let greedy = without_spares(rows, greedy(rows, words, budget)?, budget)?;
    let mut exact = Exact { needs: Vec::new(), work: 0, budget };
    let least = exact.least(rows, words, &greedy)?;
    let is_minimal = least.is_some();
    let mut tests: Vec<_> = least.unwrap_or(greedy).into_iter().map(|test| places[test]).collect();
    tests.sort_unstable();
    Ok(Separation { tests, is_minimal })
}

/// Where each distinct column first occurs, and the rows with only those columns, end to end.
fn distinct_columns(
    rows: &[&[u64]],
    budget: &Budget,
) -> Result<(Metered<usize>, Metered<u64>), Stop> {
    let (mut places, mut seen) = (Metered::new(budget)?, Records::new(budget)?);
    let mut column = Metered::filled(0u32, rows.len().div_ceil(32), budget)?;
    for place in 0..64 * rows.first().map_or(0, |row| row.len()) {
        budget.advance(1)?;
        for (word, rows) in column.iter_mut().zip(rows.chunks(32)) {
            *word = rows.iter().fold(0, |word, row| 2 * word + u32::from(has(row, place)));
        }
        seen.set(&column, [])?;
        if seen.records() > places.len() {
            places.push(place)?;
        }
    }
    let words = places.len().div_ceil(64).max(1);
    let mut matrix = Metered::filled(0, rows.len() * words, budget)?;
    for (row, narrow) in rows.iter().zip(matrix.chunks_mut(words)) {
        budget.advance(1)?;
        for (index, &place) in places.iter().enumerate() {
            narrow[index / 64] |= u64::from(has(row, place)) << (index % 64);
        }
    }
    Ok((places, matrix))
}

fn members(tests: &[u64]) -> impl Iterator<Item = usize> {
    (0..64 * tests.len()).filter(|&test| has(tests, test))
}

/// The groups of two or more rows that the tests so far leave together.
struct Groups<'a>(Vec<Vec<&'a [u64]>>);

impl<'a> Groups<'a> {
    fn left_by(rows: &[&'a [u64]], tests: &[usize]) -> Self {
        let mut groups = Self(if rows.len() > 1 { vec![rows.to_vec()] } else { vec![] });
        tests.iter().for_each(|&test| groups.split(test));
        groups
    }

    fn split(&mut self, test: usize) {
        let halves = std::mem::take(&mut self.0).into_iter().flat_map(|group| {
            let (p, n) = group.into_iter().partition(|row| has(row, test));
            [p, n]
        });
        self.0 = halves.filter(|half: &Vec<_>| half.len() > 1).collect();
    }

    fn pairs_parted_by(&self, test: usize) -> usize {
        let pairs = |group: &Vec<&[u64]>| {
            let p = group.iter().filter(|row| has(row, test)).count();
            p * (group.len() - p)
        };
        self.0.iter().map(pairs).sum()
    }
}

/// Always takes the test that parts the most pairs. That number only falls, so an old count is a
/// bound, and only the test with the best bound is counted again.
fn greedy(rows: &[&[u64]], words: usize, budget: &Budget) -> Result<Vec<usize>, Stop> {
    let (mut groups, mut chosen) = (Groups::left_by(rows, &[]), Vec::new());
    let mut bounds: BinaryHeap<_> =
        (0..64 * words).map(|test| (usize::MAX, Reverse(test))).collect();
    while let Some((bound, Reverse(test))) = bounds.pop() {
        budget.advance(1)?;
        match groups.pairs_parted_by(test) {
            0 => {}
            pairs if pairs < bound => bounds.push((pairs, Reverse(test))),
            _ => {
                groups.split(test);
                chosen.push(test);
            }
        }
    }
    Ok(chosen)
}

/// Drops each test that the others make needless.
fn without_spares(rows: &[&[u64]], tests: Vec<usize>, budget: &Budget) -> Result<Vec<usize>, Stop> {
    let words = tests.len().div_ceil(64);
    let _reserved = budget.reserve((8 * words * rows.len()) as u64)?;
    let mut answers = vec![vec![0u64; words]; rows.len()];
    for (row, answers) in rows.iter().zip(&mut answers) {
        budget.advance(1)?;
        for (index, &test) in tests.iter().enumerate() {
            answers[index / 64] |= u64::from(has(row, test)) << (index % 64);
        }
    }
    let mut kept = Vec::new();
    for (index, &test) in tests.iter().enumerate() {
        budget.advance(1)?;
        let p_rows: Vec<_> = (0..rows.len()).filter(|&row| has(rows[row], test)).collect();
        let flip = |answers: &mut [Tests]| {
            p_rows.iter().for_each(|&row| answers[row][index / 64] ^= 1 << (index % 64));
        };
        flip(&mut answers);
        let mut seen = HashSet::with_capacity(rows.len());
        if !answers.iter().all(|answers| seen.insert(answers)) {
            flip(&mut answers);
            kept.push(test);
        }
    }
    Ok(kept)
}

struct Exact<'a> {
    /// For some pairs of rows, the tests that part them. The smallest sets come first.
    needs: Vec<Tests>,
    work: u64,
    budget: &'a Budget,
}

impl Exact<'_> {
    /// A least separating set, or none if the work runs out. `known` separates the rows.
    fn least(
        &mut self,
        rows: &[&[u64]],
        words: usize,
        known: &[usize],
    ) -> Result<Option<Vec<usize>>, Stop> {
        let (mut allowed, mut reserved) = (0, self.budget.reserve(0)?);
        while allowed < known.len() {
            let (mut chosen, mut barred) = (vec![0; words], vec![0; words]);
            let is_met = self.meet_needs(&mut chosen, &mut barred, allowed)?;
            if self.work > MAX_WORK {
                return Ok(None);
            }
            if !is_met {
                allowed += 1;
                continue;
            }
            let chosen: Vec<usize> = members(&chosen).collect();
            let groups = Groups::left_by(rows, &chosen);
            if groups.0.is_empty() {
                return Ok(Some(chosen));
            }
            self.work += (rows.len() * (chosen.len() + 4 * words)) as u64;
            reserved.resize(((self.needs.len() + groups.0.len()) * (8 * words + 96)) as u64)?;
            self.needs.extend(groups.0.iter().filter_map(|group| narrowest_need(group)));
            self.needs.sort_by_cached_key(|need| count(need));
        }
        Ok(Some(known.to_vec()))
    }

    /// Adds at most `allowed` tests that are not barred, so that `chosen` meets every need.
    fn meet_needs(
        &mut self,
        chosen: &mut Tests,
        barred: &mut Tests,
        allowed: usize,
    ) -> Result<bool, Stop> {
        self.budget.advance(1)?;
        self.work += ((self.needs.len() + 16) * (chosen.len() + 3)) as u64;
        if self.work > MAX_WORK {
            return Ok(false);
        }
        // Needs with no test in common take one test each.
        let (mut disjoint, mut covered) = (0, vec![0; chosen.len()]);
        let mut narrowest: Option<Tests> = None;
        for need in self.needs.iter().filter(|need| !meet(need, chosen)) {
            let open: Tests =
                need.iter().zip(&*barred).map(|(need, barred)| need & !barred).collect();
            if !meet(&open, &covered) {
                disjoint += 1;
                unite(&mut covered, &open);
            }
            if narrowest.as_ref().is_none_or(|narrowest| count(&open) < count(narrowest)) {
                narrowest = Some(open);
            }
        }
        let Some(narrowest) = narrowest else { return Ok(true) };
        if disjoint > allowed {
            return Ok(false);
        }
        for test in members(&narrowest) {
            let (word, bit) = (test / 64, 1 << (test % 64));
            chosen[word] ^= bit;
            let deeper = || self.meet_needs(chosen, barred, allowed - 1);
            if stacker::maybe_grow(64 << 10, 1 << 20, deeper)? {
                return Ok(true);
            }
            chosen[word] ^= bit;
            barred[word] ^= bit;
        }
        barred.iter_mut().zip(&narrowest).for_each(|(barred, tried)| *barred ^= tried);
        Ok(false)
    }
}

/// The tests that part the two most similar neighbours in a group.
fn narrowest_need(group: &[&[u64]]) -> Option<Tests> {
    let mut rows = group.to_vec();
    rows.sort_unstable();
    let difference = |pair: &[&[u64]]| pair[0].iter().zip(pair[1]).map(|(a, b)| a ^ b).collect();
    rows.windows(2).map(difference).min_by_key(|need: &Tests| count(need))
}
