//! The stages that give the values of a list of boards.

use std::collections::HashSet;

use foldhash::HashMap;
use gamesweep_shared::cram::solver::Position;
use gamesweep_shared::cram::{Board, Error, Play};

use super::questions;
use super::tree::{self, Offer, Walk};
use crate::contract::*;

/// In a longer list, positions up to [`BATCH_HARDNESS`] share stages, which saves writes to disk.
/// In a shorter one each has a stage of its own, which any other sweep can use.
const SHORT_LIST: usize = 64;
const BATCH_HARDNESS: u32 = 14;
const BATCH: usize = 128;
/// The most questions that are ready at once.
const MAX_OFFERS: usize = 1024;

pub struct Valuation {
    play: Play,
    /// For each board, the positions whose values add up to its own.
    boards: Vec<Vec<usize>>,
    /// The easiest first: those of `batches`, and then those that are split into questions.
    positions: Vec<Position>,
    batches: Vec<(Stage, f64)>,
    batched: usize,
}

impl Valuation {
    pub fn new(boards: &[Board], play: Play) -> Result<Self, Error> {
        let parts = boards.iter().map(|&board| Ok(Position::of(&[board], play)?.parts()));
        let parts = parts.collect::<Result<Vec<_>, Error>>()?;
        let mut positions = parts.concat();
        positions.sort_by_cached_key(|position| (position.hardness(), position.to_string()));
        positions.dedup();
        let indices: HashMap<_, _> = positions.iter().zip(0..).collect();
        let boards = parts.iter().map(|parts| parts.iter().map(|part| indices[part]).collect());

        let batched = positions.partition_point(|position| tree::depth(position) == 0);
        let is_long = positions.len() > SHORT_LIST;
        let easy = positions.partition_point(|it| is_long && it.hardness() <= BATCH_HARDNESS);
        let batches = positions[..easy].chunks(BATCH).chain(positions[easy..batched].chunks(1));
        let stage = |batch| (questions::values(batch, play), batch.iter().map(tree::cost).sum());
        let (boards, batches) = (boards.collect(), batches.map(stage).collect());
        Ok(Self { play, boards, positions, batches, batched })
    }

    /// Costs are in visits, of about a microsecond each.
    pub fn plan(&self, plan: &mut Plan) -> Result<(), ReadError> {
        for (stage, cost) in &self.batches {
            plan.want(stage.clone(), *cost);
        }
        let mut walk = Walk::new(plan.outputs, self.play);
        for position in &self.positions[self.batched..] {
            if walk.offers.len() >= MAX_OFFERS {
                plan.later(tree::cost(position));
            } else {
                walk.value(position, tree::depth(position))?;
            }
        }
        for (question, cost) in walk.answered {
            plan.want(question.stage(), cost);
        }
        // The sure questions of other boards come before any that may be needless.
        walk.offers.sort_by(|one, other| other.chance.total_cmp(&one.chance));
        let mut offered = HashSet::new();
        for Offer { stage, chance, cost } in walk.offers {
            if offered.len() < MAX_OFFERS && offered.insert(stage.key.clone()) {
                plan.want(stage, chance * cost);
            }
        }
        Ok(())
    }

    /// For each board, its value if that is proved.
    pub fn values(&self, outputs: &dyn Outputs) -> Result<Vec<Option<u32>>, ReadError> {
        let mut values = Vec::new();
        for (stage, _) in &self.batches {
            let bytes = outputs.bytes(&stage.key)?.unwrap_or_default();
            values.extend((0..stage.units as usize).map(|unit| Some(u32::from(*bytes.get(unit)?))));
        }
        for position in &self.positions[self.batched..] {
            values.push(Walk::new(outputs, self.play).value(position, tree::depth(position))?);
        }
        let sum = |parts: &Vec<usize>| parts.iter().try_fold(0, |sum, &at| Some(sum ^ values[at]?));
        Ok(self.boards.iter().map(sum).collect())
    }
}
