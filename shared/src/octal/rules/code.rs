//! Codes: which moves a game allows, by the number of counters that they take.

use smallvec::{SmallVec, smallvec};

/// The bits of a digit. Bit n lets a move leave n heaps.
pub const NO_HEAP: u8 = 1;
pub const ONE_HEAP: u8 = 2;
pub const TWO_HEAPS: u8 = 4;
pub const THREE_HEAPS: u8 = 8;
pub const SPLITS: u8 = TWO_HEAPS | THREE_HEAPS;

/// What a move leaves of a heap: sizes, ascending. None is 0.
pub type Parts = SmallVec<[u64; 3]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    /// Written as digits.
    Digits,
    /// Written as the numbers that may be taken. Every digit is 0 or 3.
    Subtraction,
    /// The code `4.0`, but the two heaps must differ.
    Grundy,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Code {
    pub family: Family,
    /// The digits that are not 0 and do not repeat, each after its place, in order.
    pub digits: Vec<(u64, u8)>,
    /// The place of the last digit that does not repeat.
    pub length: u64,
    /// The digits after that, for ever. There are none in a finite code.
    pub repeating: Vec<u8>,
}

impl Code {
    /// In its shortest form. The digit before the point comes first.
    pub fn new(mut digits: Vec<u8>, mut repeating: Vec<u8>) -> Self {
        let is_made_of =
            |length: &usize| repeating.chunks(*length).all(|it| *it == repeating[..*length]);
        repeating.truncate((1..repeating.len()).find(is_made_of).unwrap_or(repeating.len()));
        if repeating.is_empty() {
            repeating.push(0);
        }
        while digits.len() > 1 && digits.last() == repeating.last() {
            digits.pop();
            repeating.rotate_right(1);
        }
        if repeating == [0] {
            repeating.clear();
        }
        let length = digits.len() as u64 - 1;
        let digits = (0..).zip(digits).filter(|&(_, digit)| digit != 0).collect();
        Self { family: Family::Digits, digits, length, repeating }
    }

    pub fn subtraction(numbers: &std::collections::BTreeSet<u64>) -> Self {
        Self {
            family: Family::Subtraction,
            digits: numbers.iter().map(|&taken| (taken, NO_HEAP | ONE_HEAP)).collect(),
            length: numbers.last().copied().unwrap_or(0),
            repeating: Vec::new(),
        }
    }

    pub fn grundy() -> Self {
        Self { family: Family::Grundy, ..Self::new(vec![TWO_HEAPS], Vec::new()) }
    }

    pub fn is_finite(&self) -> bool {
        self.repeating.is_empty()
    }

    pub fn digit(&self, taken: u64) -> u8 {
        if taken > self.length && !self.is_finite() {
            return self.repeating
                [((taken - self.length - 1) % self.repeating.len() as u64) as usize];
        }
        let place = self.digits.binary_search_by_key(&taken, |&(taken, _)| taken);
        place.map_or(0, |place| self.digits[place].1)
    }

    /// The bits that some repeating digit has.
    pub fn repeating_bits(&self) -> u8 {
        self.repeating.iter().fold(0, |bits, digit| bits | digit)
    }

    /// The most heaps that a move leaves, or 1 if that is more.
    pub fn most_parts(&self) -> u64 {
        let bits = self.digits.iter().fold(self.repeating_bits(), |bits, (_, digit)| bits | digit);
        (bits | ONE_HEAP).ilog2().into()
    }

    /// The numbers of counters whose digits have one of `bits`, ascending. They may never end.
    pub fn takes(&self, bits: u8) -> impl Iterator<Item = u64> {
        let block = if self.repeating_bits() & bits == 0 { &[][..] } else { &self.repeating };
        let repeating = (self.length + 1..).zip(block.iter().copied().cycle());
        let all = self.digits.iter().copied().chain(repeating);
        all.filter(move |(_, digit)| digit & bits != 0).map(|(taken, _)| taken)
    }

    /// The totals that a move can leave of a heap in so many parts, descending.
    pub fn totals(&self, heap: u64, parts: u64) -> impl Iterator<Item = u64> {
        let least = if self.family == Family::Grundy { 3 } else { parts };
        let totals = self.takes(1 << parts).map_while(move |taken| heap.checked_sub(taken));
        totals.take_while(move |&total| total >= least)
    }

    pub fn takes_whole(&self, heap: u64) -> bool {
        self.digit(heap) & NO_HEAP != 0
    }

    /// What the moves that do not split can leave of a heap, with 0 for nothing.
    pub fn remainders(&self, heap: u64) -> impl Iterator<Item = u64> {
        self.takes_whole(heap).then_some(0).into_iter().chain(self.totals(heap, 1))
    }

    /// The most that the smaller of two heaps can have, of this total.
    #[inline]
    pub fn half(&self, total: u64) -> u64 {
        total.saturating_sub((self.family == Family::Grundy).into()) / 2
    }

    pub fn has_move(&self, heap: u64) -> bool {
        self.takes_whole(heap) || (1..=3).any(|parts| self.totals(heap, parts).next().is_some())
    }

    pub fn option_count(&self, heap: u64) -> u64 {
        // The partitions of n into three parts number n² / 12, to the nearest.
        let triples = |total: u64| total.saturating_mul(total).saturating_add(6) / 12;
        let pairs = self.totals(heap, 2).map(|total| self.half(total));
        let splits = pairs.chain(self.totals(heap, 3).map(triples));
        splits.fold(self.remainders(heap).count() as u64, u64::saturating_add)
    }

    pub fn options(&self, heap: u64) -> impl Iterator<Item = Parts> {
        let whole = self.remainders(heap).map(|left| Parts::from_iter((left > 0).then_some(left)));
        let pairs = |total| (1..=self.half(total)).map(move |a| smallvec![a, total - a]);
        let triples = |total: u64| {
            let from =
                move |a: u64| (a..=(total - a) / 2).map(move |b| smallvec![a, b, total - a - b]);
            (1..=total / 3).flat_map(from)
        };
        whole
            .chain(self.totals(heap, 2).flat_map(pairs))
            .chain(self.totals(heap, 3).flat_map(triples))
    }

    /// The fewest counters that a move takes for each heap that it adds, rounded down.
    pub fn cheapest_split(&self) -> Option<u64> {
        let triple = self.takes(THREE_HEAPS).next().map(|taken| taken / 2);
        self.takes(TWO_HEAPS).next().into_iter().chain(triple).min()
    }
}
