//! Asking sweeps what they want, and opening those stages.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use gamesweep_shared::census::{Plan, ReadError, Stage, Sweep};

use super::Keeper;
use crate::ids::{Fingerprint, StageId, SweepId, TopicId};
use crate::panics;
use crate::provenance::{Contributors, Definition, Topic};
use crate::scheduler::Demand;
use crate::store::{Shelf, StoreError, Summary, SweepRecord, Wish};

/// A plan, in the store's terms.
#[derive(Clone, Default)]
pub struct Outlook {
    pub finished: Vec<StageId>,
    /// Of the finished stages.
    pub contributors: Contributors,
    pub ready: Vec<Ready>,
    pub finished_cost: f64,
    pub later_cost: f64,
    pub limit: Option<String>,
}

#[derive(Clone)]
pub struct Ready {
    pub fingerprint: Fingerprint,
    pub definition: Arc<Definition>,
    pub cost: f64,
}

#[derive(Clone)]
pub struct SweepView {
    pub id: SweepId,
    pub record: SweepRecord,
    /// An error if this release has no such census.
    pub sweep: Result<Arc<dyn Sweep>, String>,
    pub outlook: Result<Outlook, String>,
    /// Whether this coordinator works on it.
    pub in_scope: bool,
}

impl SweepView {
    pub fn ready(&self) -> &[Ready] {
        self.outlook.as_ref().map_or(&[], |outlook| &outlook.ready)
    }

    pub fn finished(&self) -> &[StageId] {
        self.outlook.as_ref().map_or(&[], |outlook| &outlook.finished)
    }

    pub fn is_over(&self) -> bool {
        self.outlook.as_ref().is_ok_and(|outlook| outlook.ready.is_empty())
    }
}

/// What a sweep wants, given the stages on a shelf and the tables that are asked for.
pub fn plan_on(shelf: &Shelf, sweep: &dyn Sweep, tables: &[String]) -> Result<Outlook, ReadError> {
    let mut plan = Plan::new(shelf, tables);
    panics::contain(|| sweep.plan(&mut plan))
        .map_err(|cause| ReadError::Failed(format!("planning failed: {cause}")))??;
    let Plan { finished, hinting, ready, finished_cost, later_cost, limit, .. } = plan;
    let mut finished: Vec<_> = finished.iter().filter_map(|key| shelf.with_key(key)).collect();
    finished.sort_unstable_by_key(|file| u128::from_be_bytes(file.id.0));
    finished.dedup_by_key(|file| file.id);
    let mut contributors = Contributors::default();
    for Summary { definition, contributors: own, .. } in finished.iter().map(|file| &file.summary) {
        let total = |served| Some(shelf.with_key(served)?.summary.contributors.total());
        match hinting.get(&definition.key).map(total) {
            None => contributors.merge(own),
            Some(served) => {
                let is_checked = served.is_some_and(|all| all.checked_shards == all.shards);
                contributors.merge(&own.as_hinting(is_checked));
            }
        }
    }
    let define = |(stage, cost): (Stage, f64)| {
        let Stage { key, title, units, grain, inputs, advice, affinity, topic } = stage;
        let topic = topic.map(|name| Topic { id: TopicId::of(name.as_bytes()), era: shelf.era });
        if units == 0 {
            return Err(ReadError::Failed(format!("planning failed: {title} has no units")));
        }
        let inputs = inputs.iter().filter_map(|key| Some(shelf.with_key(key)?.as_input()));
        let definition = Definition {
            key,
            title,
            units,
            grain,
            inputs: inputs.collect(),
            advice,
            affinity,
            topic,
        };
        Ok(Ready { fingerprint: definition.fingerprint(), definition: definition.into(), cost })
    };
    let mut ready = ready.into_iter().map(define).collect::<Result<Vec<_>, _>>()?;
    let mut seen = BTreeSet::new();
    ready.retain(|stage| seen.insert(stage.fingerprint));
    let finished = finished.iter().map(|file| file.id).collect();
    Ok(Outlook { finished, contributors, ready, finished_cost, later_cost, limit })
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
            outlook: Err("it is not planned yet".into()),
            in_scope: self.scope.as_ref().is_none_or(|scope| scope.contains(&id)),
        };
        self.sweeps.insert(id, view.into());
        self.stale.insert(id);
    }

    /// A new stage cannot matter to a sweep that is over.
    pub(super) fn shelf_grew(&mut self) {
        self.stale.extend(self.sweeps.values().filter(|view| !view.is_over()).map(|view| view.id));
        self.changed = true;
    }

    pub(super) fn shelf_shrank(&mut self) {
        self.stale.extend(self.sweeps.keys());
        self.changed = true;
    }

    pub(super) fn replan(&mut self) -> Result<(), StoreError> {
        while let Some(id) = self.stale.pop_first() {
            let Some(view) = self.sweeps.get(&id).cloned() else { continue };
            let outlook = match &view.sweep {
                Err(cause) => Err(cause.clone()),
                Ok(sweep) => match plan_on(&self.shelf, &**sweep, &view.record.tables) {
                    // Setting the stage aside makes this sweep stale again.
                    Err(ReadError::Damaged { key, .. }) if self.examine((&key).into())? => continue,
                    outlook => outlook.map_err(|error| error.to_string()),
                },
            };
            let (record, sweep) = (view.record.clone(), view.sweep.clone());
            self.sweeps.insert(id, SweepView { record, sweep, outlook, ..*view }.into());
            self.changed = true;
        }
        Ok(())
    }

    /// Deletes the hints that no stage is left to use.
    pub(super) fn clear_spent_hints(&mut self) -> Result<(), StoreError> {
        if self.sweeps.values().any(|view| view.outlook.is_err()) {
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
        views.retain(|view| view.record.wish != Wish::Cancel && !view.ready().is_empty());
        let is_active = |view: &SweepView| view.in_scope && view.record.wish == Wish::Run;
        // Sweeps that share a stage may advise it differently. A running one has the last word.
        views.sort_by_key(|view| (is_active(view), view.record.number));
        let ready = views.iter().flat_map(|view| view.ready());
        let wanted: BTreeMap<_, _> = ready.map(|it| (it.fingerprint, &it.definition)).collect();
        let unwanted = self.open.keys().filter(|stage| !wanted.contains_key(stage));
        unwanted.copied().collect::<Vec<_>>().into_iter().for_each(|stage| self.close(stage));
        for (stage, definition) in wanted {
            if !self.open.contains_key(&stage) {
                self.open_stage(Arc::clone(definition))?;
            }
        }
        let demands = views.iter().map(|view| Demand {
            sweep: view.id,
            stages: view.ready().iter().map(|ready| ready.fingerprint).collect(),
            check: view.record.check,
            active: is_active(view),
        });
        Ok(demands.chain(self.audit_demands()).collect())
    }
}
