//! How the outcomes of one tier are to be found.
//!
//! A small tier is left to one thread, which gives its layers in order. A large one is cut into
//! blocks of sections, and each layer is read from those as soon as its own are done.

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, PoisonError};

use gamesweep_shared::octal::Game;
use gamesweep_shared::octal::misere::{BlockId, Blocks, Fixed, Scope};
use gamesweep_shared::octal::rules::Heap;

use super::costs::{self, Bytes, WORTH_A_SURVEY, WORTH_SHARING};
use super::stages::sections;
use super::stages::surveys::{Survey, Surveys, TierKey};
use crate::contract::*;

/// The blocks of a tier, with all that each plan would otherwise work out again.
pub struct Sharing {
    pub blocks: Blocks,
    pub keys: Vec<StageKey>,
    pub costs: Vec<f64>,
    /// Those at the start of the longest chains of work come first.
    pub urgency: Vec<BlockId>,
    pub longest_chain: f64,
    /// In bytes of blocks.
    patience: u64,
}

/// What follows from the survey of a tier.
pub struct Course {
    pub survey: Survey,
    /// Of all its sections, in microseconds.
    pub cost: f64,
    pub bytes: Bytes,
    pub sharing: Option<Sharing>,
}

impl Course {
    fn new(tier: &PlannedTier, survey: Survey) -> Option<Self> {
        let (tier_key, scope) = (&tier.key, tier.scope().ok()?);
        let bytes = costs::bytes(&scope, survey.levels);
        let multisets = scope.multisets(survey.levels);
        let blocks = WORTH_SHARING
            .contains(&multisets)
            .then(|| scope.blocks(survey.levels, Fixed::default()));
        let Some(blocks) = blocks.flatten() else {
            return Some(Self { survey, cost: costs::alone(&scope, survey), bytes, sharing: None });
        };
        let ids = (0..blocks.all.len()).map(BlockId);
        let costs = costs::of_blocks(&blocks, survey);
        let mut chains = costs.clone();
        for block in ids.clone().rev() {
            for &BlockId(input) in blocks.inputs(block) {
                chains[input] = chains[input].max(costs[input] + chains[block.0]);
            }
        }
        let mut urgency = Vec::from_iter(ids.clone());
        urgency.sort_by(|one, other| chains[other.0].total_cmp(&chains[one.0]));
        let keys =
            ids.map(|block| sections::key(tier_key, survey.levels, &blocks, block)).collect();
        let patience = costs::patience(&scope, survey);
        let (cost, longest_chain) = (costs.iter().sum(), chains[0]);
        Some(Self {
            survey,
            cost,
            bytes,
            sharing: Some(Sharing { blocks, keys, costs, urgency, longest_chain, patience }),
        })
    }
}

pub struct PlannedTier {
    pub heaps: RangeInclusive<Heap>,
    pub key: TierKey,
    game: Game,
    course: Mutex<Option<Arc<Course>>>,
}

impl PlannedTier {
    pub fn new(heaps: RangeInclusive<Heap>, game: &Game, count: usize) -> Self {
        let tier_key = TierKey { game: game.name(), heaps: count as u64, heap: *heaps.end() };
        Self { heaps, key: tier_key, game: game.clone(), course: Mutex::default() }
    }

    pub fn scope(&self) -> Result<Scope, Malformed> {
        self.key.scope_of(self.game.clone())
    }

    pub fn needs_survey(&self) -> bool {
        self.key.heaps * u64::from(self.key.heap) >= WORTH_A_SURVEY
    }

    /// `None` until its survey is finished.
    pub fn course(&self, outputs: &dyn Outputs) -> Result<Option<Arc<Course>>, ReadError> {
        let Some(survey) = outputs.folded::<Surveys>(&self.key)? else { return Ok(None) };
        let mut course = self.course.lock().unwrap_or_else(PoisonError::into_inner);
        if course.as_ref().is_none_or(|course| course.survey != survey) {
            *course = Course::new(self, survey).map(Arc::new);
        }
        Ok(course.clone())
    }
}

impl Sharing {
    /// Which blocks are done. It is `None` if they show that the levels are too many. The tier is
    /// then left to one thread, which can lower them, though the blocks stay with the sweep.
    pub fn progress(&self, plan: &mut Plan) -> Option<Vec<bool>> {
        let lengths: Vec<_> = self.keys.iter().map(|key| plan.outputs.length(key)).collect();
        let costs_if = |is_done: bool| -> f64 {
            let costs = self.costs.iter().zip(&lengths).filter(|it| it.1.is_some() == is_done);
            costs.map(|(cost, _)| cost).sum()
        };
        let is_too_dear = lengths.iter().flatten().sum::<u64>() > self.patience;
        if lengths.contains(&Some(0)) || is_too_dear && costs_if(false) > costs_if(true) {
            let stored = self.keys.iter().zip(&lengths).filter(|(_, length)| length.is_some());
            plan.finished.extend(stored.map(|(key, _)| key.clone()));
            return None;
        }
        Some(lengths.iter().map(Option::is_some).collect())
    }
}
