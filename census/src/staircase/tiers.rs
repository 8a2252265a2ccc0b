//! Planning the outcomes of a sweep, tier by tier.
//!
//! A small tier is left to one thread, which gives its layers in order. A large one is cut into
//! blocks of sections, and each layer is read from those as soon as its own are done.

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, PoisonError};

use super::costs::{self, Bytes, WORTH_A_SURVEY, WORTH_SHARING};
use super::surveys::{self, Survey, Surveys, TierKey};
use super::{Steps, outcomes, sections};
use crate::{Outputs, Plan, ReadError, StageKey};
use gamesweep_shared::octal::misere::{BlockId, Blocks, Fixed};
use gamesweep_shared::octal::rules::Heap;

/// The blocks of a tier, with all that each plan would otherwise work out again.
pub struct Sharing {
    blocks: Blocks,
    keys: Vec<StageKey>,
    costs: Vec<f64>,
    /// Those at the start of the longest chains of work come first.
    urgency: Vec<BlockId>,
    pub longest_chain: f64,
    /// In bytes of blocks.
    patience: u64,
}

/// What follows from the survey of a tier.
pub struct Layout {
    pub survey: Survey,
    /// Of all its sections, in microseconds.
    pub cost: f64,
    pub bytes: Bytes,
    pub sharing: Option<Sharing>,
}

impl Layout {
    fn new(tier_key: &TierKey, survey: Survey) -> Option<Self> {
        let scope = tier_key.scope().ok()?;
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
    layout: Mutex<Option<Arc<Layout>>>,
}

impl PlannedTier {
    pub fn new(heaps: RangeInclusive<Heap>, game: String, count: usize) -> Self {
        let tier_key = TierKey { game, heaps: count as u64, heap: *heaps.end() };
        Self { heaps, key: tier_key, layout: Mutex::default() }
    }

    pub fn needs_survey(&self) -> bool {
        self.key.heaps * u64::from(self.key.heap) >= WORTH_A_SURVEY
    }

    /// `None` until its survey is finished.
    pub fn layout(&self, outputs: &dyn Outputs) -> Result<Option<Arc<Layout>>, ReadError> {
        let Some(survey) = outputs.folded::<Surveys>(&self.key)? else { return Ok(None) };
        let mut layout = self.layout.lock().unwrap_or_else(PoisonError::into_inner);
        if layout.as_ref().is_none_or(|layout| layout.survey != survey) {
            *layout = Layout::new(&self.key, survey).map(Arc::new);
        }
        Ok(layout.clone())
    }
}

impl Steps {
    /// Other sweeps have other tiers, and what they finished is not prepared for again.
    pub(super) fn is_finished(&self, tier: &PlannedTier, outputs: &dyn Outputs) -> bool {
        tier.heaps.clone().all(|heap| outputs.contains(&outcomes::key(&self.step(heap))))
    }

    /// Says whether all are finished. They come first, so that the cost of all else is known.
    pub(super) fn want_surveys(&self, plan: &mut Plan) -> bool {
        let mut are_finished = true;
        for tier in &self.tiers {
            let stage = surveys::stage(&tier.key);
            let is_due = tier.needs_survey() && !self.is_finished(tier, plan.outputs);
            if is_due || plan.outputs.contains(&stage.key) {
                are_finished &= plan.want(stage, 0.0);
            }
        }
        are_finished
    }

    /// Wants the layers of all tiers, with their sections.
    pub(super) fn want_outcomes(
        &self,
        plan: &mut Plan,
        is_surveyed: bool,
    ) -> Result<(), ReadError> {
        // Two shared tiers may overlap, so that one has work while the other starts or ends.
        let (mut is_next, mut unfinished) = (is_surveyed, 0);
        for tier in &self.tiers {
            let layout = tier.layout(plan.outputs)?;
            if let Some(Layout { survey, sharing: Some(sharing), .. }) = layout.as_deref()
                && let Some(done) = sharing.progress(plan)
            {
                let may_start = is_surveyed && unfinished < 2;
                let is_finished =
                    self.want_shared(plan, tier, (sharing, survey.levels), &done, may_start);
                (is_next, unfinished) =
                    (is_next && is_finished, unfinished + u32::from(!is_finished));
                continue;
            }
            let cost = layout.map_or(0.0, |layout| layout.cost);
            for heap in tier.heaps.clone() {
                let stage = outcomes::stage(&self.step(heap), self.shape.heap, None);
                let cost =
                    costs::of_layer(self.shape.at(heap)) + cost * costs::share(heap, &tier.heaps);
                is_next &= plan.want_if(is_next, stage, cost);
            }
        }
        Ok(())
    }

    /// Says whether the tier's layers are finished.
    fn want_shared(
        &self,
        plan: &mut Plan,
        tier: &PlannedTier,
        (Sharing { blocks, keys, costs, urgency, .. }, levels): (&Sharing, Heap),
        done: &[bool],
        may_start: bool,
    ) -> bool {
        // A block is needed by the layers that are missing, and by those that were read from it:
        // if it has been damaged since, they could not be checked without it.
        let needs_blocks = |&heap: &Heap| {
            let layer = outcomes::key(&self.step(heap));
            !plan.outputs.contains(&layer) || plan.outputs.was_read_by(&keys[0], &layer)
        };
        let last = tier.heaps.clone().rfind(needs_blocks);
        for &block in urgency {
            if done[block.0] {
                plan.finished.push(keys[block.0].clone());
                plan.finished_cost += costs[block.0];
            } else if last.is_none_or(|last| blocks.first_heap(block) > last) {
                continue;
            } else if may_start && blocks.inputs(block).iter().all(|input| done[input.0]) {
                plan.want(sections::stage(&tier.key, blocks, block, keys), costs[block.0]);
            } else {
                plan.later(costs[block.0]);
            }
        }
        let missing = urgency.iter().filter(|block| !done[block.0]);
        let first_to_wait = missing.map(|&block| blocks.first_heap(block)).min();
        let mut is_finished = true;
        for heap in tier.heaps.clone() {
            let mut stage = outcomes::stage(&self.step(heap), self.shape.heap, Some(levels));
            let may_start = may_start && first_to_wait.is_none_or(|first| heap < first);
            if may_start && !plan.outputs.contains(&stage.key) {
                stage.inputs = blocks.below(heap).iter().map(|it| keys[it.0].clone()).collect();
            }
            is_finished &= plan.want_if(may_start, stage, costs::of_layer(self.shape.at(heap)));
        }
        is_finished
    }
}

impl Sharing {
    /// Which blocks are done. It is `None` if they show that the levels are too many. The tier is
    /// then left to one thread, which can lower them, though the blocks stay with the sweep.
    fn progress(&self, plan: &mut Plan) -> Option<Vec<bool>> {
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
