//! The stored answers about the top of a board's game tree.
//!
//! A store of format 1 may hold a value only in this way. No such question is planned now.

use gamesweep_shared::cram::Play;
use gamesweep_shared::cram::solver::Position;

use super::questions::{HasValue, Question};
use crate::contract::*;

/// No question was asked while it was less likely than this to be needed.
const LEAST_CHANCE: f64 = 0.1;

pub fn has_answers(outputs: &dyn Outputs) -> bool {
    !outputs.keys_with_prefix(HasValue::NAME).is_empty()
}

#[derive(Default)]
pub struct Answers {
    pub questions: Vec<Question>,
    /// The board's, if they prove it.
    pub value: Option<u32>,
}

impl Answers {
    pub fn find(position: &Position, play: Play, outputs: &dyn Outputs) -> Result<Self, ReadError> {
        // The moves from the board to the positions that were asked about.
        let depth = match position.hardness() {
            ..=18 => return Ok(Self::default()),
            19..=22 => 1,
            23..=26 => 2,
            27.. => 3,
        };
        let mut walk = Walk { outputs, play, questions: Vec::new() };
        let mut value = 0;
        let value = loop {
            match walk.seek(position, value, depth, 1.0)? {
                Search::Found => value += 1,
                Search::Exhausted => break Some(value),
                Search::Open(_) => break None,
            }
        };
        walk.questions.sort();
        walk.questions.dedup();
        Ok(Self { questions: walk.questions, value })
    }
}

enum Search {
    Found,
    /// With the chance that no option has the value.
    Open(f64),
    Exhausted,
}

struct Walk<'a> {
    outputs: &'a dyn Outputs,
    play: Play,
    questions: Vec<Question>,
}

impl Walk<'_> {
    /// Looks for an option that has `value`.
    fn seek(
        &mut self,
        position: &Position,
        value: u32,
        depth: u32,
        chance: f64,
    ) -> Result<Search, ReadError> {
        let mut none = None;
        for (rank, option) in (0u32..).zip(position.options()) {
            let chance = chance * none.unwrap_or(1.0);
            let answer = match chance >= LEAST_CHANCE {
                true => self.has_value(&option, value, depth - 1, chance)?,
                false => None,
            };
            match answer {
                Some(true) => return Ok(Search::Found),
                Some(false) => {}
                None => *none.get_or_insert(1.0) *= f64::from(rank + 3) / f64::from(rank + 4),
            }
        }
        Ok(none.map_or(Search::Exhausted, Search::Open))
    }

    fn has_value(
        &mut self,
        position: &Position,
        value: u32,
        depth: u32,
        mut chance: f64,
    ) -> Result<Option<bool>, ReadError> {
        if let Some(known) = position.final_value() {
            return Ok(Some(known == value));
        }
        if depth == 0 || !position.is_whole() {
            let question = Question::new(position, value, self.play);
            let answer = self.outputs.folded::<HasValue>(&question)?;
            self.questions.extend(answer.map(|_| question));
            return Ok(answer);
        }
        // No option may have the value, and each smaller one must be had.
        let mut is_open = false;
        for sought in [value].into_iter().chain(0..value) {
            match (self.seek(position, sought, depth, chance)?, sought == value) {
                (Search::Found, true) | (Search::Exhausted, false) => return Ok(Some(false)),
                (Search::Found, false) | (Search::Exhausted, true) => {}
                (Search::Open(none), is_value) => {
                    chance *= if is_value { none } else { 1.0 - none };
                    is_open = true;
                }
            }
        }
        Ok((!is_open).then_some(true))
    }
}
