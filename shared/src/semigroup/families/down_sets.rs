//! Counts the down-sets of many small orders, by size.
//!
//! Call an element *raised* if it is not minimal. A down-set is fixed by the raised elements that
//! are maximal in it, and by which of the minimal ones that lie under none of those it holds. Only
//! the first choice is listed, and the list is short: each raised element brings all below it, and
//! the size is limited. The second choice is free, and gives binomial coefficients.

use super::corner::{Corner, CornerTally};
use super::orders::{Counter, Order};
use crate::budget::{Budget, Stop};
use crate::cpu::Cpu;
use crate::mask::{Mask, Word};

/// A longer list of choices is cut in two, so that it stays in the nearest cache.
const MAX_CHOICES: usize = 512;

/// Its sets hold only the elements that fit the word. All that lie under another do.
#[derive(Clone, Copy, Default)]
pub(super) struct Raised<W> {
    pub itself: W,
    pub under: W,
}

/// Some raised elements, of which none lies under another.
#[derive(Clone, Copy, Default)]
pub(super) struct Choice<W> {
    pub under: W,
    /// How many more elements the down-set may take.
    pub room: i32,
}

/// How many choices leave each room, with each number of minimal elements free.
pub(super) struct Tally {
    pub columns: usize,
    pub counts: Vec<u64>,
}

pub(super) struct DownSets<C, W> {
    cpu: C,
    multiplicity: u32,
    max_size: u32,
    /// In increasing order.
    raised: [Raised<W>; 128],
    choices: Vec<Choice<W>>,
    /// Choices that were put aside: how many each time, and how many raised elements were left.
    waiting: (Vec<Choice<W>>, Vec<(usize, usize)>),
    corner: Corner,
    tally: Tally,
    corner_tally: CornerTally,
}

impl<C: Cpu, W: Word> DownSets<C, W> {
    pub fn new(cpu: C, multiplicity: u32, max_size: u32, max_elements: u32) -> Self {
        let (rows, columns) = (max_size as usize + 1, max_elements as usize + 1);
        Self {
            cpu,
            multiplicity,
            max_size,
            raised: [Raised::default(); 128],
            choices: vec![Choice::default(); 2 * MAX_CHOICES + 1],
            waiting: Default::default(),
            corner: Corner::default(),
            tally: Tally { columns, counts: vec![0; rows * columns] },
            corner_tally: CornerTally::default(),
        }
    }

    /// How many down-sets the orders have in all, of each size from 0 to the limit.
    pub fn by_size(mut self) -> Vec<u128> {
        self.corner_tally.move_to(&mut self.tally);
        // Each entry of the tally stands for x^taken (1 + x)^free. This is Horner's rule in 1 + x.
        let mut counts = vec![0u128; self.max_size as usize + 1];
        let used =
            |row: &[u64]| row.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1);
        let columns = self.tally.counts.chunks(self.tally.columns).map(used).max().unwrap_or(0);
        for free in (0..columns).rev() {
            for size in (1..counts.len()).rev() {
                counts[size] += counts[size - 1];
            }
            for (count, row) in counts.iter_mut().zip(self.tally.counts.rchunks(self.tally.columns))
            {
                *count += u128::from(row[free]);
            }
        }
        counts
    }

    /// Adds to the first `length` choices each of them with `raised`, where that is a choice too.
    #[inline(always)]
    fn extend(&mut self, length: usize, raised: Raised<W>) -> usize {
        let (old, new) = self.choices.split_at_mut(length);
        let mut added = 0;
        for choice in old {
            let room = choice.room - 1 - (raised.under & !choice.under).size() as i32;
            // Always written, and kept or not, since a branch here would be mispredicted.
            new[added] = Choice { under: choice.under | raised.under, room };
            added += usize::from((room >= 0) & (choice.under & raised.itself == W::EMPTY));
        }
        length + added
    }
}

impl<C: Cpu, W: Word> Counter for DownSets<C, W> {
    #[inline(always)]
    fn skips(&mut self, orders: u64) -> bool {
        // Each has just one down-set of size 0.
        if self.max_size == 0 {
            self.tally.counts[0] += orders;
        }
        self.max_size == 0
    }

    #[inline(always)]
    fn add(&mut self, order: Order, budget: &Budget) -> Result<(), Stop> {
        let (multiplicity, max_size) = (self.multiplicity, self.max_size);
        let low = W::truncate(order.elements);
        let high = W::truncate(order.elements.unbounded_shr(multiplicity));
        let steps = W::truncate(order.steps >> (128 - W::BITS));
        let (mut minimal, mut free, mut left) = (low, order.elements.size(), 0);
        for place in high.elements() {
            let under = steps >> (W::BITS - 1 - place) & low;
            let (itself, size) = (W::ONE.unbounded_shl(place + multiplicity), under.size());
            self.raised[left % 128] = Raised { itself, under };
            left += usize::from(size.wrapping_sub(1) < max_size - 1);
            free -= u32::from(size > 0);
            minimal = minimal & !std::hint::select_unpredictable(size > 0, itself, W::EMPTY);
        }
        let in_corner = self.corner.take(self.cpu, &mut self.raised[..left], minimal, max_size);
        left -= in_corner;

        let mut length = 1;
        self.choices[0] = Choice { under: W::EMPTY, room: max_size as i32 };
        loop {
            while left > 0 {
                if length > MAX_CHOICES {
                    self.waiting.0.extend_from_slice(&self.choices[length / 2..length]);
                    self.waiting.1.push((length - length / 2, left));
                    length /= 2;
                    budget.advance(1)?;
                }
                left -= 1;
                length = self.extend(length, self.raised[left % 128]);
            }
            let (choices, tally) = (&self.choices[..length], &mut self.tally);
            if in_corner > 0 {
                self.corner_tally.add(self.cpu, &self.corner, choices, (minimal, free), tally);
            } else {
                for choice in choices {
                    let free = free - (choice.under & minimal).size();
                    tally.counts[choice.room as usize * tally.columns + free as usize] += 1;
                }
            }
            let Some(waiting) = self.waiting.1.pop() else { return Ok(()) };
            (length, left) = waiting;
            let start = self.waiting.0.len() - length;
            self.choices[..length].copy_from_slice(&self.waiting.0[start..]);
            self.waiting.0.truncate(start);
        }
    }
}
