//! Elements as words in the generators, such as `ab2`.

use std::fmt::Write;

use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use super::monoid::{Factors, Monoid};
use super::{Element, IDENTITY};

/// The exponent of each generator.
pub type Word = SmallVec<[u16; 16]>;

const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// The least word of an element, with one more generator, equals the least word of their product.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Relation {
    pub element: Element,
    pub generator: u16,
}

/// A monoid with the least word of each element.
pub struct Words<'a> {
    monoid: &'a Monoid,
    /// Of the elements after the identity.
    factors: Vec<Factors>,
}

impl<'a> Words<'a> {
    /// `None` unless the elements are numbered as [`Monoid`] says.
    pub fn new(monoid: &'a Monoid) -> Option<Self> {
        Some(Self { monoid, factors: monoid.factors()? })
    }

    pub fn monoid(&self) -> &'a Monoid {
        self.monoid
    }

    pub(super) fn factors(&self, element: Element) -> Option<Factors> {
        usize::from(element).checked_sub(1).map(|place| self.factors[place])
    }

    fn letters(&self, element: Element) -> impl Iterator<Item = usize> {
        let steps = std::iter::successors(self.factors(element), |it| self.factors(it.earlier));
        steps.map(|factors| factors.generator)
    }

    pub fn times(&self, first: Element, second: Element) -> Element {
        self.letters(second).fold(first, |product, letter| self.monoid.times(product, letter))
    }

    /// The products of an element and each element.
    pub fn row(&self, element: Element) -> Vec<Element> {
        let mut row = vec![element];
        for &Factors { earlier, generator } in &self.factors {
            row.push(self.monoid.times(row[usize::from(earlier)], generator));
        }
        row
    }

    pub(super) fn word(&self, element: Element) -> Word {
        let mut word: Word = smallvec![0; self.monoid.actions.len()];
        self.letters(element).for_each(|letter| word[letter] += 1);
        word
    }

    pub(super) fn element(&self, word: &Word) -> Element {
        let letters = word.iter().enumerate().flat_map(|(it, &count)| (0..count).map(move |_| it));
        letters.fold(IDENTITY, |product, letter| self.monoid.times(product, letter))
    }

    pub(super) fn sides(&self, Relation { element, generator }: Relation) -> [Word; 2] {
        let mut left = self.word(element);
        left[usize::from(generator)] += 1;
        [left, self.word(self.monoid.times(element, generator.into()))]
    }

    pub fn name(&self, element: Element) -> String {
        spell(&self.word(element))
    }

    /// Such as `<a,b | a2=1, b3=b>`.
    pub fn presentation(&self, relations: &[Relation]) -> String {
        let generators: Vec<_> = (0..self.monoid.actions.len()).map(letter).collect();
        let equation = |&relation| self.sides(relation).each_ref().map(spell).join("=");
        let equations: Vec<_> = relations.iter().map(equation).collect();
        format!("<{} | {}>", generators.join(","), equations.join(", "))
    }
}

/// After `Z` come `a'`, `b'`, and so on.
fn letter(generator: usize) -> String {
    let primes = "'".repeat(generator / LETTERS.len());
    format!("{}{primes}", char::from(LETTERS[generator % LETTERS.len()]))
}

fn spell(word: &Word) -> String {
    let mut text = String::new();
    for (generator, &count) in word.iter().enumerate().filter(|&(_, &count)| count > 0) {
        text += &letter(generator);
        if count > 1 {
            let _ = write!(text, "{count}");
        }
    }
    if text.is_empty() { "1".into() } else { text }
}
