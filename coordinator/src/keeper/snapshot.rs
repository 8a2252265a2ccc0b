//! What the keeper shows to other threads.

use std::collections::BTreeMap;
use std::sync::Arc;

use gamesweep_census::Sweep;
use parking_lot::Mutex;

use super::Refusal;
use crate::ids::{AttemptId, Author, Fingerprint, StageId, SweepId};
use crate::provenance::{Contributors, Definition};
use crate::scheduler::Event;
use crate::store::{FinishedStages, Progress, StageFile, SweepRecord, Wish};

/// What the store holds, for readers on other threads.
#[derive(Clone, Default)]
pub struct Snapshot {
    pub finished: FinishedStages,
    /// In order of submission.
    pub sweeps: Vec<Arc<SweepView>>,
    pub open: BTreeMap<Fingerprint, OpenStage>,
    pub quarantined: Vec<Author>,
}

impl Snapshot {
    /// The sweep with this name, or all for an empty name.
    pub fn named(&self, name: &str) -> Result<Vec<Arc<SweepView>>, Refusal> {
        match name {
            "" => Ok(self.sweeps.clone()),
            name => Ok(vec![find_sweep(self.sweeps.iter(), name)?]),
        }
    }

    /// The finished stages of the sweep with this name, or of the whole store.
    pub fn stages_of(&self, name: &str) -> Result<Vec<Arc<StageFile>>, Refusal> {
        if name.is_empty() {
            return Ok(self.finished.files().cloned().collect());
        }
        let view = find_sweep(self.sweeps.iter(), name)?;
        let stages = self.finished.with_sources(view.finished().iter().copied());
        Ok(stages.into_iter().filter_map(|id| self.finished.get(id)).cloned().collect())
    }
}

/// The scheduler's part and the readers' part of a change, which must be seen together.
pub struct Update {
    pub events: Vec<Event>,
    pub snapshot: Arc<Snapshot>,
}

#[derive(Clone)]
pub struct OpenStage {
    pub(super) attempt: AttemptId,
    pub definition: Arc<Definition>,
    pub progress: Arc<Mutex<Progress>>,
}

/// A plan, in the store's terms.
#[derive(Clone, Default)]
pub struct SweepPlan {
    pub finished: Vec<StageId>,
    /// Of the finished stages.
    pub contributors: Contributors,
    /// The stage with the most of each author's unchecked work, after its microseconds.
    pub least_checked: BTreeMap<Author, (u64, StageId)>,
    pub ready: Vec<Ready>,
    pub finished_cost: f64,
    pub later_cost: f64,
    pub limit: Option<String>,
    pub only_adds: bool,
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
    pub plan: Result<SweepPlan, String>,
    /// Whether this coordinator works on it.
    pub in_scope: bool,
}

impl SweepView {
    pub fn ready(&self) -> &[Ready] {
        self.plan.as_ref().map_or(&[], |plan| &plan.ready)
    }

    pub fn finished(&self) -> &[StageId] {
        self.plan.as_ref().map_or(&[], |plan| &plan.finished)
    }

    /// Whether no stage is left to compute.
    pub fn is_over(&self) -> bool {
        self.plan.as_ref().is_ok_and(|plan| plan.ready.is_empty())
    }

    /// Whether no check is left either.
    pub fn has_ended(&self) -> bool {
        self.is_over() && !self.record.history.owes_checks
    }

    pub fn is_active(&self) -> bool {
        self.in_scope && self.record.wish == Wish::Run
    }
}

/// The sweep with this label, or else the one whose id begins so.
pub fn find_sweep<'a>(
    sweeps: impl Iterator<Item = &'a Arc<SweepView>> + Clone,
    name: &str,
) -> Result<Arc<SweepView>, Refusal> {
    if let Some(view) = sweeps.clone().find(|view| view.record.label.as_deref() == Some(name)) {
        return Ok(Arc::clone(view));
    }
    let prefix = name.to_ascii_lowercase();
    let matching =
        sweeps.filter(|view| !name.is_empty() && view.id.to_string().starts_with(&prefix));
    match matching.collect::<Vec<_>>()[..] {
        [view] => Ok(Arc::clone(view)),
        [] => Err(Refusal::NotFound(format!(
            "no sweep has the label or id {name:?}; `gamesweep status` lists them"
        ))),
        ref several => {
            let ids: Vec<_> = several.iter().map(|view| view.id.to_string()).collect();
            Err(Refusal::Invalid(format!("{name:?} could be any of {}", ids.join(", "))))
        }
    }
}
