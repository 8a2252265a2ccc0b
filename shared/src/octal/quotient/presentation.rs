//! A short list of relations that defines a monoid.
//!
//! Take the words that are not the least of their element, though all that divide them are. With
//! each set equal to its least word, they rewrite any word to its least, so they define the monoid.
//! A relation is then dropped if a chain of others, with no later generator, joins its sides; so the
//! first relations define the submonoid of the first generators. The search for chains is bounded,
//! and a large monoid may keep some that it could do without.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;

use super::Element;
use super::monoid::Factors;
use super::words::{Relation, Word, Words};
use crate::budget::{Budget, Stop};

// Stored presentations depend on these.
const STEPS_IN_ALL: usize = 1 << 20;
const STEPS_FOR_A_CHAIN: usize = 1 << 13;
/// How many letters more than the longer side the words of a chain may have.
const DETOUR: u32 = 3;

/// In the order of their left sides.
pub fn relations(words: &Words, budget: &Budget) -> Result<Vec<Relation>, Stop> {
    let rules = rewriting_rules(words, budget)?;
    let _reserved =
        budget.reserve((rules.len() * (256 + 8 * words.monoid().actions.len())) as u64)?;
    let mut sorted: Vec<Equation> = rules.iter().map(|&it| Equation::new(it, words)).collect();
    sorted.sort_by_key(|equation| (equation.relation.generator, equation.length()));
    let steps = STEPS_FOR_A_CHAIN.min(STEPS_IN_ALL / rules.len().max(1));
    let mut equations = Vec::new();
    for of_generator in sorted.chunk_by(|a, b| a.relation.generator == b.relation.generator) {
        let first = equations.len();
        equations.extend_from_slice(of_generator);
        for place in (first..equations.len()).rev() {
            budget.advance(1)?;
            let equation = equations.swap_remove(place);
            if !equation.follows_from(&equations, steps) {
                equations.push(equation);
            }
        }
    }
    equations.sort_by_key(|equation| (equation.relation.generator, equation.relation.element));
    Ok(equations.iter().map(|equation| equation.relation).collect())
}

fn rewriting_rules(words: &Words, budget: &Budget) -> Result<Vec<Relation>, Stop> {
    let (monoid, mut rules) = (words.monoid(), Vec::new());
    let stays_least = |earlier, generator| {
        words.factors(monoid.times(earlier, generator)) == Some(Factors { earlier, generator })
    };
    for element in 0..monoid.order() as Element {
        budget.advance(1)?;
        let word = words.word(element);
        let without = |letter: usize| {
            let mut shorter = word.clone();
            shorter[letter] -= 1;
            words.element(&shorter)
        };
        let letters = (0..word.len()).filter(|&letter| word[letter] > 0);
        let divisors: Vec<Element> = letters.map(without).collect();
        let last = words.factors(element).map_or(0, |factors| factors.generator);
        for generator in last..word.len() {
            let is_minimal = divisors.iter().all(|&divisor| stays_least(divisor, generator));
            if is_minimal && !stays_least(element, generator) {
                rules.push(Relation { element, generator: generator as u16 });
            }
        }
    }
    Ok(rules)
}

#[derive(Clone)]
struct Equation {
    relation: Relation,
    sides: [Word; 2],
    sketches: [u64; 2],
    lengths: [u32; 2],
}

/// A bit for each letter, by its remainder. Most tests of division end here.
fn sketch(word: &Word) -> u64 {
    word.iter().enumerate().fold(0, |bits, (it, &count)| bits | u64::from(count > 0) << (it % 64))
}

impl Equation {
    fn new(relation: Relation, words: &Words) -> Self {
        let sides = words.sides(relation);
        let lengths = sides.each_ref().map(|side| side.iter().copied().map(u32::from).sum());
        Self { relation, sketches: sides.each_ref().map(sketch), lengths, sides }
    }

    fn length(&self) -> u32 {
        self.lengths[0].max(self.lengths[1])
    }

    /// Rewrites the two sides by turns, the shortest words first, until they meet or one is stuck.
    fn follows_from(&self, others: &[Self], mut steps: usize) -> bool {
        let [left, right] = self.sides.clone();
        let mut origins = HashMap::from_iter([(left.clone(), 0), (right.clone(), 1)]);
        let mut waiting = [(self.lengths[0], left), (self.lengths[1], right)]
            .map(|start| BinaryHeap::from([Reverse(start)]));
        for origin in [0, 1].into_iter().cycle() {
            let Some(Reverse((length, word))) = waiting[origin].pop() else { break };
            let Some(rest) = steps.checked_sub(1 + others.len() / 32) else { break };
            let letters = sketch(&word);
            steps = rest;
            for (other, from) in others.iter().flat_map(|other| [(other, 0), (other, 1)]) {
                let (old, new) = (&other.sides[from], &other.sides[1 - from]);
                if other.sketches[from] & !letters != 0
                    || length + other.lengths[1 - from]
                        > other.lengths[from] + self.length() + DETOUR
                    || old.iter().zip(&word).any(|(old, has)| old > has)
                {
                    continue;
                }
                steps = steps.saturating_sub(4);
                let next: Word = (0..word.len()).map(|it| word[it] - old[it] + new[it]).collect();
                match origins.insert(next.clone(), origin) {
                    Some(known) if known != origin => return true,
                    Some(_) => {}
                    None => {
                        let length = length + other.lengths[1 - from] - other.lengths[from];
                        waiting[origin].push(Reverse((length, next)));
                    }
                }
            }
        }
        false
    }
}
