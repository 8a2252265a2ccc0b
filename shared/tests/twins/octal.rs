//! The slow twin: everything straight from its definition, with no code of the crate.

use std::collections::{BTreeSet, HashMap};

/// Heap sizes, ascending.
pub type Position = Vec<u64>;

pub struct Twin {
    digits: Vec<u32>,
    /// By position and number of Nim heaps of one and of two.
    misere_values: HashMap<(Position, u32, u32), u32>,
    outcomes: HashMap<Position, bool>,
}

fn mex(values: impl IntoIterator<Item = u32>) -> u32 {
    let values: BTreeSet<u32> = values.into_iter().collect();
    (0..).find(|value| !values.contains(value)).unwrap()
}

pub fn sum(first: &[u64], second: &[u64]) -> Position {
    let mut sum = [first, second].concat();
    sum.sort_unstable();
    sum
}

pub fn name(position: &[u64]) -> String {
    let sizes: Vec<_> = position.iter().map(u64::to_string).collect();
    if sizes.is_empty() { "0".into() } else { sizes.join("+") }
}

/// The positions of at most `heaps` heaps of at most `largest`, least first.
pub fn positions(heaps: u64, largest: u64) -> Vec<Position> {
    let mut all = BTreeSet::from([(0, vec![])]);
    for _ in 0..heaps {
        for (count, position) in all.clone() {
            all.extend((1..=largest).map(|heap| (count + 1, sum(&position, &[heap]))));
        }
    }
    all.into_iter().map(|(_, position)| position).collect()
}

impl Twin {
    pub fn new(code: &str) -> Self {
        let digits = code.chars().filter_map(|digit| digit.to_digit(8)).collect();
        Self { digits, misere_values: HashMap::new(), outcomes: HashMap::new() }
    }

    pub fn heap_options(&self, heap: u64) -> Vec<Position> {
        let mut options = Vec::new();
        for (taken, digit) in (0..=heap).zip(&self.digits) {
            let left = heap - taken;
            if digit & 1 != 0 && left == 0 {
                options.push(vec![]);
            }
            if digit & 2 != 0 && left > 0 {
                options.push(vec![left]);
            }
            if digit & 4 != 0 {
                options.extend((1..=left / 2).map(|part| vec![part, left - part]));
            }
        }
        options
    }

    /// Each move as its heap, what it leaves of that heap, and the position after it.
    pub fn moves(&self, position: &[u64]) -> BTreeSet<(u64, Position, Position)> {
        let mut moves = BTreeSet::new();
        for (index, &heap) in position.iter().enumerate() {
            let others = [&position[..index], &position[index + 1..]].concat();
            for left in self.heap_options(heap) {
                moves.insert((heap, left.clone(), sum(&others, &left)));
            }
        }
        moves
    }

    pub fn is_misere_p(&mut self, position: &[u64]) -> bool {
        if let Some(&known) = self.outcomes.get(position) {
            return known;
        }
        let moves = self.moves(position);
        let is_p = !moves.is_empty() && moves.iter().all(|(.., after)| !self.is_misere_p(after));
        self.outcomes.insert(position.to_vec(), is_p);
        is_p
    }

    pub fn grundy_values(&self, to: u64) -> Vec<u32> {
        let mut values = vec![0];
        for heap in 1..=to {
            let options = self.heap_options(heap);
            values.push(mex(options.iter().map(|option| nim_sum(&values, option))));
        }
        values
    }

    /// The misère Grundy value beside Nim heaps of one and of two.
    pub fn misere_value(&mut self, position: &[u64], ones: u32, twos: u32) -> u32 {
        let key = (position.to_vec(), ones, twos);
        if let Some(&known) = self.misere_values.get(&key) {
            return known;
        }
        let moves = self.moves(position).into_iter();
        let mut values: Vec<_> =
            moves.map(|(.., after)| self.misere_value(&after, ones, twos)).collect();
        if ones > 0 {
            values.push(self.misere_value(position, ones - 1, twos));
        }
        if twos > 0 {
            values.extend([0, 1].map(|left| self.misere_value(position, ones + left, twos - 1)));
        }
        let value = if values.is_empty() { 1 } else { mex(values) };
        self.misere_values.insert(key, value);
        value
    }

    pub fn row(&mut self, position: &[u64], tests: &[Position]) -> Vec<bool> {
        tests.iter().map(|test| self.is_misere_p(&sum(position, test))).collect()
    }

    /// The classes of a closure in the order of their names, each with its least member first.
    pub fn classes(&mut self, heap: u64, heaps: u64, test_heaps: u64) -> Vec<Vec<Position>> {
        let tests = positions(test_heaps, heap);
        let (mut classes, mut places) = (Vec::new(), HashMap::new());
        for position in positions(heaps, heap) {
            let place = *places.entry(self.row(&position, &tests)).or_insert(classes.len());
            classes.resize(classes.len().max(place + 1), Vec::new());
            classes[place].push(position);
        }
        classes
    }
}

pub fn nim_sum(values: &[u32], position: &[u64]) -> u32 {
    position.iter().fold(0, |sum, &heap| sum ^ values[heap as usize])
}

/// An octal code of up to five digits; one in six starts with 4.
pub fn random_code(random: &mut fastrand::Rng) -> String {
    let digits: String = (0..random.usize(1..=5)).map(|_| random.digit(8)).collect();
    format!("{}.{digits}", if random.u8(..6) == 0 { 4 } else { 0 })
}

/// A code, a last heap, and the heaps in a position and in a test.
pub fn random_closure(random: &mut fastrand::Rng) -> (String, u64, u64, u64) {
    let (positions, tests) = (random.u64(1..=3), random.u64(0..=3));
    (random_code(random), random.u64(3..=11 - (positions + tests).max(3)), positions, tests)
}
