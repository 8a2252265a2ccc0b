//! The checks that `verify --recompute` asks for.

use tokio::sync::oneshot;

use super::checks::CHECKS_AT_ONCE;
use super::state::{Audit, Requester};
use super::{AuditReport, Keeper};
use crate::ids::SweepId;
use crate::provenance::Check;
use crate::store::StoreError;

/// After this many, the rest of an audit would most likely go the same way.
const PROBLEMS_LIMIT: usize = 100;

impl Keeper {
    pub(super) fn begin_audit(&mut self, checks: Vec<Check>, reply: oneshot::Sender<AuditReport>) {
        let audit = Audit { waiting: checks.into_iter(), report: AuditReport::default(), reply };
        self.audits.insert(SweepId(fastrand::u64(..).to_le_bytes()), audit);
    }

    /// Begins more checks, and ends the audits that are done or that nobody waits for.
    pub(super) fn advance_audits(&mut self) -> Result<(), StoreError> {
        for (id, mut audit) in std::mem::take(&mut self.audits) {
            let (requester, mut running) = (Requester::Audit(id), 0);
            if audit.reply.is_closed() || audit.report.problems.len() >= PROBLEMS_LIMIT {
                self.end_checks(self.checks.picked(|running| running.requester == requester))?;
            } else {
                running = self.checks.of(requester).count();
                while running < CHECKS_AT_ONCE
                    && let Some(check) = audit.waiting.next()
                {
                    running += usize::from(self.begin_check(requester, check, u64::MAX));
                }
            }
            if running > 0 {
                self.audits.insert(id, audit);
            } else {
                self.record_checkers()?;
                self.reply(audit.reply, audit.report);
            }
        }
        Ok(())
    }
}
