//! Computing shards of finished stages again.
//!
//! To the scheduler an audited stage is one whose chosen shards each have a first opinion, that of
//! the ledger. So a mismatch is settled, and its loser quarantined, as in any other check.

use std::collections::BTreeMap;
use std::sync::Arc;

use rangemap::RangeSet;
use tokio::sync::oneshot;

use super::Keeper;
use crate::ids::{AttemptId, Fingerprint, LeaseId, SweepId};
use crate::provenance::{Opinion, Record};
use crate::scheduler::{Demand, Event, Opening};
use crate::store::{StageFile, StoreError};

pub struct Audit {
    /// It shares the workers as one more sweep, under this id.
    pub id: SweepId,
    pub stages: Vec<(Arc<StageFile>, Vec<Record>)>,
}

#[derive(Debug, Default)]
pub struct AuditReport {
    pub recomputed: u64,
}

struct Audited {
    /// Random, so that it is never taken for the stage being computed anew.
    fingerprint: Fingerprint,
    file: Arc<StageFile>,
    expected: Vec<Record>,
}

pub(super) struct Running {
    stages: BTreeMap<AttemptId, Audited>,
    report: AuditReport,
    reply: oneshot::Sender<AuditReport>,
}

/// Whoever confirmed a record answers for it too.
fn opinions_in(record: &Record) -> impl Iterator<Item = Opinion> {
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
    pub(super) fn begin_audit(&mut self, audit: Audit, reply: oneshot::Sender<AuditReport>) {
        let mut stages = BTreeMap::new();
        for (file, expected) in audit.stages {
            let fingerprint = Fingerprint(fastrand::u128(..).to_le_bytes());
            let attempt = self.new_attempt();
            let definition = Arc::new(file.summary.definition.clone());
            let chosen: RangeSet<u64> = expected.iter().map(|it| it.units.clone()).collect();
            let done = chosen.gaps(&(0..definition.units)).collect();
            let opinions = expected.iter().flat_map(opinions_in).collect();
            let opening = Opening { stage: fingerprint, attempt, definition, done, opinions };
            self.events.push(Event::Opened(opening));
            stages.insert(attempt, Audited { fingerprint, file, expected });
        }
        self.audits.insert(audit.id, Running { stages, report: AuditReport::default(), reply });
        self.changed = true;
    }

    pub(super) fn audit_demands(&self) -> impl Iterator<Item = Demand> {
        self.audits.iter().map(|(&sweep, audit)| Demand {
            sweep,
            stages: audit.stages.values().map(|stage| stage.fingerprint).collect(),
            check: 1.0,
            active: true,
        })
    }

    pub(super) fn compare_audited(
        &mut self,
        attempt: AttemptId,
        record: &Record,
    ) -> Result<(), StoreError> {
        let mut audits = self.audits.values_mut();
        let Some(audit) = audits.find(|audit| audit.stages.contains_key(&attempt)) else {
            return Ok(());
        };
        let Audited { file, expected, .. } = &audit.stages[&attempt];
        let Some(stored) = expected.iter().find(|stored| stored.units == record.units) else {
            return Ok(());
        };
        audit.report.recomputed += 1;
        if stored.digest == record.digest {
            return Ok(());
        }
        let (file, units) = (Arc::clone(file), &record.units);
        self.report(format!("units {units:?} of {} were stored with a wrong result", file.title()));
        // The conviction should have dropped the stage. A known wrong result must not hang on that.
        self.index.commit()?;
        let is_wrong = |other: &StageFile| other.summary == file.summary;
        let wrong = self.shelf.with_derived(is_wrong);
        self.drop_with_derived(wrong)
    }

    pub(super) fn finish_audited(&mut self, attempt: AttemptId) {
        for audit in self.audits.values_mut() {
            if let Some(stage) = audit.stages.remove(&attempt) {
                self.events.push(Event::Closed(stage.fingerprint));
                self.changed = true;
            }
        }
    }

    /// Ends the audits that are done or that nobody waits for, and stops auditing the stages that
    /// are gone or have lost an input.
    pub(super) fn settle_audits(&mut self) {
        for (id, mut audit) in std::mem::take(&mut self.audits) {
            audit.stages.retain(|_, Audited { fingerprint, file, .. }| {
                let inputs = file.summary.definition.inputs.iter().cloned();
                let goes_on = !audit.reply.is_closed()
                    && inputs.chain([file.as_input()]).all(|input| {
                        self.shelf.get(input.stage).is_some_and(|held| held.as_input() == input)
                    });
                if !goes_on {
                    self.events.push(Event::Closed(*fingerprint));
                    self.changed = true;
                }
                goes_on
            });
            if audit.stages.is_empty() {
                self.changed = true;
                self.reply(audit.reply, audit.report);
            } else {
                self.audits.insert(id, audit);
            }
        }
    }
}
