//! Recording and logging how sweeps end.

use std::sync::Arc;

use gamesweep_proto::milliseconds_now;
use tracing::info;

use super::{Keeper, SweepView};
use crate::ids::SweepId;
use crate::scheduler::SweepStatus;
use crate::store::{End, Ending, History, StoreError};

impl Keeper {
    /// Stores a change to a sweep's history, if it is one.
    pub(super) fn revise(
        &mut self,
        id: SweepId,
        change: impl FnOnce(&mut History),
    ) -> Result<(), StoreError> {
        let Some(view) = self.sweeps.get_mut(&id) else { return Ok(()) };
        let mut history = view.record.history.clone();
        change(&mut history);
        if history == view.record.history {
            return Ok(());
        }
        let record = &mut Arc::make_mut(view).record;
        (record.history, self.changed) = (history, true);
        self.register.save(record)
    }

    /// A sweep that ends the same way again keeps the time of the first.
    pub(super) fn end(
        &mut self,
        id: SweepId,
        end: End,
        problems: Vec<String>,
    ) -> Result<(), StoreError> {
        let Some(view) = self.sweeps.get(&id) else { return Ok(()) };
        let known = view.record.history.ending.as_ref();
        let owes_checks = view.record.history.owes_checks;
        if known.is_some_and(|known| known.end == end || known.is_final() && !owes_checks) {
            return Ok(());
        }
        let (sweep, label) = (id.to_string(), view.record.label.as_deref());
        let problem = problems.first();
        match end {
            End::Finished => info!(sweep, label, "a sweep finished"),
            End::Effort | End::Memory => info!(sweep, label, problem, "a sweep stopped at a limit"),
            End::Failed => info!(sweep, label, problem, "a sweep failed"),
            End::Cancelled => info!(sweep, label, "a sweep was cancelled"),
        }
        self.revise(id, |history| {
            history.ending = Some(Ending { end, time: milliseconds_now(), problems })
        })
    }

    /// No stage is left to compute, and no check.
    pub(super) fn conclude(&mut self, id: SweepId) -> Result<(), StoreError> {
        let view = self.sweeps.get_mut(&id).map(Arc::make_mut);
        let Some(SweepView { record, plan: Ok(plan), .. }) = view else { return Ok(()) };
        let limit = plan.limit.clone();
        if record.history.ending.as_ref().is_some_and(Ending::is_final) {
            return self.revise(id, |history| history.owes_checks = false);
        }
        // Stored with the ending, which saves a write.
        record.history.owes_checks = false;
        self.end(
            id,
            if limit.is_some() { End::Effort } else { End::Finished },
            Vec::from_iter(limit),
        )
    }

    /// It will get no further with the workers that are here.
    pub(super) fn note_stop(
        &mut self,
        id: SweepId,
        status: &SweepStatus,
    ) -> Result<(), StoreError> {
        let Some(view) = self.sweeps.get(&id).filter(|view| view.is_active()) else {
            return Ok(());
        };
        let problems = status.problems(view.sweep.as_ref().ok().map(|sweep| sweep.smaller()));
        self.end(id, if status.lacks_only_memory() { End::Memory } else { End::Failed }, problems)
    }

    /// A result has come, so it is not stopped any more.
    pub(super) fn note_progress(&mut self, id: SweepId) -> Result<(), StoreError> {
        match self.sweeps.get(&id) {
            Some(view) if view.record.history.ending.is_some() && view.is_active() => {
                self.revise(id, |history| history.ending = None)
            }
            _ => Ok(()),
        }
    }

    /// Brings the history in line with a new plan. `had_work` is what the last plan said.
    pub(super) fn review(&mut self, view: &SweepView, had_work: bool) -> Result<(), StoreError> {
        let (id, history) = (view.id, &view.record.history);
        match &view.plan {
            Err(cause) if view.is_active() && view.sweep.is_ok() => {
                self.end(id, End::Failed, vec![cause.clone()])
            }
            Err(_) => Ok(()),
            Ok(_) if view.is_over() => {
                self.revise(id, |history| history.has_lost_stages = false)?;
                let is_done = match history.owes_checks {
                    // Another sweep or an import has done its work, and nobody waits for its checks.
                    true => had_work && !view.is_active() && history.disputes.is_empty(),
                    false => had_work || history.started.is_some(),
                };
                if is_done { self.conclude(id) } else { Ok(()) }
            }
            Ok(plan) => {
                let was_over = history.ending.as_ref().is_some_and(Ending::is_final);
                let has_lost = was_over && !plan.only_adds;
                if has_lost {
                    self.folder.report(format!("sweep {id} was finished, and has lost stages"))?;
                }
                self.revise(id, |history| {
                    history.ending.take_if(|_| was_over);
                    history.has_lost_stages |= has_lost;
                    history.owes_checks |= view.is_active() && view.record.check > 0.0;
                })
            }
        }
    }
}
