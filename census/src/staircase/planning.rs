//! Planning and forecasting the outcomes of a sweep, tier by tier.

use gamesweep_shared::octal::misere::Scope;
use gamesweep_shared::octal::rules::{Heap, multisets};

use super::costs;
use super::stages::step::Method;
use super::stages::{outcomes, rows, sections, surveys};
use super::sweep::Staircase;
use super::tiers::{Course, PlannedTier, Sharing};
use crate::contract::*;

impl Staircase {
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
            let course = tier.course(plan.outputs)?;
            if let Some(Course { survey, sharing: Some(sharing), .. }) = course.as_deref()
                && let Some(done) = sharing.progress(plan)
            {
                let may_start = is_surveyed && unfinished < 2;
                let is_finished =
                    self.want_shared(plan, tier, (sharing, survey.levels), &done, may_start);
                (is_next, unfinished) =
                    (is_next && is_finished, unfinished + u32::from(!is_finished));
                continue;
            }
            let cost = course.map_or(0.0, |course| course.cost);
            for heap in tier.heaps.clone() {
                let stage = outcomes::stage(&self.step(heap), self.bounds.heap, None);
                let cost =
                    costs::of_layer(self.bounds.at(heap)) + cost * costs::share(heap, &tier.heaps);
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
            let mut stage = outcomes::stage(&self.step(heap), self.bounds.heap, Some(levels));
            let may_start = may_start && first_to_wait.is_none_or(|first| heap < first);
            if may_start && !plan.outputs.contains(&stage.key) {
                stage.inputs = blocks.below(heap).iter().map(|it| keys[it.0].clone()).collect();
            }
            is_finished &= plan.want_if(may_start, stage, costs::of_layer(self.bounds.at(heap)));
        }
        is_finished
    }

    pub(super) fn foresee(
        &self,
        outputs: &dyn Outputs,
        memory: u64,
    ) -> Result<Foresight, ReadError> {
        if self.method == Method::Search {
            return Ok(Foresight::None);
        }
        let shapes = (1..=self.bounds.heap).map(|heap| self.bounds.at(heap));
        let mut time: f64 = shapes.map(|bounds| costs::of_layer(bounds) + rows::cost(bounds)).sum();
        let (mut serial, mut chain, mut needed, mut fitting) = (0.0, 0.0f64, 0.0f64, None);
        let mut stored = multisets::count(self.bounds.heaps(), self.bounds.heap) as f64 / 8.0;
        for tier in self.tiers.iter().filter(|tier| tier.needs_survey()) {
            let (Some(course), Ok(scope)) = (tier.course(outputs)?, tier.scope()) else {
                if self.is_finished(tier, outputs) {
                    continue;
                }
                return Ok(Foresight::Pending);
            };
            time += course.cost;
            match &course.sharing {
                Some(sharing) => chain = chain.max(sharing.longest_chain),
                None => serial += course.cost,
            }
            let bytes_to = |largest: Heap| {
                let levels = course.survey.levels.min(largest);
                costs::bytes(&Scope { largest, ..scope.clone() }, levels)
            };
            (needed, stored) = (needed.max(course.bytes.memory), stored + course.bytes.stored);
            if fitting.is_none() && course.bytes.memory > memory as f64 {
                let heaps = Vec::from_iter(tier.heaps.clone());
                let first_too_large =
                    heaps.partition_point(|&it| bytes_to(it).memory <= memory as f64);
                fitting = Some(format!("--to {}", (heaps[first_too_large] - 1).max(1)));
            }
        }
        Ok(Foresight::Known(Forecast {
            cpu_seconds: time / 1e6,
            serial_seconds: chain.max(serial) / 1e6,
            memory: needed.max(4e6) as u64,
            store_bytes: stored as u64,
            fitting,
        }))
    }
}
