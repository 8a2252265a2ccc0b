//! The winning moves in one heap, which may be far too large to list its options.

use std::ops::RangeInclusive;

use super::normal::{Period, Proof, Sequence, common_multiple};
use super::rules::{Code, Game, Parts, THREE_HEAPS};
use crate::budget::{Budget, Stop};

/// The most that are listed. A search ends soon after it has more.
pub const MAX_MOVES: usize = 100;
/// With a saltus no pattern ends the search, so it tries every option only if they are so few.
const MAX_OPTIONS: u64 = 1 << 24;
/// Past that, all parts but one are at most this, or cancel.
const SMALL_PART: u64 = 200;

/// The options of a heap that win, or some more of them than can be listed.
///
/// `wins` may depend only on the values of the parts, which have the period. It has no saltus.
pub fn options(
    game: &Game,
    heap: u64,
    period: Option<Period>,
    wins: impl Fn(&[u64]) -> bool,
    budget: &Budget,
) -> Result<Vec<Parts>, Stop> {
    let Some(code) = game.code() else {
        return Ok(game.options(heap).filter(|it| wins(it)).collect());
    };
    let mut search = Search { code, period, wins, budget, found: Vec::new(), allowed: 0, tried: 0 };
    for &(taken, digit) in code.digits.iter().take_while(|&&(taken, _)| taken <= heap) {
        search.allowed = search.found.len() + MAX_MOVES;
        search.total(heap - taken, digit)?;
    }
    if !code.is_finite() && heap > code.length {
        // An option that leaves much has a periodic part, and could take a period more from it.
        let period = period.map(|Period { start, length, .. }| {
            let length = common_multiple(length, code.repeating.len() as u64);
            Period { start: 3 * (start + length), length, saltus: 0 }
        });
        let totals = 0..=heap - code.length - 1;
        search.allowed = search.found.len() + MAX_MOVES;
        search
            .scan(totals, period, |search, total| search.total(total, code.digit(heap - total)))?;
    }
    Ok(search.found)
}

struct Search<'a, W> {
    code: &'a Code,
    period: Option<Period>,
    wins: W,
    budget: &'a Budget,
    found: Vec<Parts>,
    /// Scans end once more than this are found.
    allowed: usize,
    tried: u64,
}

impl<W: Fn(&[u64]) -> bool> Search<'_, W> {
    /// The ways to leave a total that a digit allows.
    fn total(&mut self, total: u64, digit: u8) -> Result<(), Stop> {
        let allows = |parts: u8| digit >> parts & 1 == 1;
        match total {
            0 if allows(0) => self.try_option(&[])?,
            1.. if allows(1) => self.try_option(&[total])?,
            _ => {}
        }
        if allows(2) {
            let smaller = 1..=self.code.half(total);
            self.scan(smaller, self.period, |search, a| search.try_option(&[a, total - a]))?;
        }
        self.scan(1..=if allows(3) { total / 3 } else { 0 }, self.period, |search, a| {
            let middle = a..=(total - a) / 2;
            search
                .scan(middle, search.period, |search, b| search.try_option(&[a, b, total - a - b]))
        })
    }

    /// Once all parts are periodic, so is their sum: a period without a win is followed by no other.
    fn scan(
        &mut self,
        sizes: RangeInclusive<u64>,
        period: Option<Period>,
        mut visit: impl FnMut(&mut Self, u64) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let mut last_win = *sizes.start();
        for size in sizes {
            let is_barren = |Period { start, length, .. }| size > start.max(last_win) + length;
            let before = self.found.len();
            if before > self.allowed || period.is_some_and(is_barren) {
                break;
            }
            visit(self, size)?;
            if self.found.len() > before {
                last_win = size;
            }
        }
        Ok(())
    }

    fn try_option(&mut self, parts: &[u64]) -> Result<(), Stop> {
        self.tried += 1;
        if self.tried.is_multiple_of(4096) {
            self.budget.advance(1)?;
        }
        self.found.extend((self.wins)(parts).then(|| Parts::from_slice(parts)));
        Ok(())
    }
}

/// The options of a heap whose nim-sum is `wanted`, and whether it may have others.
pub fn options_of_value(
    game: &Game,
    heap: u64,
    wanted: u128,
    values: &Sequence,
    budget: &Budget,
) -> Result<(Vec<Parts>, bool), Stop> {
    let nim_sum = |parts: &[u64]| parts.iter().fold(0, |sum, &part| sum ^ values.value(part));
    let period = values.proof().map(|proof| proof.period);
    if let (Some(code), Some(proof)) = (game.code(), values.proof())
        && proof.period.saltus > 0
        && (heap > MAX_OPTIONS || code.option_count(heap) > MAX_OPTIONS)
    {
        let options = with_small_parts(code, heap, wanted, values, proof, budget)?;
        return Ok((options, code.most_parts() > 1));
    }
    let period = period.filter(|period| period.saltus == 0);
    Ok((options(game, heap, period, |parts| nim_sum(parts) == wanted, budget)?, false))
}

/// With a saltus, few heaps have any one value. So the other parts leave few choices for the last.
fn with_small_parts(
    code: &Code,
    heap: u64,
    wanted: u128,
    values: &Sequence,
    Proof { period, heap: listed }: Proof,
    budget: &Budget,
) -> Result<Vec<Parts>, Stop> {
    let heaps_of = |value: u128| {
        (1..period.start + period.length).filter_map(move |first| {
            let (more, saltus) = (value.checked_sub(values.value(first))?, period.saltus.into());
            let is_reached = more == 0 || first >= period.start && more.is_multiple_of(saltus);
            let heap = u128::from(first) + more / saltus * u128::from(period.length);
            u64::try_from(heap).ok().filter(|_| is_reached)
        })
    };
    let mut found = std::collections::BTreeSet::new();
    let mut offer = |parts: &[u64]| {
        let taken = parts.iter().try_fold(heap, |left, &part| left.checked_sub(part));
        if !parts.contains(&0) && taken.is_some_and(|it| code.digit(it) >> parts.len() & 1 == 1) {
            let mut parts = Parts::from_slice(parts);
            parts.sort_unstable();
            found.insert(parts);
        }
    };
    let written = code.length + 2 * code.repeating.len() as u64;
    for taken in code.takes(u8::MAX).take_while(|&taken| taken <= written) {
        let twin = |last: u64| (heap - taken).saturating_sub(last) / 2;
        if code.digit(taken) & THREE_HEAPS != 0 {
            heaps_of(wanted).for_each(|last| offer(&[twin(last), twin(last), last]));
        }
        if wanted == 0 {
            offer(&[twin(0), twin(0)]);
        }
    }
    if wanted == 0 {
        offer(&[]);
    }
    // A part of 0 is left out.
    let largest = |place| if code.most_parts() > place { listed.min(SMALL_PART) } else { 0 };
    for (a, b) in (0..=largest(2)).flat_map(|a| (a..=largest(1)).map(move |b| (a, b))) {
        budget.advance(1)?;
        for last in heaps_of(wanted ^ values.value(a) ^ values.value(b)) {
            offer(&Parts::from_iter([a, b, last].into_iter().filter(|&part| part > 0)));
        }
    }
    Ok(found.into_iter().collect())
}
