//! Looking for values among all the options of one heap.
//!
//! Marking the value of each split finds many values at once, but takes a store for each. Looking
//! for one value compares a whole vector of splits at a time. Which is better depends on how many
//! are missing, so the two take turns of about the same length.

use super::value::{GROUP, Marks, Value};
use crate::bits;
use crate::octal::rules::{Code, ONE_HEAP, TWO_HEAPS};

/// So many splits are compared with one value at once.
const LANES: usize = 64;
/// So many are compared in the time that it takes to mark one.
const COMPARED_IN_A_STEP: usize = 16;

pub struct Splits {
    code: Code,
    /// What the moves take that leave one heap, and two. Both are ascending.
    pub leaving_one: Vec<usize>,
    pub splitting: Vec<usize>,
    marks: Marks,
    pub steps: usize,
}

/// The nim-sums of the splits of a total whose smaller parts are `first` and those after it.
#[inline(always)]
fn sums<V: Value, const COUNT: usize>(values: &[V], total: usize, first: usize) -> [V; COUNT] {
    let (smaller, larger) =
        (&values[first..][..COUNT], &values[total - first + 1 - COUNT..][..COUNT]);
    let mut sums = [V::default(); COUNT];
    for (place, sum) in sums.iter_mut().enumerate() {
        *sum = smaller[place] ^ larger[COUNT - 1 - place];
    }
    sums
}

impl Splits {
    pub fn new(code: &Code) -> Self {
        let takes = |bit| code.takes(bit).map(|taken| taken as usize).collect();
        let (leaving_one, splitting) = (takes(ONE_HEAP), takes(TWO_HEAPS));
        Self { code: code.clone(), leaving_one, splitting, marks: Marks::new(0), steps: 0 }
    }

    /// Makes room for the values below `size`.
    pub fn allow(&mut self, size: usize) {
        self.marks = Marks::new(size);
    }

    /// The value of the heap after `values`, given that it is at most `bound`, and that its options
    /// have all the `common` values below that.
    #[inline(always)]
    pub fn least_missing<V: Value>(&mut self, values: &[V], common: &[u64], bound: usize) -> usize {
        let (heap, marks) = (values.len(), self.marks.bytes());
        marks[..bound].fill(0);
        marks[0] = self.code.takes_whole(heap as u64).into();
        for taken in self.leaving_one.iter().take_while(|&&taken| taken < heap) {
            marks[values[heap - taken].index()] = 1;
        }
        self.steps += 8 + self.leaving_one.len() + bound / 4;
        let (mut least, mut first, mut turn) = (0, 1, 4 * GROUP);
        loop {
            self.mark(values, first, turn);
            first += turn;
            let marks = self.marks.bytes();
            while least < bound && (marks[least] == 1 || bits::has(common, least)) {
                least += 1;
            }
            let Some(wanted) = V::try_from(least).ok().filter(|_| least < bound) else {
                return least;
            };
            let Some(part) = self.find(values, wanted, first) else { return least };
            (least, turn) =
                (least + 1, ((part - first) / COMPARED_IN_A_STEP + 1).next_multiple_of(GROUP));
        }
    }

    /// Marks the splits of the heap after `values` whose smaller part is one of `count` from `first`.
    #[inline(always)]
    fn mark<V: Value>(&mut self, values: &[V], first: usize, count: usize) {
        let marks = self.marks.bytes();
        for total in self.splitting.iter().map(|&taken| values.len().saturating_sub(taken)) {
            let (mut part, end) =
                (first, (first + count).min(self.code.half(total as u64) as usize + 1));
            self.steps += end.saturating_sub(first);
            while part + GROUP <= end {
                sums::<V, GROUP>(values, total, part).iter().for_each(|sum| marks[sum.index()] = 1);
                part += GROUP;
            }
            (part..end).for_each(|part| marks[(values[part] ^ values[total - part]).index()] = 1);
        }
    }

    /// About the smaller part, from `first` on, of a split with this value of the heap after `values`.
    #[inline(always)]
    fn find<V: Value>(&mut self, values: &[V], wanted: V, first: usize) -> Option<usize> {
        // Each round is twice as long, since any one of the totals may lack the value.
        let (mut start, mut round) = (first, 4 * LANES);
        while start <= values.len() / 2 && !self.splitting.is_empty() {
            for total in self.splitting.iter().map(|&taken| values.len().saturating_sub(taken)) {
                let (mut part, end) =
                    (start, (start + round).min(self.code.half(total as u64) as usize + 1));
                self.steps += end.saturating_sub(start) / COMPARED_IN_A_STEP;
                while part + LANES <= end {
                    let sums = sums::<V, LANES>(values, total, part);
                    if sums.iter().fold(false, |found, &sum| found | (sum == wanted)) {
                        return Some(part);
                    }
                    part += LANES;
                }
                if (part..end).any(|part| values[part] ^ values[total - part] == wanted) {
                    return Some(part);
                }
            }
            (start, round) = (start + round, 2 * round);
        }
        None
    }

    /// Whether an option of the heap after `values` has this value. No move may take all of it.
    #[inline(always)]
    pub fn has_option<V: Value>(&mut self, values: &[V], wanted: V) -> bool {
        self.leaving_one.iter().any(|taken| values[values.len() - taken] == wanted)
            || self.find(values, wanted, 1).is_some()
    }
}
