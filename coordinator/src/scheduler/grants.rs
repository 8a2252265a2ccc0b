//! Choosing a shard for each idle thread.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use super::demands::Queue;
use super::piece::{Obstacle, Piece};
use super::stage::{Stage, length};
use super::state::{Lease, Worker};
use super::{Action, Profile, Scheduler, Ticket};
use crate::ids::{Fingerprint, LeaseId, SweepId, WorkerId};

/// A shard is at most this many times the last, since units differ in cost.
const GROWTH: u64 = 4;
/// A worker gets no fresh units of a stage in which this many pieces keep failing, or in which
/// two are too large for it: the rest would most likely go the same way.
const FAILING_PIECE_LIMIT: usize = 16;
const OVERSIZED_PIECE_LIMIT: usize = 2;
/// First results may run only so far ahead of their checks.
const WAITING_PIECE_LIMIT: usize = 256;
const LEASES_PER_PIECE: usize = 3;

type Eligible<'a> = [(WorkerId, &'a Worker)];

pub(super) struct Choice {
    sweep: SweepId,
    stage: Fingerprint,
    units: Range<u64>,
}

impl Scheduler {
    /// Hands out work, one shard at a time to the worker that has the least. Among equals, the last
    /// to finish comes first: what has just become ready most likely follows from what it holds.
    pub fn grant(&mut self) {
        let mut idle: Vec<_> = self
            .eligible_workers(|it| it.has_room() && !self.is_silent(it))
            .into_iter()
            .map(|(id, worker)| ((worker.running(), Reverse(worker.last_finished)), id))
            .collect();
        idle.sort_unstable();
        self.demands.make_queues(&self.stages);
        while !idle.is_empty() {
            idle.retain(|&(_, worker)| {
                let Some(choice) = self.choose(worker, &self.queues()) else { return false };
                self.lease(worker, choice);
                self.workers[&worker].has_room()
            });
        }
        self.grant_beside_long_shards();
    }

    /// Sweeps share the threads equally, and so do the stages of a sweep.
    pub(super) fn choose(&self, id: WorkerId, queues: &[Queue]) -> Option<Choice> {
        let eligible = std::cell::LazyCell::new(|| self.eligible_workers(|_| true));
        let worker = &self.workers[&id].profile;
        let first = |queue: &Queue, pick: &dyn Fn(&Stage) -> Option<Range<u64>>| {
            queue.stages.iter().find_map(|&(stage, state)| {
                Some(Choice { sweep: queue.sweep, stage, units: pick(state)? })
            })
        };
        let suitable = |stage: &Stage, (&start, piece): (&u64, &Piece)| {
            self.suits(stage, piece, worker, &eligible).then_some(start..piece.end)
        };
        let waiting = |stage: &Stage| stage.idle_pieces().find_map(|it| suitable(stage, it));
        let straggler = |stage: &Stage| {
            let mut late =
                stage.pieces.iter().filter(|it| self.is_straggling(stage, *it.0, it.1, id));
            late.find_map(|it| suitable(stage, it))
        };
        let joint = |stage: &Stage| self.help(stage, id);
        let fresh = |stage: &Stage| waiting(stage).or_else(|| self.cut(stage, id));
        // A sweep's stages are all begun before any gets help.
        let in_one_sweep = |queue| first(queue, &fresh).or_else(|| first(queue, &joint));
        (queues.iter().find_map(in_one_sweep))
            .or_else(|| queues.iter().find_map(|queue| first(queue, &straggler)))
    }

    /// A running shard of a joint stage. A check is made without help.
    fn help(&self, stage: &Stage, id: WorkerId) -> Option<Range<u64>> {
        let (&start, piece) = stage.pieces.first_key_value().filter(|_| stage.is_joint)?;
        let worker = &self.workers[&id].profile;
        // One on whom it has failed helps only its own next try.
        let is_trusted = !piece.failures.failed_on.contains(&worker.author)
            || piece.leases.iter().any(|lease| self.leases[lease].worker == id);
        let is_open = piece.opinions.is_empty() && !piece.leases.is_empty();
        (is_open && is_trusted && piece.obstacle(worker).is_none()).then_some(start..piece.end)
    }

