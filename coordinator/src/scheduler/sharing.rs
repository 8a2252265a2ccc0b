//! Taking threads from shards that run long, without losing their work.
//!
//! A sweep that lacks its share gets leases beyond a worker's threads, and the shards there take
//! turns. Those of a paused sweep are suspended.

use super::demands::Queue;
use super::state::Worker;
use super::{Action, Scheduler};

/// A worker may have this many leases beyond its threads, or as many again if that is more.
const EXTRA_LEASES: usize = 8;

impl Scheduler {
    /// Threads that come free are shared fairly anyway, so this is only for those that do not.
    pub(super) fn grant_beside_long_shards(&mut self) {
        if self.demands.active().nth(1).is_none() {
            return;
        }
        let workers = self.eligible_workers(|_| true);
        let threads: usize = workers.iter().map(|(_, it)| it.profile.threads as usize).sum();
        let may_take_more = |(_, worker): &(_, &Worker)| {
            let threads = worker.profile.threads as usize;
            !self.is_silent(worker)
                && worker.running() < threads + threads.max(EXTRA_LEASES)
                && self.long_shards(worker) > 0
        };
        let mut workers = Vec::from_iter(workers.into_iter().filter(may_take_more));
        workers.sort_by_key(|(_, worker)| {
            worker.running().saturating_sub(worker.profile.threads as usize)
        });
        for id in Vec::from_iter(workers.into_iter().map(|(id, _)| id)) {
            let mut queues = self.queues();
            let share = (threads / queues.len().max(1)).max(1);
            let worker = &self.workers[&id];
            let extra = worker.running().saturating_sub(worker.profile.threads as usize);
            // Each long shard makes way for one other, but no sweep is left with nothing.
            let is_short_of_threads = |queue: &Queue| {
                queue.running == 0 || queue.running < share && extra < self.long_shards(worker)
            };
            queues.retain(is_short_of_threads);
            if let Some(choice) = self.choose(id, &queues) {
                self.lease(id, choice);
            }
        }
    }

    fn long_shards(&self, worker: &Worker) -> usize {
        let leases = worker.leases.iter().map(|lease| &self.leases[lease]);
        leases.filter(|lease| self.now > lease.granted + self.policy.long_shard()).count()
    }

    pub(super) fn suspend_paused_shards(&mut self) {
        for (&id, lease) in &mut self.leases {
            let is_paused = self.demands.is_paused(lease.stage);
            let was_suspended = lease.is_suspended.replace(is_paused);
            if is_paused || was_suspended == Some(true) {
                // It is neither stalled nor slow, and a check is not charged for this time.
                (lease.granted, lease.last_progress, lease.charged) =
                    (self.now, self.now, self.now);
            }
            if was_suspended != Some(is_paused)
                && let Some(worker) = self.workers.get_mut(&lease.worker)
            {
                worker.suspended += usize::from(is_paused);
                worker.suspended -= usize::from(was_suspended == Some(true));
                let (worker, lease) = (lease.worker, id);
                self.actions.push_back(match is_paused {
                    true => Action::Suspend { worker, lease },
                    false => Action::Resume { worker, lease },
                });
            }
        }
    }
}
