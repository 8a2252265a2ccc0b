//! Workers: joining, heartbeats, leaving and quarantine.

use std::collections::BTreeSet;

use tracing::{info, warn};

use super::state::Worker;
use super::{Action, Profile, Release, Scheduler, Ticket, Time};
use crate::ids::{Author, LeaseId, WorkerId};

/// Shards that fail in a row before their worker is quarantined.
const STRIKE_LIMIT: u32 = 8;
/// A quarantine for failures lasts this many lease timeouts, since their cause may pass.
const QUARANTINE_TIMEOUTS: u32 = 20;

impl Scheduler {
    pub(super) fn join(&mut self, id: WorkerId, profile: Profile, held: Vec<Ticket>) {
        // It may dial again before its old connection is seen to be dead.
        self.part_with(id, true);
        let author = profile.author.clone();
        if self.convicts.contains(&author) {
            let reason = format!(
                "{author} is quarantined for a wrong result; once the machine is mended, give the \
                 worker another --name"
            );
            return self.actions.push_back(Action::Dismiss { worker: id, reason });
        }
        info!(worker = %author, threads = profile.threads, "a worker joined");
        self.threads += u64::from(profile.threads);
        let worker = Worker {
            profile,
            leases: BTreeSet::new(),
            suspended: 0,
            last_heard: self.now,
            last_finished: Time::ZERO,
            finished_shards: 0,
            finished_units: 0,
        };
        self.workers.insert(id, worker);
        // What it has been computing meanwhile comes before anything granted since.
        for ticket in held {
            let is_its_own = ticket.author == author && !self.leases.contains_key(&ticket.lease);
            if is_its_own && self.make_room_for(&ticket) {
                self.begin_lease(id, &ticket, true);
            } else {
                self.actions.push_back(Action::Cancel { worker: id, lease: ticket.lease });
            }
        }
    }

    pub(super) fn hear(&mut self, worker: WorkerId, progress: &[(LeaseId, u64)]) {
        let now = self.now;
        let Some(known) = self.workers.get_mut(&worker) else { return };
        known.last_heard = now;
        for &(id, steps) in progress {
            let Some(lease) = self.lease_of(worker, id) else {
                self.actions.push_back(Action::Cancel { worker, lease: id });
                continue;
            };
            lease.last_listed = now;
            if steps != lease.steps {
                (lease.steps, lease.last_progress) = (steps, now);
            }
        }
    }

    pub(super) fn part_with(&mut self, id: WorkerId, cleanly: bool) {
        let Some(worker) = self.workers.get(&id) else { return };
        let (author, leases) = (worker.profile.author.clone(), worker.leases.clone());
        let mut is_suspect = false;
        for lease in leases {
            if !cleanly && self.leases.get(&lease).is_some_and(|lease| lease.started) {
                is_suspect |= self.fail(lease, None).is_some();
            } else {
                self.release(lease, Release::HandedBack);
            }
        }
        self.threads -= self.workers.remove(&id).map_or(0, |it| u64::from(it.profile.threads));
        self.stages.values_mut().for_each(|stage| _ = stage.paces.remove(&id));
        if cleanly {
            info!(worker = %author, "a worker left");
        } else {
            warn!(worker = %author, "lost a worker; its shards will be computed again");
            self.expecting_until = self.now + self.policy.patience;
        }
        if is_suspect {
            self.strike(author);
        }
    }

    pub(super) fn strike(&mut self, author: Author) {
        let conduct = self.conduct.entry(author.clone()).or_default();
        conduct.strikes += 1;
        if conduct.strikes >= STRIKE_LIMIT {
            warn!(worker = %author, failures = conduct.strikes, "quarantined a failing worker");
            conduct.quarantined_until = self.now + self.policy.lease_timeout * QUARANTINE_TIMEOUTS;
        }
    }

    pub(super) fn is_quarantined(&self, worker: &Worker) -> bool {
        let conduct = self.conduct.get(&worker.profile.author);
        conduct.is_some_and(|conduct| self.now < conduct.quarantined_until)
    }

    pub(super) fn is_silent(&self, worker: &Worker) -> bool {
        self.now > worker.last_heard + self.policy.stall()
    }

    /// The workers that may be given work. If all are failing, the work is the likelier cause.
    pub(super) fn eligible_workers(
        &self,
        pick: impl Fn(&Worker) -> bool,
    ) -> Vec<(WorkerId, &Worker)> {
        let are_all_failing = self.workers.values().all(|worker| self.is_quarantined(worker));
        let all = self.workers.iter().map(|(&id, worker)| (id, worker));
        all.filter(|(_, it)| pick(it) && (are_all_failing || !self.is_quarantined(it))).collect()
    }

    pub(super) fn expire(&mut self) {
        let Some(deadline) = self.now.checked_sub(self.policy.lease_timeout) else { return };
        let silent = self.workers.iter().filter(|(_, worker)| worker.last_heard < deadline);
        for worker in silent.map(|(&id, _)| id).collect::<Vec<_>>() {
            self.part_with(worker, false);
            self.actions.push_back(Action::HangUp(worker));
        }
        // Its worker has long been heard without it, so the grant or the release was lost.
        let forgotten = self.leases.iter().filter(|(_, lease)| {
            let heard = self.workers.get(&lease.worker).map(|worker| worker.last_heard);
            heard.is_some_and(|heard| heard > lease.last_listed + self.policy.lease_timeout)
        });
        for lease in forgotten.map(|(&id, _)| id).collect::<Vec<_>>() {
            self.release(lease, Release::HandedBack);
        }
    }

    /// The coordinator itself was stalled, so the silence since was not the workers'.
    pub(super) fn excuse_silence(&mut self, now: Time) {
        self.workers.values_mut().for_each(|worker| worker.last_heard = now);
        for lease in self.leases.values_mut() {
            lease.granted += now - self.now;
            (lease.last_progress, lease.last_listed) = (now, now);
        }
        self.expecting_until = now + self.policy.patience;
    }
}
