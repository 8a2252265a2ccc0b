//! Proving that G(n + p) = G(n) + s for ever, with a *saltus* s above 0.
//!
//! Austin's theorem (thesis, 1976) does this for hexadecimal codes if s is a power of two, and Howse
//! and Nowakowski (2004) extend it. We test for the two facts that such a proof needs, which covers
//! any saltus and repeating codes too. Suppose that the formula is right below heap N, and gives it
//! the value V. A part is *periodic* if it is no smaller than the start of the period.
//!
//! **Each value below V is an option's.** Let P be an even multiple of p and of the code's block,
//! which adds S to a value. An option of heap N gives options of heap N + P in two ways.
//!
//! - It *rises* by S if P is added to a periodic part, and the nim-sum of its other parts is below
//!   the lowest bit of S.
//! - It *stays* if a repeating digit takes P more, or if P / 2 is added to each of two parts whose
//!   values cancel and go on doing so.
//!
//! Say that for some w the values below w stay, those from w to w + S can do either in one option,
//! and the rest rise. Then heap N + iP has all values below V + iS. So P heaps in a row settle all
//! later ones.
//!
//! **No option has the value V.** The sum of its parts' values is V + d, and d does not change when
//! p is added to a periodic part and to N. So finitely many options stand for all. A nim-sum is the
//! sum less twice the bits that two or more terms have, so those bits would have to make d / 2. We
//! know all the bits of a part that is not periodic, and of the others those below the lowest of s.
//! That must rule it out.

use super::period::{Period, Proof, Theorem, common_multiple};
use crate::budget::{Budget, Stop};
use crate::memory::Metered;
use crate::octal::rules::{Code, Family, NO_HEAP, ONE_HEAP, THREE_HEAPS, TWO_HEAPS};

/// A proof reads so many times the start and P, which leaves room for w + S below V.
const SPANS: u64 = 4;

const RISES: u8 = 1;
const STAYS: u8 = 2;
const DOES_EITHER: u8 = 4;

/// The shortest proof that the values hold. It does not depend on those after its last heap.
pub fn proof(code: &Code, values: &[u32], budget: &Budget) -> Result<Option<Proof>, Stop> {
    // In other games no option stays.
    if code.family != Family::Digits || code.is_finite() && code.most_parts() < 3 {
        return Ok(None);
    }
    let mut differences = Metered::filled(0, values.len() - 1, budget)?;
    for (difference, pair) in differences.iter_mut().zip(values.windows(2)) {
        *difference = pair[1].wrapping_sub(pair[0]);
    }
    // This only finds the candidate.
    let repetition = Theorem { parts: SPANS, taken: code.length, block: 0 };
    let Some(Proof { period, .. }) = repetition.proof(&differences, budget)? else {
        return Ok(None);
    };
    let [first, second] = [0, period.length].map(|more| values[(period.start + more) as usize]);
    if second <= first {
        return Ok(None);
    }
    let claim =
        Claim { code, values, period: Period { saltus: (second - first).into(), ..period } };
    let mut stride = 2 * common_multiple(period.length, code.repeating.len() as u64);
    loop {
        let heap = SPANS * (period.start + stride) + code.length;
        if heap >= values.len() as u64 {
            return Ok(None);
        }
        if claim.has_all_smaller_values(stride, heap, budget)? {
            let is_proved = claim.no_option_has_the_value(budget)?;
            return Ok(is_proved.then_some(Proof { period: claim.period, heap }));
        }
        stride *= 2;
    }
}

/// A period that the values have, as far as they go.
struct Claim<'a> {
    code: &'a Code,
    values: &'a [u32],
    period: Period,
}

/// The ways to split one total in two.
#[derive(Default)]
struct Pairs {
    /// The nim-sums below the lowest bit of S.
    small_sums: Vec<u32>,
    /// Whether the values of some pair cancel, and do so with P / 2 added to each.
    can_cancel: bool,
}

