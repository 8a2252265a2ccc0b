//! The slow twin: everything straight from its definition, with no code of the crate.

use std::collections::{BTreeSet, HashMap};

/// Heap sizes, ascending.
pub type Position = Vec<u64>;

pub struct Twin {
    /// By the counters taken, and then those that repeat.
    digits: Vec<u32>,
    repeating: Vec<u32>,
    has_equal_splits: bool,
    listed: HashMap<u64, Vec<Position>>,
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
    /// The game is a code, `grundy`, `subtract(...)` or `rules(...)`.
    pub fn new(game: &str) -> Self {
        let (word, list) = game.trim_end_matches(')').split_once('(').unwrap_or((game, ""));
        let numbers = |text: &str, between| -> Vec<u64> {
            text.split(between).map(|it| it.parse().unwrap()).filter(|&it| it > 0).collect()
        };
        let hexadecimal =
            |text: &str| Vec::from_iter(text.chars().filter_map(|it| it.to_digit(16)));
        let (once, repeating) = word.split_once('[').unwrap_or((word, ""));
        let (mut digits, mut listed) = (Vec::new(), HashMap::new());
        match word {
            "grundy" => digits.push(4),
            "subtract" => {
                for taken in numbers(list, ',') {
                    digits.resize(digits.len().max(taken as usize + 1), 0);
                    digits[taken as usize] = 3;
                }
            }
            "rules" => {
                for (heap, options) in list.split(';').map(|row| row.split_once(':').unwrap()) {
                    let options =
                        options.split_terminator(',').map(|it| sum(&numbers(it, '+'), &[]));
                    listed.insert(heap.parse().unwrap(), options.collect());
                }
            }
            _ => digits = hexadecimal(once),
        }
        Self {
            digits,
            repeating: hexadecimal(repeating),
            has_equal_splits: word != "grundy",
            listed,
            misere_values: HashMap::new(),
            outcomes: HashMap::new(),
        }
    }

    fn digit(&self, taken: u64) -> u32 {
        match (taken as usize).checked_sub(self.digits.len()) {
            None => self.digits[taken as usize],
            Some(past) => past.checked_rem(self.repeating.len()).map_or(0, |it| self.repeating[it]),
        }
    }

    /// Whether a code lets a heap become these.
    pub fn allows(&self, heap: u64, parts: &[u64]) -> bool {
        self.digit(heap - parts.iter().sum::<u64>()) >> parts.len() & 1 == 1
    }

    fn each_option(&self, heap: u64, mut visit: impl FnMut(&[u64])) {
        self.listed.get(&heap).into_iter().flatten().for_each(|option| visit(option));
        let last = if self.repeating.is_empty() { self.digits.len() as u64 } else { heap };
        for taken in 0..=heap.min(last) {
            let (left, digit) = (heap - taken, self.digit(taken));
            if digit & 1 != 0 && left == 0 {
                visit(&[]);
            }
            if digit & 2 != 0 && left > 0 {
                visit(&[left]);
            }
            for a in (1..=left / 2).take_while(|_| digit >= 4) {
                if digit & 4 != 0 && (self.has_equal_splits || 2 * a < left) {
                    visit(&[a, left - a]);
                }
                if digit & 8 != 0 {
                    (a..=(left - a) / 2).for_each(|b| visit(&[a, b, left - a - b]));
                }
            }
        }
    }

    pub fn heap_options(&self, heap: u64) -> Vec<Position> {
        let mut options = Vec::new();
        self.each_option(heap, |option| options.push(option.to_vec()));
        options
    }

    /// The same game up to a heap, as `rules(...)`.
    pub fn as_table(&self, last: u64) -> String {
        table((1..=last).map(|heap| self.heap_options(heap)))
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
            let mut is_reached = Vec::new();
            self.each_option(heap, |option| {
                let value = nim_sum(&values, option) as usize;
                is_reached.resize(is_reached.len().max(value + 1), false);
                is_reached[value] = true;
            });
            values.push(is_reached.iter().take_while(|&&it| it).count() as u32);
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

/// From the options of the heaps 1, 2, ...
fn table(options: impl Iterator<Item = Vec<Position>>) -> String {
    let row = |(heap, options): (u64, Vec<Position>)| {
        format!("{heap}:{}", Vec::from_iter(options.iter().map(|it| name(it))).join(","))
    };
    format!("rules({})", Vec::from_iter((1..).zip(options).map(row)).join(";"))
}

/// A game that is seldom octal. A table ends at heap `last`, and its moves may add counters.
pub fn random_game(random: &mut fastrand::Rng, last: u64) -> String {
    let digits = |random: &mut fastrand::Rng, counts, base| -> String {
        (0..random.usize(counts)).map(|_| random.digit(base).to_ascii_uppercase()).collect()
    };
    let first = random.choice(["0", "0", "0", "0", "0", "0", "4", "8", "C"]).unwrap();
    match random.u8(..16) {
        0 => "grundy".into(),
        1..=2 => {
            let numbers =
                Vec::from_iter((0..random.u8(1..=4)).map(|_| random.u8(1..=8).to_string()));
            format!("subtract({})", numbers.join(","))
        }
        3..=7 => format!("{first}.{}", digits(random, 1..=3, 16)),
        8..=11 => {
            let base = random.choice([4, 4, 8, 16]).unwrap();
            format!("{first}.{}[{}]", digits(random, 0..=3, base), digits(random, 1..=3, base))
        }
        _ => {
            let (most_parts, may_add) = (random.u8(1..=4), random.bool());
            table((1..=last).map(|heap| {
                let options = (0..random.u8(..5)).map(|_| {
                    let parts = (0..random.u8(..=most_parts)).map(|_| random.u64(..heap));
                    sum(&Vec::from_iter(parts.filter(|&part| part > 0)), &[])
                });
                // Much more would leave a plain search too many positions.
                let most = heap + if may_add { 2 } else { 0 };
                options.filter(|option| option.iter().sum::<u64>() <= most).collect()
            }))
        }
    }
}

/// A code, a last heap, and the heaps in a position and in a test.
pub fn random_closure(random: &mut fastrand::Rng) -> (String, u64, u64, u64) {
    let (positions, tests) = (random.u64(1..=3), random.u64(0..=3));
    (random_code(random), random.u64(3..=11 - (positions + tests).max(3)), positions, tests)
}
