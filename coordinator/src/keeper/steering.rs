//! Submitting, pausing, resuming, cancelling and removing sweeps.

use std::collections::BTreeSet;
use std::sync::Arc;

use gamesweep_shared::census::Sweep;

use super::{Keeper, Refusal, Steering, Submission, SweepView, plan_on};
use crate::ids::SweepId;
use crate::scheduler::Event;
use crate::store::{StoreError, SweepRecord, Wish};

const DEFAULT_CHECK: f64 = 0.01;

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

fn tables_on_request(sweep: &dyn Sweep) -> impl Iterator<Item = String> {
    sweep.tables().iter().filter(|table| table.on_request).map(|table| table.name.to_owned())
}

impl Keeper {
    pub(super) fn submit(
        &mut self,
        submission: Submission,
    ) -> Result<Result<(SweepId, bool), Refusal>, StoreError> {
        let record = match self.record_for(submission) {
            Ok(record) => record,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let answer = (record.id(), self.sweeps.contains_key(&record.id()));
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
        Ok(SweepRecord {
            tables: tables_on_request(&*sweep).filter(is_wanted).collect(),
            label: label.or(old.label),
            check: check.unwrap_or(old.check),
            wish: Wish::Run,
            ..old
        })
    }

    pub(super) fn next_number(&self) -> u64 {
        self.sweeps.values().map(|view| view.record.number.saturating_add(1)).max().unwrap_or(0)
    }

    pub(super) fn labelled(&self, label: Option<&str>) -> Option<SweepId> {
        let has_it =
            |view: &&Arc<SweepView>| label.is_some() && view.record.label.as_deref() == label;
        self.sweeps.values().find(has_it).map(|view| view.id)
    }

    fn amend(&mut self, record: SweepRecord) -> Result<(), StoreError> {
        let id = record.id();
        if self.sweeps.get(&id).is_none_or(|view| view.record != record) {
            self.register.save(&record)?;
        }
        let runs = record.wish == Wish::Run;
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
            all.filter(|view| !view.is_over() && view.record.wish != Wish::Cancel)
                .cloned()
                .collect()
        } else {
            match find_sweep(self.sweeps.values(), name) {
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
        }
        Ok(Ok((views.iter().map(|view| view.id).collect(), freed)))
    }

    /// Gives the bytes freed. The record goes last, so that a removal cut short can be repeated.
    fn remove(&mut self, view: &SweepView) -> Result<u64, StoreError> {
        let size_before = self.folder.size();
        self.sweeps.remove(&view.id);
        let others = || self.sweeps.values();
        // A sweep that cannot be planned may rest on anything, so then no work is deleted.
        if others().all(|other| other.outlook.is_ok()) {
            let kept = self.shelf.with_sources(others().flat_map(|it| it.finished()).copied());
            let wanted: BTreeSet<_> =
                others().flat_map(|other| other.ready()).map(|ready| ready.fingerprint).collect();
            let mut own = self.shelf.with_sources(view.finished().iter().copied());
            if let Ok(sweep) = &view.sweep {
                let tables: Vec<_> = tables_on_request(&**sweep).collect();
                own.extend(plan_on(&self.shelf, &**sweep, &tables).unwrap_or_default().finished);
            }
            let mut unfinished: BTreeSet<_> =
                view.ready().iter().map(|it| it.fingerprint).collect();
            // What belongs to no sweep goes too, unless a sweep's record may have been lost.
            if !self.folder.path("damaged").exists() {
                unfinished.extend(self.index.stages()?);
                own.extend(
                    self.shelf.files().map(|file| file.id).filter(|_| self.sweeps.is_empty()),
                );
            }
            own.difference(&kept).try_for_each(|&stage| self.shelf.remove(stage))?;
            for &stage in unfinished.difference(&wanted) {
                self.close(stage);
                self.index.discard(stage);
            }
            self.clear_spent_hints()?;
            self.index.shrink()?;
            while self.index.has_refuse() {
                self.index.delete_some()?;
            }
        }
        self.register.remove(view.id)?;
        self.shelf_shrank();
        Ok(size_before.saturating_sub(self.folder.size()))
    }
}
