//! Computing accepted results again.
//!
//! To the scheduler a check is a stage with one shard left, which has a first opinion: that of the
//! ledger. So a mismatch is settled, and its loser quarantined, as for any other result.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rangemap::RangeSet;

use super::Keeper;
use super::state::{Checks, Requester, Running};
use crate::ids::{AttemptId, Author, Fingerprint, LeaseId, StageId, SweepId};
use crate::provenance::{Check, Definition, Opinion, Record, Topic};
use crate::scheduler::{Demand, Event, Opening, SweepStatus};
use crate::store::{StageFile, StoreError};

/// The scheduler holds this many checks of one requester at a time.
pub(super) const CHECKS_AT_ONCE: usize = 256;
/// A checker is recorded by writing its stage's file again, so they are gathered for this long, or
/// for this many times as long as the writing took.
const GATHERING: (Duration, u32) = (Duration::from_secs(10), 50);

/// Whoever confirmed a record answers for it too.
fn opinions_in(record: &Record) -> impl Iterator<Item = Opinion> + use<> {
    let Record { units, digest, author, checker, microseconds } = record.clone();
    let confirmer = checker.filter(|checker| *checker != author);
    [author].into_iter().chain(confirmer).map(move |author| Opinion {
        units: units.clone(),
        digest,
        author,
        lease: LeaseId(0),
        microseconds,
    })
}

impl Keeper {
    /// False once its inputs are gone, or its result has been dropped for its author's sake.
    fn is_checkable(&self, check: &Check) -> bool {
        check.record.is_trusted(&self.convicts) && self.finished.has_inputs_of(&check.definition)
    }

    /// The record, as it goes to the vote. A result that read the hints of others may be wrong through
    /// them, so the first time that a worker is outvoted on one, those hints are convicted in its place.
    fn first_opinion(&self, Check { definition, record, .. }: &Check) -> Record {
        let hints = Author(format!("hints read by {}", record.author).into());
        let is_shared = |topic: Topic| {
            let topic = Topic { era: self.finished.era, ..topic };
            self.hints.is_shared(topic.id) && self.hints.involve(topic, &hints).is_ok()
        };
        if record.checker.is_none()
            && !self.convicts.contains(&hints)
            && !self.folder.is_read_only()
            && definition.topic.is_some_and(is_shared)
        {
            return Record { author: hints, ..record.clone() };
        }
        record.clone()
    }

    /// Says whether it could be begun.
    pub(super) fn begin_check(&mut self, requester: Requester, check: Check, limit: u64) -> bool {
        if !self.is_checkable(&check) {
            return false;
        }
        let (fingerprint, attempt) =
            (Fingerprint(fastrand::u128(..).to_le_bytes()), self.new_attempt());
        let mut definition = Arc::clone(&check.definition);
        // A check takes no hints, and an old era would make its worker drop its caches.
        if definition.topic.is_some() {
            Arc::make_mut(&mut definition).topic = None;
        }
        let chosen = RangeSet::from_iter([check.record.units.clone()]);
        self.events.push(Event::Opened(Opening {
            is_joint: false,
            stage: fingerprint,
            attempt,
            done: chosen.gaps(&(0..definition.units)).collect(),
            definition,
            opinions: opinions_in(&self.first_opinion(&check))
                .chain(check.dispute.iter().cloned())
                .collect(),
            is_sample: matches!(requester, Requester::Sweep(_)),
        }));
        self.checks
            .running
            .insert(attempt, Running { requester, fingerprint, check, spent: 0, limit });
        self.changed = true;
        true
    }

    pub(super) fn end_check(&mut self, attempt: AttemptId) -> Result<Option<Running>, StoreError> {
        let Some(running) = self.checks.running.remove(&attempt) else { return Ok(None) };
        self.events.push(Event::Closed(running.fingerprint));
        self.changed = true;
        if !running.check.dispute.is_empty() {
            self.save_disputes(running.requester)?;
        }
        Ok(Some(running))
    }

    pub(super) fn end_checks(&mut self, attempts: Vec<AttemptId>) -> Result<(), StoreError> {
        attempts.into_iter().try_for_each(|attempt| self.end_check(attempt).map(drop))
    }

    pub(super) fn end_needless_checks(&mut self) -> Result<(), StoreError> {
        self.end_checks(self.checks.picked(|running| !self.is_checkable(&running.check)))
    }

    /// So that no restart lets a sweep finish with a result that is in doubt.
    fn save_disputes(&mut self, requester: Requester) -> Result<(), StoreError> {
        let Requester::Sweep(sweep) = requester else { return Ok(()) };
        let checks = self.checks.of(requester).map(|running| &running.check);
        let disputes = checks.filter(|check| !check.dispute.is_empty()).cloned().collect();
        self.revise(sweep, |history| history.disputes = disputes)
    }

    pub(super) fn resume_disputes(&mut self, sweep: SweepId) -> Result<(), StoreError> {
        for check in self.sweeps[&sweep].record.history.disputes.clone() {
            self.begin_check(Requester::Sweep(sweep), check, u64::MAX);
        }
        self.save_disputes(Requester::Sweep(sweep))
    }

