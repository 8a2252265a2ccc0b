//! The *corner* of an order: a few minimal elements, with maximal ones that lie over those alone.
//!
//! Its down-sets are tabulated once for the order, for each subset of its minimal elements that the
//! rest may force in. That takes its raised elements, the most often chosen, out of the listing.

use super::down_sets::{Choice, Raised, Tally};
use crate::cpu::Cpu;
use crate::mask::{Mask, Word};

/// With these, a set of minimal elements leaves a byte's top bit free, and eight sets fit a word.
const MAX_MINIMAL: u32 = 7;
const MAX_RAISED: usize = 8;
const MAX_ELEMENTS: usize = MAX_MINIMAL as usize + MAX_RAISED;
/// A smaller corner saves less than its table costs.
const MIN_MINIMAL: u32 = 3;
const EACH_BYTE: u64 = u64::MAX / 255;

/// In z, whose power counts the corner's elements that are left out of a down-set.
type Polynomial<N> = [N; MAX_ELEMENTS + 1];

/// At `[a][b]`, z^a (1 + z)^b.
static BINOMIALS: [[Polynomial<u16>; 16]; 16] = {
    let (mut table, mut index) = ([[[0; 16]; 16]; 16], 0);
    while index < 16 * 16 * 16 {
        let (a, b, power) = (index / 256, index / 16 % 16, index % 16);
        table[a][b][power] = match (b, power) {
            (0, _) => (power == a) as u16,
            (_, 0) => table[a][b - 1][0],
            _ => table[a][b - 1][power] + table[a][b - 1][power - 1],
        };
        index += 1;
    }
    table
};

pub(super) struct Corner {
    minimal: u64,
    raised: usize,
    /// By the packed set of the minimal elements that may be left out.
    down_sets: [Polynomial<u16>; 1 << MAX_MINIMAL],
}

impl Default for Corner {
    fn default() -> Self {
        Self { minimal: 0, raised: 0, down_sets: [[0; _]; _] }
    }
}

impl Corner {
    /// Takes some of `raised`, and says how many. The others move to the front, in order.
    #[inline(always)]
    pub fn take<W: Word>(
        &mut self,
        cpu: impl Cpu,
        raised: &mut [Raised<W>],
        minimal: W,
        max_size: u32,
    ) -> usize {
        let limit = (raised.len() as u32 / 2).min(max_size / 2).min(MAX_MINIMAL);
        if limit < MIN_MINIMAL {
            return 0;
        }
        let under_any = raised.iter().fold(W::EMPTY, |all, raised| all | raised.under);
        let outside = !minimal.word(0).resized::<W>();
        let (mut unders, mut taken, mut base) = ([0; MAX_RAISED + 1], 0, 0u64);
        for index in 0..raised.len() {
            let Raised { itself, under } = raised[index];
            let wider = base | under.word(0);
            let fits = (itself & under_any | under & outside == W::EMPTY)
                & (wider.size() <= limit)
                & (taken < MAX_RAISED);
            (unders[taken], raised[index - taken]) = (under.word(0), raised[index]);
            base = std::hint::select_unpredictable(fits, wider, base);
            taken += usize::from(fits);
        }
        (self.minimal, self.raised) = (base, taken);
        let packed = unders[..taken].iter().fold(0, |all, &it| all << 8 | cpu.extract(it, base));
        self.tabulate(packed);
        taken
    }

    /// Each byte of `unders` is the packed set that lies under one raised element.
    #[inline(always)]
    fn tabulate(&mut self, unders: u64) {
        let size = self.minimal.size();
        let table = &mut self.down_sets[..1 << size];
        // First for those that leave out exactly this set, and so all that lies over it.
        for (left_out, entry) in (0u64..).zip(table.iter_mut()) {
            let met = (unders & (left_out * EACH_BYTE)) + 0x7f * EACH_BYTE;
            let over = (met & (0x80 * EACH_BYTE)).size() as usize;
            *entry = BINOMIALS[(left_out.size() as usize + over) % 16][(self.raised - over) % 16];
        }
        for element in 0..size {
            for block in table.chunks_exact_mut(2 << element) {
                let (without, with) = block.split_at_mut(1 << element);
                for (sum, &term) in with.iter_mut().zip(&*without) {
                    *sum = std::array::from_fn(|power| sum[power] + term[power]);
                }
            }
        }
    }
}

/// As [`Tally`], by the room that is left if all the corner is taken, plus [`MAX_ELEMENTS`].
#[derive(Default)]
pub(super) struct CornerTally {
    polynomials: Vec<Polynomial<u32>>,
    added: usize,
}

impl CornerTally {
    /// The order has `free` minimal elements, of which `minimal` fit the word.
    #[inline(always)]
    pub fn add<W: Word>(
        &mut self,
        cpu: impl Cpu,
        corner: &Corner,
        choices: &[Choice<W>],
        (minimal, free): (W, u32),
        tally: &mut Tally,
    ) {
        // Coefficients are below 2^13, so this is long before a sum could pass 32 bits.
        if self.polynomials.is_empty() || self.added > 1 << 17 {
            self.move_to(tally);
            self.polynomials.resize(tally.counts.len() + MAX_ELEMENTS * tally.columns, [0; _]);
        }
        self.added += choices.len();
        let (minimal, free) =
            (minimal & !corner.minimal.resized::<W>(), free - corner.minimal.size());
        for choice in choices {
            let unforced = cpu.extract(!choice.under.word(0), corner.minimal);
            let row =
                choice.room as usize + MAX_ELEMENTS - corner.raised - unforced.size() as usize;
            let column = (free - (choice.under & minimal).size()) as usize;
            let sum = &mut self.polynomials[row * tally.columns + column];
            let term = corner.down_sets[unforced as usize % (1 << MAX_MINIMAL)];
            *sum = std::array::from_fn(|power| sum[power] + u32::from(term[power]));
        }
    }

    #[inline(never)]
    pub fn move_to(&mut self, tally: &mut Tally) {
        let columns = tally.columns;
        let is_used = |sum: &Polynomial<u32>| sum.iter().fold(0, |any, count| any | count) > 0;
        for (cell, sum) in self.polynomials.iter_mut().enumerate().filter(|it| is_used(it.1)) {
            for (power, count) in std::mem::take(sum).into_iter().enumerate() {
                // A down-set that is too large leaves less than no room.
                let cell = (cell + power * columns).checked_sub(MAX_ELEMENTS * columns);
                if let Some(cell) = cell.filter(|_| count > 0) {
                    tally.counts[cell] += u64::from(count);
                }
            }
        }
        self.added = 0;
    }
}
