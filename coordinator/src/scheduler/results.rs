//! How leases end: with a result, or without one.

use std::time::Duration;

use tracing::warn;

use super::stage::{Pace, length};
use super::vote::{Verdict, judge};
use super::{Action, Instruction, Release, Scheduler, Ticket};
use crate::ids::{Author, DeliveryId, Digest, Fingerprint, LeaseId};
use crate::provenance::{Opinion, Record};

impl Scheduler {
    /// Takes a result whole or drops it whole, whether or not its lease still stands.
    pub(super) fn receive(
        &mut self,
        delivery: DeliveryId,
        ticket: Ticket,
        digest: Digest,
        took: Duration,
    ) {
        self.note_success(&ticket, took);
        if !self.make_room_for(&ticket) {
            self.stages.get_mut(&ticket.stage).into_iter().for_each(|stage| stage.tidy());
            return self.instruct(Instruction::Decline(delivery));
        }
        let opinion = Opinion {
            units: ticket.units,
            digest,
            author: ticket.author,
            lease: ticket.lease,
            microseconds: u64::try_from(took.as_micros()).unwrap_or(u64::MAX),
        };
        self.weigh(delivery, ticket.stage, opinion);
    }

    /// Makes a ticket's units one piece, if its result would be of use.
    pub(super) fn make_room_for(&mut self, ticket: &Ticket) -> bool {
        if self.convicts.contains(&ticket.author) {
            return false;
        }
        let Some(stage) = self.stages.get_mut(&ticket.stage) else { return false };
        let Some(displaced) = stage.claim(&ticket.units) else { return false };
        // Those who worked on a shard together have one opinion between them.
        let is_helper = stage.is_joint && !ticket.cold;
        let is_heard = (stage.piece_mut(&ticket.units))
            .is_some_and(|it| it.would_hear(ticket) && (it.opinions.is_empty() || !is_helper));
        displaced.into_iter().for_each(|lease| self.cancel(lease));
        is_heard
    }

    fn note_success(&mut self, ticket: &Ticket, took: Duration) {
        let Some(lease) = self.end_lease(ticket.lease) else { return };
        self.conduct.remove(&ticket.author);
        if let Some(worker) = self.workers.get_mut(&lease.worker) {
            worker.last_finished = self.now;
            worker.finished_shards += 1;
            worker.finished_units = worker.finished_units.saturating_add(length(&ticket.units));
        }
        // A check says little about the speed of a worker with warm caches.
        let Some(stage) = self.stages.get_mut(&lease.stage).filter(|_| !lease.cold) else { return };
        let pace = Pace { units: length(&ticket.units), took };
        stage.paces.insert(lease.worker, pace);
        stage.latest_pace = Some(pace);
        if let Some(affinity) = &stage.definition.affinity {
            self.affinities.insert(affinity.clone(), lease.worker);
        }
    }

    fn weigh(&mut self, delivery: DeliveryId, fingerprint: Fingerprint, opinion: Opinion) {
        let needs_check = self.demands.checks_all(fingerprint);
        let Some(stage) = self.stages.get_mut(&fingerprint) else { return };
        let (attempt, units) = (stage.attempt, opinion.units.clone());
        let is_joint = stage.is_joint;
        let Some(piece) = stage.piece_mut(&units) else { return };
        let is_first = piece.opinions.is_empty();
        piece.opinions.push(opinion.clone());
        let (original, checker) = match judge(&piece.opinions) {
            Verdict::Open if is_first && !needs_check => (opinion, None),
            Verdict::Agreed(first) => (piece.opinions[first].clone(), Some(opinion.author)),
            Verdict::Open => {
                if is_first && is_joint {
                    piece.leases.clone().into_iter().for_each(|helper| self.cancel(helper));
                } else if !is_first {
                    let stage = &stage.definition.title;
                    warn!(stage, ?units, worker = %opinion.author, "results differ");
                }
                return self.instruct(Instruction::Note { delivery, attempt, opinion });
            }
            Verdict::Outvoted(losers) => {
                let (title, Opinion { units, .. }) = (&stage.definition.title, &opinion);
                let evidence = format!("it gave a wrong result for units {units:?} of {title}");
                losers.iter().for_each(|loser| self.convict(loser, &evidence));
                if losers.contains(&opinion.author) {
                    return self.instruct(Instruction::Decline(delivery));
                }
                // The losers' opinions are gone, and this one is weighed against those left.
                let stage = self.stages.get_mut(&fingerprint);
                if let Some(piece) = stage.and_then(|stage| stage.piece_mut(&opinion.units)) {
                    piece.opinions.pop();
                }
                return self.weigh(delivery, fingerprint, opinion);
            }
        };
        let duplicates = stage.complete(&units);
        let is_complete = stage.is_complete();
        duplicates.into_iter().for_each(|lease| self.cancel(lease));
        let Opinion { digest, author, microseconds, .. } = original;
        let record = Record { units, digest, author, checker, microseconds };
        self.instruct(Instruction::Keep { delivery, attempt, record });
        if is_complete {
            self.instruct(Instruction::Finish(attempt));
        }
    }