    /// The results differ, and this one does not settle it.
    pub(super) fn dispute(
        &mut self,
        attempt: AttemptId,
        opinion: Opinion,
    ) -> Result<(), StoreError> {
        let Some(running) = self.checks.running.get_mut(&attempt) else { return Ok(()) };
        running.check.dispute.push(opinion);
        let requester = running.requester;
        self.changed = true;
        self.save_disputes(requester)
    }

    /// `agreed` is the result that the scheduler has accepted this time.
    pub(super) fn conclude_check(
        &mut self,
        attempt: AttemptId,
        agreed: Record,
    ) -> Result<(), StoreError> {
        let Some(Running { requester, check, .. }) = self.checks.running.get(&attempt) else {
            return Ok(());
        };
        let (requester, Check { definition, record, .. }) = (*requester, check.clone());
        if record.units == agreed.units {
            self.index.commit()?;
            if let Requester::Audit(id) = requester {
                self.audits.entry(id).and_modify(|audit| audit.report.recomputed += 1);
            }
            if record.digest != agreed.digest {
                self.drop_wrong(&definition, &record)?;
            } else if !record.is_confirmed() && record.checker != agreed.checker {
                self.confirm(&definition, Record { checker: agreed.checker, ..record })?;
            }
        }
        self.end_check(attempt).map(drop)
    }

    /// The conviction should have dropped the stage. A known wrong result must not hang on that.
    fn drop_wrong(&mut self, definition: &Definition, wrong: &Record) -> Result<(), StoreError> {
        let (id, title, units) = (StageId::from(&definition.key), &definition.title, &wrong.units);
        self.folder
            .report(format!("units {units:?} of {title} were stored with a wrong result"))?;
        let holds_it = |file: &StageFile| {
            file.id == id
                && file.ledger().is_ok_and(|all| all.iter().any(|it| it.is_same_result(wrong)))
        };
        self.drop_with_derived(self.finished.with_derived(holds_it))
    }

    fn confirm(&mut self, definition: &Definition, record: Record) -> Result<(), StoreError> {
        let (id, fingerprint) = (StageId::from(&definition.key), definition.fingerprint());
        let open = self.open.get(&fingerprint);
        if let Some(open) = open.filter(|open| !self.assemblies.contains_key(&open.attempt)) {
            self.index.confirm(fingerprint, &mut open.progress.lock().contributors, &record)?;
        } else if open.is_some() || self.finished.get(id).is_some() && !self.folder.is_read_only() {
            let Checks { confirmed, next_writing, gathering, .. } = &mut self.checks;
            confirmed.entry(id).or_default().insert(record.units.start, record);
            next_writing.get_or_insert(Instant::now() + GATHERING.0.max(*gathering));
        }
        Ok(())
    }

    pub(super) fn record_checkers_if_due(&mut self) -> Result<(), StoreError> {
        let is_due = self.checks.next_writing.is_some_and(|time| Instant::now() >= time);
        if is_due && self.assemblies.is_empty() { self.record_checkers() } else { Ok(()) }
    }

    pub(super) fn record_checkers(&mut self) -> Result<(), StoreError> {
        let (started, confirmed) = (Instant::now(), std::mem::take(&mut self.checks.confirmed));
        for (&id, records) in &confirmed {
            match self.finished.get(id).map(|file| file.with_checkers(&self.folder, records)) {
                Some(Err(StoreError::Damaged { .. })) => _ = self.examine(id)?,
                Some(file) => self.finished.add(&self.folder, vec![file?])?,
                None => {}
            }
        }
        if self.checks.next_writing.take().is_some() {
            let views = self.sweeps.values();
            let touched =
                views.filter(|it| it.finished().iter().any(|id| confirmed.contains_key(id)));
            self.stale.extend(touched.map(|view| view.id));
            (self.checks.gathering, self.changed) = (started.elapsed() * GATHERING.1, true);
        }
        Ok(())
    }

    pub(super) fn check_demands(&self) -> impl Iterator<Item = Demand> {
        let mut stages = BTreeMap::<_, Vec<_>>::new();
        for running in self.checks.running.values() {
            stages.entry(running.requester).or_default().push(running.fingerprint);
        }
        stages.into_iter().map(|(requester, stages)| {
            let active = match requester {
                Requester::Audit(_) => true,
                Requester::Sweep(id) => self.sweeps.get(&id).is_some_and(|view| view.is_active()),
            };
            Demand { sweep: requester.demand(), stages, checks_all: true, active }
        })
    }

    /// Ends the checks that no worker here can settle, but for a sweep's disputes.
    pub(super) fn give_up_stuck_checks(
        &mut self,
        demand: SweepId,
        status: &SweepStatus,
    ) -> Result<(), StoreError> {
        let is_stuck = |running: &Running| {
            let mut stages = status.stages.iter().filter(|stage| !stage.troubles.is_empty());
            running.requester.demand() == demand && stages.any(|it| it.stage == running.fingerprint)
        };
        let stuck = self.checks.picked(is_stuck);
        match self.audits.get_mut(&demand) {
            Some(audit) if !stuck.is_empty() => {
                audit.report.problems.extend(status.problems(None));
                self.end_checks(stuck)
            }
            _ => stuck.into_iter().try_for_each(|attempt| self.give_up(attempt)),
        }
    }
}
