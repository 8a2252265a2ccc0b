//! Rare and common values (Berlekamp, Conway and Guy; Gangolli and Plambeck).
//!
//! Call a value *common* if it has an odd number of the bits of some mask, and else *rare*. A nim-sum
//! is common only if one term is rare. Any mask is correct, and one with few rare heaps is fast.
//!
//! If all splits take an even number of counters, or all an odd one, a heap's parity follows from
//! those of its parts. It may then count as one more bit of the value, as it must in 0.127.

use super::splits::Splits;
use super::value::{GROUP, Marks, Value};
use crate::bits;
use crate::budget::{Budget, Stop};
use crate::cpu::Cpu;
use crate::memory::Metered;

/// The values of so many totals are kept. A move that splits takes fewer counters.
const TOTALS: usize = 64;
/// No mask is used below this heap, where some moves do not fit.
const FIRST_HEAP: usize = 128;
/// Nor one that makes more than one heap in so many rare. Looking at every split is then faster.
const SPARSENESS: u64 = 12;

/// Its lowest bit is for the parity of the heap, and the others for the value. 0 makes all rare.
type Mask = usize;

pub struct Space<V> {
    has_splits: bool,
    /// The parity of what the splits take, if they have one.
    parity: Option<usize>,
    /// Of the heaps up to `counted`: how many have each value, at an even total and at an odd one.
    counts: Vec<[u64; 2]>,
    counted: usize,
    mask: Mask,
    /// The common values, for even heaps and for odd ones.
    common: [Vec<u64>; 2],
    rare: Metered<(u32, V)>,
    /// For each of the last totals, the values of its splits with a rare part.
    totals: [usize; TOTALS],
    sums: Vec<u64>,
    marks: Marks,
}

impl<V: Value> Space<V> {
    pub fn new(splits: &Splits, budget: &Budget) -> Result<Self, Stop> {
        let parity = splits.splitting.first().map(|taken| taken % 2);
        Ok(Self {
            has_splits: parity.is_some(),
            parity: parity.filter(|&it| splits.splitting.iter().all(|taken| taken % 2 == it)),
            counts: vec![[0; 2]; 64],
            counted: 1,
            mask: 0,
            common: Default::default(),
            rare: Metered::new(budget)?,
            totals: [0; TOTALS],
            sums: Vec::new(),
            marks: Marks::new(0),
        })
    }

    /// A power of two above every value, when the mask was chosen.
    #[inline(always)]
    pub fn size(&self) -> usize {
        64 * self.common[0].len()
    }

    #[inline(always)]
    pub fn common(&self, heap: usize) -> &[u64] {
        &self.common[heap % 2]
    }

    /// How many heaps had a value, when the mask was chosen.
    pub fn frequency(&self, value: usize) -> u64 {
        self.counts[value].iter().sum()
    }

    /// The mask that makes the fewest heaps rare, and their number.
    pub fn best_mask(&mut self, values: &[V]) -> (Mask, u64) {
        let fresh = values.get(self.counted..).unwrap_or_default();
        let size =
            (fresh.iter().copied().max().unwrap_or_default().index() + 1).next_power_of_two();
        self.counts.resize(size.max(self.counts.len()), [0; 2]);
        for (total, value) in (self.counted + self.parity.unwrap_or(0)..).zip(fresh) {
            self.counts[value.index()][total % 2] += 1;
        }
        self.counted += fresh.len();
        // The Walsh transform of the counts gives rare less common heaps, for each mask.
        let mut excess = Vec::from_iter(self.counts.as_flattened().iter().map(|&it| it as i64));
        for bit in (0..excess.len().ilog2()).map(|place| 1 << place) {
            for low in (0..excess.len()).filter(|index| index & bit == 0) {
                let (without, with) = (excess[low], excess[low | bit]);
                (excess[low], excess[low | bit]) = (without + with, without - with);
            }
        }
        let masks = (0..excess.len()).step_by(if self.parity.is_some() { 1 } else { 2 });
        let best = masks.min_by_key(|&mask| excess[mask]).unwrap_or(0);
        (best, (excess[0] + excess[best]) as u64 / 2)
    }