impl Claim<'_> {
    fn value(&self, heap: u64) -> i64 {
        let (listed, more) = self.period.reduce(heap);
        i64::from(self.values[listed as usize]) + more as i64
    }

    fn pairs(&self, total: usize, lowest_bit: u32) -> Pairs {
        let (mut pairs, mut is_sum) = (Pairs::default(), vec![false; lowest_bit as usize]);
        for part in 1..=total / 2 {
            let sum = self.values[part] ^ self.values[total - part];
            pairs.can_cancel |= sum == 0 && (2 * part == total || part as u64 >= self.period.start);
            if sum < lowest_bit && !std::mem::replace(&mut is_sum[sum as usize], true) {
                pairs.small_sums.push(sum);
            }
        }
        pairs
    }

    /// For all heaps after `last`, with `stride` as P.
    fn has_all_smaller_values(
        &self,
        stride: u64,
        last: u64,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let rise = (stride / self.period.length * self.period.saltus) as usize;
        let (lowest_bit, mut reserved) = (1 << rise.trailing_zeros(), budget.reserve(0)?);
        let mut pairs = Vec::new();
        for total in 0..=last as usize {
            budget.advance(1)?;
            pairs.push(self.pairs(total, lowest_bit));
            reserved.add(size_of::<Pairs>() + 4 * pairs[total].small_sums.capacity())?;
        }
        for heap in last + 1 - stride..=last {
            let ways = self.ways(heap, lowest_bit, &pairs, budget)?;
            let rising = ways.iter().rposition(|way| way & RISES == 0).map_or(0, |it| it + 1);
            let staying = ways.iter().take_while(|&way| way & STAYS != 0).count();
            let both = ways.get(rising..staying).unwrap_or_default();
            if !both.split(|way| way & DOES_EITHER == 0).any(|run| run.len() >= rise) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// For each value below a heap's own, what the options that have it can do.
    fn ways(
        &self,
        heap: u64,
        lowest_bit: u32,
        pairs: &[Pairs],
        budget: &Budget,
    ) -> Result<Vec<u8>, Stop> {
        let mut ways = vec![0; self.values[heap as usize] as usize];
        // An option is a part, or 0 for none, beside others with this nim-sum.
        let mut note = |part: usize, others: u32, stays: bool| {
            let rises = part as u64 >= self.period.start && others < lowest_bit;
            if let Some(way) = ways.get_mut((self.values[part] ^ others) as usize) {
                *way |= (u8::from(rises) * RISES) | (u8::from(stays) * STAYS);
                *way |= u8::from(rises && stays) * DOES_EITHER;
            }
        };
        for taken in self.code.takes(u8::MAX).take_while(|&taken| taken <= heap) {
            budget.advance(1)?;
            let (digit, repeats) = (self.code.digit(taken), taken > self.code.length);
            let total = (heap - taken) as usize;
            if digit & if total == 0 { NO_HEAP } else { ONE_HEAP } != 0 {
                note(total, 0, repeats);
            }
            if digit & TWO_HEAPS != 0 {
                (1..total).for_each(|part| note(part, self.values[total - part], repeats));
                if pairs[total].can_cancel {
                    note(0, 0, true);
                }
            }
            for part in (1..total).filter(|_| digit & THREE_HEAPS != 0) {
                let Pairs { small_sums, can_cancel } = &pairs[total - part];
                small_sums
                    .iter()
                    .for_each(|&sum| note(part, sum, repeats || sum == 0 && *can_cancel));
            }
        }
        Ok(ways)
    }

    fn no_option_has_the_value(&self, budget: &Budget) -> Result<bool, Stop> {
        let last = self.period.start + self.period.length - 1;
        let most_taken = self.most_taken(last);
        for count in 0..=3 {
            for taken in self.code.takes(1 << count).take_while(|&taken| taken <= most_taken) {
                // Parts of 0 stand for those that the move does not leave.
                let sizes =
                    |place, least: u64| if place < count { least.max(1)..=last } else { 0..=0 };
                for (a, b) in sizes(0, 1).flat_map(|a| sizes(1, a).map(move |b| (a, b))) {
                    budget.advance(1)?;
                    if sizes(2, b).any(|c| self.may_keep_the_value([a, b, c], taken)) {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }

    /// A move that takes more than this has d below 0.
    fn most_taken(&self, last: u64) -> u64 {
        let Period { length, saltus, .. } = self.period;
        // p times the height of a value above the line of slope s / p. The parts' heights, less that
        // of the heap, make p·d + s·k, for a move that takes k.
        let height = |heap: u64| length as i64 * self.value(heap) - (saltus * heap) as i64;
        let [highest, lowest] = [i64::max, i64::min].map(|it| (1..=last).map(height).fold(0, it));
        (3 * highest - lowest) as u64 / saltus
    }

    /// For these parts, with any multiples of p added to the periodic ones.
    fn may_keep_the_value(&self, parts: [u64; 3], taken: u64) -> bool {
        let values = parts.map(|part| i64::from(self.values[part as usize]));
        let excess = values.iter().sum::<i64>() - self.value(parts.iter().sum::<u64>() + taken);
        if excess < 0 || excess % 2 == 1 {
            return false;
        }
        let high_bits = -1 << self.period.saltus.trailing_zeros();
        let unknown = parts.map(|part| if part >= self.period.start { high_bits } else { 0 });
        let shared = |[x, y, z]: [i64; 3]| x & y | x & z | y & z;
        let surely = shared([0, 1, 2].map(|it| values[it] & !unknown[it]));
        let possibly = shared([0, 1, 2].map(|it| values[it] | unknown[it]));
        surely & !(excess / 2) == 0 && (excess / 2) & !possibly == 0
    }
}
