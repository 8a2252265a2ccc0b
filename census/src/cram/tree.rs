//! The top of the search, over stages: what their outputs prove, and which to run next.
//!
//! A search for an option with some value stops at the first that has it. So only one question is
//! sure to be needed at a time, and the others are offered in order of the chance that they will be.

use std::rc::Rc;

use foldhash::HashMap;
use gamesweep_shared::cram::Play;
use gamesweep_shared::cram::solver::Position;

use super::questions::{HasValue, Question};
use crate::contract::*;

/// A question that is less likely to be needed is not offered yet. That keeps planning cheap.
const LEAST_CHANCE: f64 = 0.1;

/// The moves that are made in the plan. More make smaller units, and each costs a write to disk.
pub fn depth(position: &Position) -> u32 {
    match position.hardness() {
        ..=18 => 0,
        19..=22 => 1,
        23..=26 => 2,
        27.. => 3,
    }
}

/// About the visits that its value takes.
pub fn cost(position: &Position) -> f64 {
    f64::from(position.hardness()).exp2()
}

pub struct Offer {
    pub stage: Stage,
    pub chance: f64,
    pub cost: f64,
}

#[derive(Clone, Copy)]
struct Place {
    depth: u32,
    /// That what is asked here will be needed. It only rises as stages finish.
    chance: f64,
    cost: f64,
}

enum Search {
    Found,
    /// With the chance that no option has the value.
    Pending(f64),
    Exhausted,
}

/// One pass over the outputs.
pub struct Walk<'a> {
    outputs: &'a dyn Outputs,
    play: Play,
    options: HashMap<Position, Rc<[Position]>>,
    /// The finished questions that were read, with their costs.
    pub answered: Vec<(Question, f64)>,
    pub offers: Vec<Offer>,
}

impl<'a> Walk<'a> {
    pub fn new(outputs: &'a dyn Outputs, play: Play) -> Self {
        Self {
            outputs,
            play,
            options: HashMap::default(),
            answered: Vec::new(),
            offers: Vec::new(),
        }
    }

    /// The least value that no option has, through questions `depth` moves down, at least one.
    pub fn value(&mut self, position: &Position, depth: u32) -> Result<Option<u32>, ReadError> {
        let mut place = Place { depth, chance: 1.0, cost: cost(position) };
        let (mut value, mut is_pending) = (0, false);
        while place.chance >= LEAST_CHANCE {
            match self.seek(position, value, place)? {
                Search::Found => {}
                Search::Exhausted => return Ok((!is_pending).then_some(value)),
                Search::Pending(none) => {
                    // Answers about smaller values make later questions cheaper, so they go first.
                    place.chance *= 0.6 * (1.0 - none);
                    is_pending = true;
                }
            }
            value += 1;
        }
        Ok(None)
    }

    /// Looks for an option that has `value`.
    fn seek(&mut self, position: &Position, value: u32, place: Place) -> Result<Search, ReadError> {
        let options = self.options.entry(position.clone());
        let options = Rc::clone(options.or_insert_with(|| position.options().into()));
        let (earlier_offers, mut none, mut is_pending) = (self.offers.len(), 1.0, false);
        let (depth, cost) = (place.depth - 1, place.cost / options.len() as f64);
        for (rank, option) in (0u32..).zip(options.iter()) {
            let chance = place.chance * none;
            let answer = match chance >= LEAST_CHANCE {
                true => self.has_value(option, value, Place { depth, chance, cost })?,
                false => None,
            };
            match answer {
                Some(true) => {
                    self.offers.truncate(earlier_offers);
                    return Ok(Search::Found);
                }
                Some(false) => {}
                None => {
                    // The more options have failed, the likelier it is that all will.
                    none *= f64::from(rank + 3) / f64::from(rank + 4);
                    is_pending = true;
                }
            }
        }
        Ok(if is_pending { Search::Pending(none) } else { Search::Exhausted })
    }

    fn has_value(
        &mut self,
        position: &Position,
        value: u32,
        mut place: Place,
    ) -> Result<Option<bool>, ReadError> {
        if let Some(known) = position.final_value() {
            return Ok(Some(known == value));
        }
        if place.depth == 0 || !position.is_whole() {
            return self.ask(Question::new(position, value, self.play), place);
        }
        // No option may have the value, and each smaller one must be had.
        let (earlier_offers, mut is_pending) = (self.offers.len(), false);
        for sought in [value].into_iter().chain(0..value) {
            match (self.seek(position, sought, place)?, sought == value) {
                (Search::Found, true) | (Search::Exhausted, false) => {
                    self.offers.truncate(earlier_offers);
                    return Ok(Some(false));
                }
                (Search::Found, false) | (Search::Exhausted, true) => {}
                (Search::Pending(none), is_value) => {
                    place.chance *= if is_value { none } else { 1.0 - none };
                    is_pending = true;
                }
            }
        }
        Ok((!is_pending).then_some(true))
    }

    fn ask(&mut self, question: Question, place: Place) -> Result<Option<bool>, ReadError> {
        let (Place { chance, cost, .. }, answer) =
            (place, self.outputs.folded::<HasValue>(&question)?);
        match answer {
            Some(_) => self.answered.push((question, cost)),
            None => self.offers.push(Offer { stage: question.stage(), chance, cost }),
        }
        Ok(answer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use gamesweep_shared::budget::Budget;
    use gamesweep_shared::cram;

    /// Real trees are deep only on boards that take hours.
    #[test]
    fn a_deep_tree_gives_the_value_in_whatever_order_its_questions_are_answered() {
        let (budget, mut random) = (Budget::unlimited(), fastrand::Rng::with_seed(1));
        for (board, depth) in
            [("3x6", 2), ("3x5", 3), ("4x5", 2), ("2x5", 3), ("1x9", 3), ("3x4", 1)]
        {
            for play in [Play::Normal, Play::Misere] {
                let position = Position::of(&[board.parse().unwrap()], play).unwrap();
                let (mut store, caches) = (MemoryStore::default(), &Caches::default());
                let context = Context {
                    budget: &budget,
                    caches,
                    hints: &NoHints,
                    advice: &Advice::default(),
                    inputs: &[],
                };
                let value = loop {
                    let mut walk = Walk::new(&store, play);
                    if let Some(value) = walk.value(&position, depth).unwrap() {
                        assert!(walk.offers.is_empty());
                        break value;
                    }
                    assert!(walk.offers.iter().any(|offer| offer.chance == 1.0));
                    for Offer { stage, .. } in random.choose_multiple(walk.offers, 10) {
                        let output = Kind::folded::<HasValue>().compute(&stage.key, 0..1, &context);
                        store.outputs.insert(stage.key, Blob::new(output.unwrap()));
                    }
                };
                assert_eq!(Ok(value), cram::value(&board.parse().unwrap(), play, &budget));
            }
        }
    }
}
