//! Asking sweeps what they want, and opening those stages.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use gamesweep_census::{Plan, ReadError, Stage, Sweep};

use super::snapshot::Ready;
use super::state::Requester;
use super::{Keeper, SweepPlan, SweepView};
use crate::ids::Author;
use crate::panics;
use crate::provenance::{Contributors, Definition};
use crate::scheduler::Demand;
use crate::store::{FinishedStages, StoreError, Summary, SweepRecord, Wish};

/// What a sweep wants, given the finished stages and the tables that are asked for.
pub fn plan_on(
    stored: &FinishedStages,
    sweep: &dyn Sweep,
    tables: &[String],
) -> Result<SweepPlan, ReadError> {
    let mut plan = Plan::new(stored, tables);
    panics::contain(|| sweep.plan(&mut plan))
        .map_err(|cause| ReadError::Failed(format!("planning failed: {cause}")))??;
    let Plan { finished, hinting, ready, finished_cost, later_cost, limit, only_adds, .. } = plan;
    let mut finished: Vec<_> = finished.iter().filter_map(|key| stored.with_key(key)).collect();
    finished.sort_unstable_by_key(|file| u128::from_be_bytes(file.id.0));
    finished.dedup_by_key(|file| file.id);
    let mut contributors = Contributors::default();
    for Summary { definition, contributors: own, .. } in finished.iter().map(|file| &file.summary) {
        let total = |served| Some(stored.with_key(served)?.summary.contributors.total());
        match hinting.get(&definition.key).map(total) {
            None => contributors.merge(own),
            Some(served) => {
                let is_checked = served.is_some_and(|all| all.checked_shards == all.shards);
                contributors.merge(&own.as_hinting(is_checked));
            }
        }
    }
    let mut least_checked = BTreeMap::<Author, _>::new();
    for file in &finished {
        for (author, tally) in &file.summary.contributors.0 {
            let unchecked = tally.shortfall(1.0);
            if unchecked > least_checked.get(author).map_or(0, |&(most, _)| most) {
                least_checked.insert(author.clone(), (unchecked, file.id));
            }
        }
    }
    let define = |(stage, cost): (Stage, f64)| {
        if stage.units == 0 {
            return Err(ReadError::Failed(format!(
                "planning failed: {} has no units",
                stage.title
            )));
        }
        let inputs = stage.inputs.iter().filter_map(|key| Some(stored.with_key(key)?.as_input()));
        let inputs = inputs.collect();
        let definition = Definition::of(stage, inputs, stored.era);
        Ok(Ready { fingerprint: definition.fingerprint(), definition: definition.into(), cost })
    };
    let mut ready = ready.into_iter().map(define).collect::<Result<Vec<_>, _>>()?;
    let mut seen = BTreeSet::new();
    ready.retain(|stage| seen.insert(stage.fingerprint));
    let finished = finished.iter().map(|file| file.id).collect();
    Ok(SweepPlan {
        finished,
        contributors,
        least_checked,
        ready,
        finished_cost,
        later_cost,
        limit,
        only_adds,
    })
}

impl Keeper {
    /// Adds a sweep, or replaces its record.
    pub(super) fn enrol(&mut self, record: SweepRecord) {
        let id = record.id();
        let sweep = self.catalog.sweep(&record.census, &record.parameters);
        let view = SweepView {
            id,
            record,
            sweep: sweep.map(Arc::from).map_err(|error| error.to_string()),
            plan: Err("it is not planned yet".into()),
            in_scope: self.scope.as_ref().is_none_or(|scope| scope.contains(&id)),
        };
        self.sweeps.insert(id, view.into());
        self.stale.insert(id);
    }

    /// A new stage cannot matter to a sweep that is over.
    pub(super) fn note_new_stages(&mut self) {
        self.stale.extend(self.sweeps.values().filter(|view| !view.is_over()).map(|view| view.id));
        self.changed = true;
    }

    pub(super) fn note_dropped_stages(&mut self) -> Result<(), StoreError> {
        self.stale.extend(self.sweeps.keys());
        self.changed = true;
        self.end_needless_checks()
    }

    pub(super) fn replan(&mut self) -> Result<(), StoreError> {
        while let Some(id) = self.stale.pop_first() {
            let Some(view) = self.sweeps.get(&id).cloned() else { continue };
            let plan = match &view.sweep {
                Err(cause) => Err(cause.clone()),
                Ok(sweep) => match plan_on(&self.finished, &**sweep, &view.record.tables) {
                    // Setting the stage aside makes this sweep stale again.
                    Err(ReadError::Damaged { key, .. }) if self.examine((&key).into())? => continue,
                    plan => plan.map_err(|error| error.to_string()),
                },
            };
            let (record, sweep) = (view.record.clone(), view.sweep.clone());
            let planned = Arc::new(SweepView { record, sweep, plan, ..*view });
            self.sweeps.insert(id, Arc::clone(&planned));
            self.changed = true;
            self.review(&planned, !view.ready().is_empty())?;
        }
        Ok(())
    }

    /// Deletes the hints that no stage is left to use.
    pub(super) fn clear_spent_hints(&mut self) -> Result<(), StoreError> {
        if self.sweeps.values().any(|view| view.plan.is_err()) {
            return Ok(());
        }
        let ready = self.sweeps.values().flat_map(|view| view.ready());
        let wanted = ready.filter_map(|ready| Some(ready.definition.topic?.id)).collect();
        let before = std::mem::replace(&mut self.topics, wanted);
        before.difference(&self.topics).try_for_each(|&topic| self.hints.clear(topic))
    }

    /// Opens the stages that sweeps want, closes the others, and gives the demands.
    pub(super) fn open_wanted_stages(&mut self) -> Result<Vec<Demand>, StoreError> {
        let mut views: Vec<_> = self.sweeps.values().cloned().collect();
        views.retain(|view| view.record.wish != Wish::Cancel && !view.has_ended());
        // Sweeps that share a stage may advise it differently. A running one has the last word.
        views.sort_by_key(|view| (view.is_active(), view.record.number));
        let ready = views.iter().flat_map(|view| view.ready());
        let wanted: BTreeMap<_, _> = ready.map(|it| (it.fingerprint, &it.definition)).collect();
        let unwanted = self.open.keys().filter(|stage| !wanted.contains_key(stage));
        unwanted.copied().collect::<Vec<_>>().into_iter().for_each(|stage| self.close(stage));
        for (stage, definition) in wanted {
            if !self.open.contains_key(&stage) {
                self.open_stage(Arc::clone(definition))?;
            }
        }
        let stages =
            |view: &SweepView| Vec::from_iter(view.ready().iter().map(|it| it.fingerprint));
        let demand = |view: &Arc<SweepView>| {
            // A dispute that no worker here can settle stops the sweep.
            let samples = self.checks.of(Requester::Sweep(view.id));
            let disputes =
                samples.filter(|it| !it.check.dispute.is_empty()).map(|it| it.fingerprint);
            let stages = disputes.chain(stages(view)).collect();
            Demand {
                sweep: view.id,
                stages,
                checks_all: view.record.check >= 1.0,
                active: view.is_active(),
            }
        };
        let demands = views.iter().map(demand).chain(self.check_demands()).collect();
        views.sort_by_key(|view| (view.is_active(), view.record.check.abs().to_bits()));
        let samplers =
            views.iter().flat_map(|view| stages(view).into_iter().map(|it| (it, view.id)));
        self.samplers = samplers.collect();
        Ok(demands)
    }
}
