//! The outcomes of all positions of a closure beside all its tests, and the rows read from them.

use smallvec::SmallVec;

use super::Bounds;
use crate::budget::{Budget, Stop};
use crate::octal::misere::Bits;
use crate::octal::rules::{Heap, multisets};

/// How many positions of at most `count` heaps have `heap` as their largest.
pub fn layer_length(count: usize, heap: Heap) -> u64 {
    multisets::count(count - 1, heap)
}

/// One bit for each position of at most a + b heaps, by rank: 1 for P.
pub struct OutcomeTable {
    bounds: Bounds,
    bits: Bits,
    layers: Heap,
    /// [`multisets::rank_term`] by index and heap.
    terms: Vec<Vec<u64>>,
    /// In how many ways a test can go on after its smallest heap.
    larger_parts: u64,
}

impl OutcomeTable {
    /// A table that holds the empty position, and waits for its layers.
    pub fn new(bounds: Bounds, budget: &Budget) -> Result<Self, Stop> {
        let mut bits = Bits::with_capacity(multisets::count(bounds.heaps(), bounds.heap), budget)?;
        bits.push(false)?;
        let terms =
            |index| (0..=bounds.heap).map(|heap| multisets::rank_term(index, heap)).collect();
        let larger_parts = multisets::count(bounds.tests.saturating_sub(1), bounds.heap);
        Ok(Self {
            bounds,
            bits,
            layers: 0,
            terms: (0..bounds.heaps()).map(terms).collect(),
            larger_parts,
        })
    }

    /// Adds the positions whose largest heap is the next.
    pub fn add_layer(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        self.layers += 1;
        self.bits.append(bytes, layer_length(self.bounds.heaps(), self.layers))
    }

    /// The words of a row.
    pub fn row_length(&self) -> usize {
        self.bounds.test_count().div_ceil(64) as usize
    }

    /// Writes the outcome of a position beside each test, as one bit at the test's rank.
    pub fn read_row(&self, position: &[Heap], row: &mut [u64]) {
        row.fill(0);
        if self.bounds.tests == 0 {
            row[0] = self.bits.get(multisets::rank(position)).into();
            return;
        }
        // The tests that differ only in their smallest heap have consecutive ranks.
        let mut larger: SmallVec<[Heap; 8]> = SmallVec::from_elem(0, self.bounds.tests - 1);
        let mut buffer: SmallVec<[Heap; 16]> = SmallVec::from_elem(0, self.bounds.heaps() - 1);
        let (fixed, larger, mut written) = (&mut buffer[..], &mut larger[..], 0);
        let mut write = |bits: u64, count: usize| {
            let wide = u128::from(bits) << (written % 64);
            row[written / 64] |= wide as u64;
            if let Some(next) = row.get_mut(written / 64 + 1) {
                *next |= (wide >> 64) as u64;
            }
            written += count;
        };
        for _ in 0..self.larger_parts {
            fixed[..position.len()].copy_from_slice(position);
            for (sorted, &heap) in (position.len()..).zip(&*larger) {
                let sink = |heap: Heap, other: &mut Heap| {
                    std::mem::replace(other, heap.min(*other)).max(heap)
                };
                fixed[sorted] = fixed[..sorted].iter_mut().fold(heap, sink);
            }
            let end = usize::from(larger.first().copied().unwrap_or(self.bounds.heap)) + 1;
            // The smallest heap starts in front of the fixed ones, where the sums too have
            // consecutive ranks, and then passes them one by one.
            let behind = fixed.iter().zip(&self.terms[1..]);
            let mut rank: u64 = behind.map(|(&heap, terms)| terms[usize::from(heap)]).sum();
            let mut smallest = end.min(fixed[0].into());
            for start in (0..smallest).step_by(Bits::RUN) {
                let count = Bits::RUN.min(smallest - start);
                write(self.bits.run(rank + start as u64, count), count);
            }
            let mut index = 0;
            while smallest < end {
                rank = rank + self.terms[index][smallest] - self.terms[index + 1][smallest];
                index += 1;
                let passed = fixed.get(index).map_or(end, |&heap| end.min(heap.into()));
                for terms in self.terms[index][smallest..passed].chunks(64) {
                    let read = |bits, term: &u64| 2 * bits + u64::from(self.bits.get(rank + term));
                    write(terms.iter().rfold(0, read), terms.len());
                }
                smallest = passed;
            }
            multisets::advance(larger);
        }
    }
}

pub fn row_holds(row: &[u64], rank: u64) -> bool {
    row[(rank / 64) as usize] >> (rank % 64) & 1 == 1
}