    pub fn choose(&mut self, values: &[V]) -> Result<(), Stop> {
        let (best, rare) = self.best_mask(values);
        let is_sparse = values.len() >= FIRST_HEAP && SPARSENESS * rare < values.len() as u64;
        let (mask, size) = (if is_sparse && self.has_splits { best } else { 0 }, self.counts.len());
        if mask == self.mask && size == self.size() {
            return Ok(());
        }
        self.forget_mask();
        for (heap, common) in self.common.iter_mut().enumerate() {
            let total = (heap + self.parity.unwrap_or(0)) % 2;
            *common = vec![0; size / 64];
            let is_common = |value: &usize| ((value << 1 | total) & mask).count_ones() % 2 == 1;
            (0..size).filter(is_common).for_each(|value| bits::set(common, value));
        }
        (self.mask, self.sums, self.marks) = (mask, vec![0; TOTALS * size / 64], Marks::new(size));
        for (heap, &value) in values.iter().enumerate().skip(1).take_while(|_| mask != 0) {
            if !bits::has(self.common(heap), value.index()) {
                self.add_rare(heap, value)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn add_rare(&mut self, heap: usize, value: V) -> Result<(), Stop> {
        if self.mask == 0 { Ok(()) } else { self.rare.push((heap as u32, value)) }
    }

    /// Nothing may be asked until one is chosen again.
    pub fn forget_mask(&mut self) {
        (self.mask, self.common) = Default::default();
        self.rare.truncate(0);
        self.forget_totals();
    }

    /// For when some of the last values were wrong.
    pub fn forget_totals(&mut self) {
        self.totals.fill(0);
    }

    /// The least common value that no option of the heap after `values` has, or else the size.
    #[inline(always)]
    pub fn least_common(&mut self, cpu: impl Cpu, values: &[V], splits: &mut Splits) -> usize {
        let (heap, words) = (values.len(), self.size() / 64);
        if self.mask == 0 {
            return self.size();
        }
        for total in splits.splitting.iter().map(|taken| heap - taken) {
            if self.totals[total % TOTALS] != total {
                self.split_with_rare_parts(cpu, &values[..total]);
                splits.steps += self.rare.len();
            }
        }
        for (word, &common) in self.common(heap).iter().enumerate() {
            let mut missing = common;
            for taken in &splits.splitting {
                missing &= !self.sums[(heap - taken) % TOTALS * words + word];
            }
            for value in splits.leaving_one.iter().map(|taken| values[heap - taken].index()) {
                missing &= !(u64::from(value / 64 == word) << (value % 64));
            }
            if missing != 0 {
                return 64 * word + missing.trailing_zeros() as usize;
            }
        }
        self.size()
    }

    /// For the total that follows `values`.
    #[inline(always)]
    fn split_with_rare_parts(&mut self, cpu: impl Cpu, values: &[V]) {
        let (total, words, marks) = (values.len(), self.size() / 64, self.marks.bytes());
        let too_large = self.rare.iter().rev().take_while(|it| it.0 as usize >= total).count();
        let sum = |&(part, value): &(u32, V)| values[total - part as usize] ^ value;
        let (groups, rest) = self.rare[..self.rare.len() - too_large].as_chunks::<{ GROUP / 2 }>();
        for group in groups {
            let mut sums = [V::default(); GROUP / 2];
            sums.iter_mut().zip(group).for_each(|(it, rare)| *it = sum(rare));
            sums.iter().for_each(|sum| marks[sum.index()] = 1);
        }
        rest.iter().for_each(|rare| marks[sum(rare).index()] = 1);
        let sums = &mut self.sums[total % TOTALS * words..][..words];
        for (word, marks) in sums.iter_mut().zip(marks.as_chunks_mut::<64>().0) {
            let halves = marks.as_chunks::<32>().0;
            *word = u64::from(cpu.find_byte(&halves[0], 1))
                | u64::from(cpu.find_byte(&halves[1], 1)) << 32;
            *marks = [0; 64];
        }
        self.totals[total % TOTALS] = total;
    }
}