    /// Whether no other worker has a better claim to a piece.
    fn suits(&self, stage: &Stage, piece: &Piece, worker: &Profile, eligible: &Eligible) -> bool {
        let own = piece.involvement(&worker.author);
        let is_stuck = |lease: &LeaseId| {
            self.now > self.leases[lease].last_progress + self.policy.lease_timeout
        };
        let is_better = |Worker { profile, leases, .. }: &Worker| {
            piece.obstacle(profile).is_none()
                && piece.involvement(&profile.author) < own
                && !leases.iter().any(is_stuck)
        };
        // Every sweep has samples, so they wait neither for absent workers nor long for busy ones.
        let is_routine = stage.is_sample && piece.opinions.len() == 1;
        let has_waited = is_routine && self.now > stage.opened + self.policy.stall();
        piece.obstacle(worker).is_none()
            && (own.0 == 0 || is_routine || self.now >= self.expecting_until)
            && (own == Default::default()
                || has_waited
                || !eligible.iter().any(|it| is_better(it.1)))
    }

    pub(super) fn may_cut(stage: &Stage, worker: &Profile) -> bool {
        let waiting = || stage.idle_pieces().map(|(_, piece)| piece);
        let barred = |by| waiting().filter(|piece| piece.obstacle(worker) == Some(by)).count();
        !stage.fresh.is_empty()
            && !stage.is_undecided()
            && waiting().len() < WAITING_PIECE_LIMIT
            && barred(Obstacle::Failures) < FAILING_PIECE_LIMIT
            && barred(Obstacle::Memory) < OVERSIZED_PIECE_LIMIT
    }

    /// The next fresh units, as many as the worker should finish in the shard time.
    fn cut(&self, stage: &Stage, id: WorkerId) -> Option<Range<u64>> {
        if !Self::may_cut(stage, &self.workers[&id].profile) || self.is_kept_from(stage, id) {
            return None;
        }
        let grain = stage.definition.grain.max(1);
        let size = stage.paces.get(&id).map_or(grain, |pace| {
            // Shards shrink toward the end, so that all threads finish together.
            let share = stage.fresh.iter().map(length).sum::<u64>() / (2 * self.threads);
            let worth_storing = pace.units_in(self.policy.shard_time / 40).max(grain);
            let most = pace.units.saturating_mul(GROWTH).max(grain);
            pace.units_in(self.policy.shard_time).min(share.max(worth_storing)).min(most).max(1)
        });
        let first = stage.fresh.first()?;
        Some(first.start..first.end.min(first.start.saturating_add(size)))
    }

    /// Whether the stage waits, for a while, for another worker that has its caches.
    fn is_kept_from(&self, stage: &Stage, id: WorkerId) -> bool {
        let holder = stage.definition.affinity.as_ref().and_then(|name| self.affinities.get(name));
        let holder = holder.filter(|&&holder| holder != id).and_then(|id| self.workers.get(id));
        stage.pieces.is_empty()
            && self.now < stage.opened + self.policy.lease_timeout
            && holder.is_some_and(|holder| !self.is_silent(holder) && !self.is_quarantined(holder))
    }

    /// Whether all who hold a piece have stalled, or have had thrice the time that `id` would need.
    fn is_straggling(&self, stage: &Stage, start: u64, piece: &Piece, id: WorkerId) -> bool {
        let pace = stage.paces.get(&id).copied().or(stage.latest_pace);
        let stall = self.policy.stall();
        let straggles = |lease: &Lease| {
            let age = self.now.saturating_sub(lease.granted);
            let is_overdue = !lease.cold
                && age > stall
                && pace.is_some_and(|pace| pace.units_in(age / 3) >= piece.end - start);
            lease.worker != id && (is_overdue || self.now > lease.last_progress + stall)
        };
        (1..LEASES_PER_PIECE).contains(&piece.leases.len())
            && piece.leases.iter().all(|lease| straggles(&self.leases[lease]))
    }

    pub(super) fn lease(&mut self, worker: WorkerId, Choice { sweep, stage, units }: Choice) {
        let Some(state) = self.stages.get_mut(&stage) else { return };
        state.claim(&units);
        let ticket = Ticket {
            lease: LeaseId(self.random.u64(..)),
            stage,
            cold: state.piece_mut(&units).is_some_and(|piece| !piece.opinions.is_empty()),
            units,
            author: self.workers[&worker].profile.author.clone(),
        };
        let definition = Arc::clone(&state.definition);
        self.begin_lease(worker, &ticket, false);
        self.grants += 1;
        self.last_served.insert(sweep, self.grants);
        self.actions.push_back(Action::Grant { worker, ticket, definition });
    }
}