    fn convict(&mut self, author: &Author, evidence: &str) {
        self.convicts.insert(author);
        self.instruct(Instruction::Convict { author: author.clone(), evidence: evidence.into() });
        for stage in self.stages.values_mut() {
            for piece in stage.pieces.values_mut() {
                piece.opinions.retain(|opinion| opinion.author != *author);
            }
            stage.tidy();
        }
        let guilty = self.workers.iter().filter(|(_, worker)| worker.profile.author == *author);
        for worker in guilty.map(|(&id, _)| id).collect::<Vec<_>>() {
            self.part_with(worker, true);
            let reason = format!("{author} is quarantined: {evidence}");
            self.actions.push_back(Action::Dismiss { worker, reason });
        }
    }

    pub(super) fn release(&mut self, id: LeaseId, cause: Release) {
        match cause {
            Release::Failed(error) => {
                if let Some(author) = self.fail(id, Some(&error)) {
                    self.strike(author);
                }
            }
            Release::OutOfMemory { needed } => self.run_out_of_memory(id, needed),
            Release::HandedBack => {
                let stage = self.end_lease(id).and_then(|lease| self.stages.get_mut(&lease.stage));
                stage.into_iter().for_each(|stage| stage.tidy());
            }
        }
    }

    /// Narrows a failing shard. Gives its author if these units had not failed before: only then
    /// is the failure as likely the worker's as the unit's. A crash has no `error`.
    pub(super) fn fail(&mut self, id: LeaseId, error: Option<&str>) -> Option<Author> {
        let lease = self.end_lease(id)?;
        let author = self.workers.get(&lease.worker)?.profile.author.clone();
        let stage = self.stages.get(&lease.stage)?;
        let is_joint = stage.is_joint;
        if is_joint && error.is_some() {
            // The worker's other threads share its table, and would fail in the same way.
            let mut own = stage.pieces.get(&lease.start)?.leases.clone();
            own.retain(|other| self.leases[other].worker == lease.worker);
            own.into_iter().for_each(|other| self.cancel(other));
        }
        let stage = self.stages.get_mut(&lease.stage)?;
        let piece = stage.pieces.get_mut(&lease.start)?;
        if let Some(error) = error {
            let (stage, units) = (&stage.definition.title, lease.start..piece.end);
            warn!(stage, ?units, worker = %author, error, "a shard failed");
        }
        // While others go on with a joint shard, it is not to blame.
        if is_joint && !piece.leases.is_empty() {
            piece.failures.failed_on.extend(error.map(|_| author.clone()));
            return error.map(|_| author);
        }
        let is_first = piece.failures.failed_on.is_empty();
        piece.failures.failed_on.insert(author.clone());
        if !stage.halve(lease.start, 1) {
            stage.pieces.get_mut(&lease.start)?.failures.blame_for(error);
        }
        is_first.then_some(author)
    }

    fn run_out_of_memory(&mut self, id: LeaseId, needed: u64) {
        let Some(lease) = self.end_lease(id) else { return };
        let budget = self.workers.get(&lease.worker).map_or(0, |worker| worker.profile.memory);
        let Some(stage) = self.stages.get_mut(&lease.stage) else { return };
        let Some(piece) = stage.pieces.get_mut(&lease.start) else { return };
        // The shard may be to blame by its size alone. Halves that are too small to be the cause
        // are tried before the worker is called too small.
        let before = piece.failures.shortage;
        piece.failures.shortage = before.or(Some((0, needed)));
        if !stage.halve(lease.start, stage.definition.grain)
            && let Some(piece) = stage.pieces.get_mut(&lease.start)
        {
            piece.failures.shortage = before.max(Some((budget, needed)));
        }
    }
}
