//! Submitting, pausing, resuming, cancelling and removing sweeps.

use std::collections::BTreeSet;
use std::sync::Arc;

use gamesweep_census::Sweep;
use gamesweep_proto::milliseconds_now;

use tracing::info;

use super::state::Requester;
use super::{Keeper, Refusal, Steering, Submission, Submitted, SweepView, find_sweep, plan_on};
use crate::ids::SweepId;
use crate::scheduler::Event;
use crate::store::{End, History, StoreError, SweepRecord, Wish};

const DEFAULT_CHECK: f64 = 0.01;
/// A shorter start of an id may be a slip, or be meant as a number.
const SHORTEST_ID_TO_REMOVE: usize = 4;

fn tables_on_request(sweep: &dyn Sweep) -> impl Iterator<Item = String> {
    sweep.tables().into_iter().filter(|table| table.on_request).map(|table| table.name.to_owned())
}

impl Keeper {
    pub(super) fn submit(
        &mut self,
        submission: Submission,
    ) -> Result<Result<Submitted, Refusal>, StoreError> {
        let record = match self.record_for(submission) {
            Ok(record) => record,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let (id, known) = (record.id(), self.sweeps.get(&record.id()));
        let former_label = known.and_then(|view| view.record.label.clone());
        let former_label = former_label.filter(|label| Some(label) != record.label.as_ref());
        let answer = Submitted { id, was_known: known.is_some(), former_label };
        self.amend(record)?;
        Ok(Ok(answer))
    }

    /// What is not said again stays as it was.
    fn record_for(&self, submission: Submission) -> Result<SweepRecord, Refusal> {
        let Submission { census, parameters, tables, label, check } = submission;
        let sweep = self.catalog.sweep(&census, &parameters).map_err(|e| Refusal::Invalid(e.0))?;
        for table in &tables {
            sweep.table(table).map_err(|error| Refusal::Invalid(error.0))?;
        }
        let new = SweepRecord {
            census,
            parameters: sweep.parameters(),
            label: None,
            check: DEFAULT_CHECK,
            tables: Vec::new(),
            wish: Wish::Run,
            number: self.next_number(),
            history: History { started: Some(milliseconds_now()), ..History::default() },
        };
        let id = new.id();
        if let Some(other) = self.labelled(label.as_deref()).filter(|&other| other != id) {
            let label = label.unwrap_or_default();
            return Err(Refusal::Invalid(format!(
                "the label {label:?} is taken, by sweep {other}"
            )));
        }
        let old = self.sweeps.get(&id).map_or(new, |view| view.record.clone());
        let is_wanted = |name: &String| tables.contains(name) || old.tables.contains(name);
        let mut record = SweepRecord {
            tables: tables_on_request(&*sweep).filter(is_wanted).collect(),
            label: label.or(old.label),
            check: check.unwrap_or(old.check),
            wish: Wish::Run,
            ..old
        };
        let has_work =
            plan_on(&self.finished, &*sweep, &record.tables).is_ok_and(|it| !it.ready.is_empty());
        record.history.ending.take_if(|_| has_work);
        record.history.owes_checks |= record.check > 0.0 && (has_work || check.is_some());
        Ok(record)
    }

    pub(super) fn next_number(&self) -> u64 {
        self.sweeps.values().map(|view| view.record.number.saturating_add(1)).max().unwrap_or(0)
    }

    pub(super) fn labelled(&self, label: Option<&str>) -> Option<SweepId> {
        let has_it =
            |view: &&Arc<SweepView>| label.is_some() && view.record.label.as_deref() == label;
        self.sweeps.values().find(has_it).map(|view| view.id)
    }

    fn amend(&mut self, mut record: SweepRecord) -> Result<(), StoreError> {
        let (id, runs) = (record.id(), record.wish == Wish::Run);
        record.history.ending.take_if(|ending| record.wish != Wish::Cancel && !ending.is_final());
        if self.sweeps.get(&id).is_none_or(|view| view.record != record) {
            self.register.save(&record)?;
        }
        if runs && record.history.ending.is_none() {
            info!(
                sweep = id.to_string(),
                label = record.label,
                census = record.census,
                "a sweep started"
            );
        }
        let is_new_in_scope = runs && self.scope.as_mut().is_some_and(|scope| scope.insert(id));
        self.enrol(record);
        if is_new_in_scope {
            // Its stages may have been opened with the advice of a sweep that is not running.
            self.replan()?;
            let view = Arc::clone(&self.sweeps[&id]);
            for ready in view.ready() {
                let open = self.open.get(&ready.fingerprint);
                if open.is_some_and(|open| open.definition != ready.definition) {
                    self.close(ready.fingerprint);
                }
            }
        }
        if runs {
            self.events.push(Event::Retry(id));
            self.samplings.entry(id).and_modify(|sampling| sampling.forget_given_up());
        }
        Ok(())
    }

    pub(super) fn steer(
        &mut self,
        name: &str,
        steering: Steering,
    ) -> Result<Result<(Vec<SweepId>, u64), Refusal>, StoreError> {
        self.replan()?;
        let views = if name.is_empty() && steering == Steering::Resume {
            let all = self.sweeps.values();
            all.filter(|view| !view.has_ended() && view.record.wish != Wish::Cancel)
                .cloned()
                .collect()
        } else {
            match find_sweep(self.sweeps.values(), name) {
                Ok(view)
                    if steering == Steering::Remove
                        && name.len() < SHORTEST_ID_TO_REMOVE
                        && view.record.label.as_deref() != Some(name) =>
                {
                    return Ok(Err(Refusal::Invalid(format!(
                        "to remove sweep {}, give its label or at least {SHORTEST_ID_TO_REMOVE} \
                         characters of its id",
                        view.id
                    ))));
                }
                Ok(view) => vec![view],
                Err(refusal) => return Ok(Err(refusal)),
            }
        };
        let mut freed = 0;
        for view in &views {
            let wish = match steering {
                Steering::Pause => Wish::Pause,
                Steering::Resume => Wish::Run,
                Steering::Cancel => Wish::Cancel,
                Steering::Remove => {
                    freed += self.remove(view)?;
                    continue;
                }
            };
            self.amend(SweepRecord { wish, ..view.record.clone() })?;
            if wish == Wish::Cancel && !view.has_ended() {
                self.end(view.id, End::Cancelled, Vec::new())?;
            }
        }
        Ok(Ok((views.iter().map(|view| view.id).collect(), freed)))
    }

    /// Gives the bytes freed. The record goes last, so that a removal cut short can be repeated.
    fn remove(&mut self, view: &SweepView) -> Result<u64, StoreError> {
        let size_before = self.folder.size();
        self.sweeps.remove(&view.id);
        self.samplings.remove(&view.id);
        self.end_checks(self.checks.picked(|it| it.requester == Requester::Sweep(view.id)))?;
        let others = || self.sweeps.values();
        // A sweep that cannot be planned may rest on anything, so then no work is deleted.
        if others().all(|other| other.plan.is_ok()) {
            let kept = self.finished.with_sources(others().flat_map(|it| it.finished()).copied());
            let wanted: BTreeSet<_> =
                others().flat_map(|other| other.ready()).map(|ready| ready.fingerprint).collect();
            let mut own = self.finished.with_sources(view.finished().iter().copied());
            if let Ok(sweep) = &view.sweep {
                let tables: Vec<_> = tables_on_request(&**sweep).collect();
                own.extend(plan_on(&self.finished, &**sweep, &tables).unwrap_or_default().finished);
            }
            let mut unfinished: BTreeSet<_> =
                view.ready().iter().map(|it| it.fingerprint).collect();
            // What belongs to no sweep goes too, unless a sweep's record may have been lost.
            if !self.folder.path("damaged").exists() {
                unfinished.extend(self.index.stages()?);
                own.extend(
                    self.finished.files().map(|file| file.id).filter(|_| self.sweeps.is_empty()),
                );
            }
            own.difference(&kept)
                .try_for_each(|&stage| self.finished.remove(&self.folder, stage))?;
            for &stage in unfinished.difference(&wanted) {
                self.close(stage);
                self.index.discard(stage);
            }
            self.clear_spent_hints()?;
            self.index.shrink()?;
            while self.index.has_garbage() {
                self.index.delete_some()?;
            }
        }
        self.register.remove(view.id)?;
        self.note_dropped_stages()?;
        Ok(size_before.saturating_sub(self.folder.size()))
    }
}
