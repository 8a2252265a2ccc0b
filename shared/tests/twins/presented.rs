//! A monoid rebuilt from the text of a row, by Knuth and Bendix's completion.

use std::collections::BTreeSet;

/// The exponent of each generator, the last generator first, so that words compare as vectors do.
pub type Word = Vec<u32>;

pub struct Presented {
    letters: Vec<String>,
    /// Each from a word to a lesser one.
    rules: Vec<[Word; 2]>,
    pub p_set: BTreeSet<Word>,
    /// From heap 1 on.
    pub pretending: Vec<Word>,
}

fn divides(word: &Word, other: &Word) -> bool {
    word.iter().zip(other).all(|(part, whole)| part <= whole)
}

fn rewritten(word: &Word, [from, to]: &[Word; 2]) -> Word {
    (0..word.len()).map(|letter| word[letter] - from[letter] + to[letter]).collect()
}

impl Presented {
    /// From a row of `monoids`.
    pub fn new(row: &[String]) -> Self {
        let inside = row[1].strip_prefix('<').unwrap().strip_suffix('>').unwrap();
        let (letters, relations) = inside.split_once(" | ").unwrap();
        let letters = letters.split_terminator(',').rev().map(String::from).collect();
        let mut monoid =
            Self { letters, rules: Vec::new(), p_set: BTreeSet::new(), pretending: Vec::new() };
        let sides = |relation: &str| {
            <[&str; 2]>::from(relation.split_once('=').unwrap()).map(|side| monoid.read(side))
        };
        monoid.complete(relations.split_terminator(", ").map(sides).collect());
        monoid.p_set = row[2].split_whitespace().map(|text| monoid.element(text)).collect();
        monoid.pretending = row[3].split_whitespace().map(|text| monoid.element(text)).collect();
        monoid
    }

    fn read(&self, text: &str) -> Word {
        let mut word = vec![0; self.letters.len()];
        let mut rest = if text == "1" { "" } else { text };
        while !rest.is_empty() {
            let end = rest[1..].find(char::is_alphabetic).map_or(rest.len(), |place| place + 1);
            let letter = rest[..end].trim_end_matches(char::is_numeric);
            let place = self.letters.iter().position(|known| known == letter).unwrap();
            word[place] += rest[letter.len()..end].parse().unwrap_or(1);
            rest = &rest[end..];
        }
        word
    }

    pub fn element(&self, text: &str) -> Word {
        self.least(self.read(text))
    }

    fn complete(&mut self, equations: Vec<[Word; 2]>) {
        let mut waiting: BTreeSet<(Word, [Word; 2])> =
            equations.into_iter().map(|sides| (sides[0].clone(), sides)).collect();
        while let Some((_, sides)) = waiting.pop_first() {
            let mut rule = sides.map(|side| self.least(side));
            rule.sort_by(|one, other| other.cmp(one));
            if rule[0] == rule[1] {
                continue;
            }
            let outdated = self.rules.extract_if(.., |old| divides(&rule[0], &old[0]));
            waiting.extend(outdated.map(|old| (old[0].clone(), old)));
            for old in &self.rules {
                let pairs = || old[0].iter().zip(&rule[0]);
                if pairs().any(|(one, other)| one * other > 0) {
                    let overlap: Word = pairs().map(|(&one, &other)| one.max(other)).collect();
                    let sides = [rewritten(&overlap, old), rewritten(&overlap, &rule)];
                    waiting.insert((overlap, sides));
                }
            }
            self.rules.push(rule);
        }
    }

    fn least(&self, mut word: Word) -> Word {
        while let Some(rule) = self.rules.iter().find(|rule| divides(&rule[0], &word)) {
            word = rewritten(&word, rule);
        }
        word
    }

    pub fn times(&self, word: &Word, other: &Word) -> Word {
        self.least(word.iter().zip(other).map(|(one, other)| one + other).collect())
    }

    /// The elements that the heaps' values generate. They must include the generators.
    pub fn order(&self) -> usize {
        let values: BTreeSet<&Word> = self.pretending.iter().collect();
        assert!(self.letters.iter().all(|letter| values.contains(&self.read(letter))));
        let (mut elements, mut waiting) = (BTreeSet::new(), vec![self.read("1")]);
        while let Some(element) = waiting.pop() {
            assert!(elements.len() < 10_000, "the presentation lacks a relation");
            if elements.insert(element.clone()) {
                waiting.extend(self.letters.iter().map(|it| self.times(&element, &self.read(it))));
            }
        }
        elements.len()
    }

    pub fn is_p(&self, position: &[u64]) -> bool {
        let beside = |image, &heap: &u64| self.times(&image, &self.pretending[heap as usize - 1]);
        self.p_set.contains(&position.iter().fold(self.read("1"), beside))
    }
}
