//! Planning the outcomes of a sweep, tier by tier.
//!
//! A small tier is left to one thread, which gives its layers in order. A large one is cut into
//! blocks of sections, and each layer is read from those as soon as its own are done.

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, PoisonError};

use super::costs::{self, Bytes, WORTH_A_SURVEY, WORTH_SHARING};
use super::surveys::{self, Reach, Survey, Surveys};
use super::{Steps, outcomes, retired, sections};
use crate::census::{Outputs, Plan, ReadError, StageKey};
use crate::octal::misere::{BlockId, Blocks, Fixed};
use crate::octal::rules::Heap;

/// The blocks of a tier, with all that each plan would otherwise work out again.
pub struct Sharing {
    blocks: Blocks,
    keys: Vec<StageKey>,
    costs: Vec<f64>,
    /// Those at the start of the longest chains of work come first.
    urgency: Vec<BlockId>,
    pub longest_chain: f64,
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
    fn new(reach: &Reach, survey: Survey) -> Option<Self> {
        let scope = reach.scope().ok()?;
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
        let keys = ids.map(|block| sections::key(reach, survey.levels, &blocks, block)).collect();
        let (cost, longest_chain) = (costs.iter().sum(), chains[0]);
        Some(Self {
            survey,
            cost,
            bytes,
            sharing: Some(Sharing { blocks, keys, costs, urgency, longest_chain }),
        })
    }
}

pub struct Tier {
    pub heaps: RangeInclusive<Heap>,
    pub reach: Reach,
    layout: Mutex<Option<Arc<Layout>>>,
}

impl Tier {
    pub fn new(heaps: RangeInclusive<Heap>, game: String, count: usize) -> Self {
        let reach = Reach { game, heaps: count as u64, heap: *heaps.end() };
        Self { heaps, reach, layout: Mutex::default() }
    }

    pub fn needs_survey(&self) -> bool {
        self.reach.heaps * u64::from(self.reach.heap) >= WORTH_A_SURVEY
    }

    /// `None` until its survey is finished.
    pub fn layout(&self, outputs: &dyn Outputs) -> Result<Option<Arc<Layout>>, ReadError> {
        let Some(survey) = outputs.folded::<Surveys>(&self.reach)? else { return Ok(None) };
        let mut layout = self.layout.lock().unwrap_or_else(PoisonError::into_inner);
        if layout.as_ref().is_none_or(|layout| layout.survey != survey) {
            *layout = Layout::new(&self.reach, survey).map(Arc::new);
        }
        Ok(layout.clone())
    }
}

impl Steps {
    /// Other sweeps have other tiers, and what they finished is not prepared for again.
    pub(super) fn is_finished(&self, tier: &Tier, outputs: &dyn Outputs) -> bool {
        tier.heaps.clone().all(|heap| outputs.contains(&outcomes::key(&self.step(heap))))
    }

    /// Says whether all are finished. They come first, so that the cost of all else is known.
    pub(super) fn want_surveys(&self, plan: &mut Plan) -> bool {
        let mut are_finished = true;
        for tier in &self.tiers {
            retired::keep(plan, &tier.reach, &outcomes::key(&self.step(tier.reach.heap)));
            let stage = surveys::stage(&tier.reach);
            let is_due = tier.needs_survey() && !self.is_finished(tier, plan.outputs);
            if is_due || plan.outputs.contains(&stage.key) {
                are_finished &= plan.want(stage, 0.0);
            }
        }
        are_finished
    }

    /// Wants the layers of all tiers, with their sections.
    pub(super) fn want_outcomes(&self, plan: &mut Plan) -> Result<(), ReadError> {
        // Two shared tiers may overlap, so that one has work while the other starts or ends.
        let (mut is_next, mut shared) = (true, 0);
        for tier in &self.tiers {
            let layout = tier.layout(plan.outputs)?;
            let is_finished = self.is_finished(tier, plan.outputs);
            if let Some(layout) = &layout
                && let Some(sharing) = &layout.sharing
                && let Some(done) = sharing.progress(plan, is_finished)
            {
                sharing.want_blocks(plan, &tier.reach, &done, (!is_finished).then_some(shared < 2));
                for heap in tier.heaps.clone() {
                    let mut stage = outcomes::stage(
                        &self.step(heap),
                        self.shape.heap,
                        Some(layout.survey.levels),
                    );
                    let (inputs, cost) =
                        (sharing.blocks.below(heap), costs::of_layer(self.shape.at(heap)));
                    let may_start = !is_finished && inputs.iter().all(|input| done[input.0]);
                    if may_start {
                        stage.inputs = inputs.iter().map(|it| sharing.keys[it.0].clone()).collect();
                    }
                    plan.want_if(may_start, stage, cost);
                }
                (is_next, shared) = (is_next && is_finished, shared + u32::from(!is_finished));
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
}

impl Sharing {
    /// Which blocks are done. It is `None` if one has found the levels too many, and then the tier
    /// is left to one thread, though the blocks stay with the sweep.
    fn progress(&self, plan: &mut Plan, is_finished: bool) -> Option<Vec<bool>> {
        let lengths: Vec<_> = self.keys.iter().map(|key| plan.outputs.length(key)).collect();
        if !is_finished && lengths.contains(&Some(0)) {
            let stored = self.keys.iter().zip(&lengths).filter(|(_, length)| length.is_some());
            plan.finished.extend(stored.map(|(key, _)| key.clone()));
            return None;
        }
        Some(lengths.iter().map(Option::is_some).collect())
    }

    /// `may_start` is `None` if no more of them are needed.
    fn want_blocks(&self, plan: &mut Plan, reach: &Reach, done: &[bool], may_start: Option<bool>) {
        for &block in &self.urgency {
            let cost = self.costs[block.0];
            if done[block.0] {
                plan.finished.push(self.keys[block.0].clone());
                plan.finished_cost += cost;
            } else if may_start == Some(true)
                && self.blocks.inputs(block).iter().all(|input| done[input.0])
            {
                plan.want(sections::stage(reach, &self.blocks, block, &self.keys), cost);
            } else if may_start.is_some() {
                plan.later(cost);
            }
        }
    }
}
