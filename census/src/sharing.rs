//! One solver for all threads of a worker, and hints between workers.
//!
//! Čížek, Balko and Schmid found for Sprouts that such a search scales poorly until workers share
//! their nimbers. The same hints are the checkpoint: a new worker begins by taking them all.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};

use gamesweep_shared::budget::{Budget, Stop};
use gamesweep_shared::search::Monitor;

use crate::contract::*;

/// The least work that is worth a fact starts at this, and rises by it for each [`STEP_BYTES`]
/// of hints. So the hints grow only as the square root of the work.
const STEP_WORK: u64 = 4;
const STEP_BYTES: u64 = 4 << 20;

/// A solver that threads share, and that can take in the facts which another has reported.
pub trait Learner: Send + Sync + 'static {
    fn learn(&self, facts: Vec<u8>, budget: &Budget) -> Result<(), Stop>;
}

#[derive(Clone, Copy)]
pub struct Topic {
    pub name: &'static str,
    /// The visits of each thread between two exchanges.
    pub interval: u64,
}

struct Shared<S> {
    solver: S,
    interval: u64,
    outbox: Mutex<Outbox>,
    /// Held by the one thread that is taking hints.
    inbox: Mutex<Inbox>,
}

#[derive(Default)]
struct Outbox {
    facts: Vec<u8>,
    /// Until the next exchange. The first is at once.
    visits_left: u64,
    bytes_taken: u64,
    /// The hints that were given here, and have not yet come back.
    given: HashSet<blake3::Hash>,
}

#[derive(Default)]
struct Inbox {
    cursor: u64,
}

impl Topic {
    /// Runs `task` with the worker's solver, and with a monitor that exchanges hints.
    pub fn with_solver<S: Learner, T>(
        self,
        context: &Context,
        build: impl FnOnce(&Budget) -> Result<S, Stop>,
        task: impl FnOnce(&S, &mut Monitor) -> Result<T, ShardError>,
    ) -> Result<T, ShardError> {
        let shared = context.caches.share(self.name, "", context.budget, || {
            let (solver, interval) = (build(context.budget)?, self.interval);
            Ok(Shared { solver, interval, outbox: Mutex::default(), inbox: Mutex::default() })
        })?;
        let mut listener = |facts: &mut Vec<u8>, visits| shared.listen(facts, visits, context);
        task(&shared.solver, &mut Monitor::new(context.budget, Some(&mut listener)))
    }
}

impl<S: Learner> Shared<S> {
    fn outbox(&self) -> std::sync::MutexGuard<'_, Outbox> {
        self.outbox.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn listen(
        self: &Arc<Self>,
        facts: &mut Vec<u8>,
        visits: u64,
        context: &Context,
    ) -> Result<u64, Stop> {
        let mut outbox = self.outbox();
        outbox.visits_left = outbox.visits_left.saturating_sub(visits);
        let is_due = outbox.visits_left == 0;
        let is_full = outbox.facts.len() + facts.len() > HINT_LIMIT;
        let mut hint = if is_full { std::mem::take(&mut outbox.facts) } else { Vec::new() };
        outbox.facts.append(facts);
        if is_due {
            // The cache holds one reference, and each thread another.
            outbox.visits_left = self.interval * (Arc::strong_count(self) as u64 - 1).max(1);
            if !is_full {
                hint = std::mem::take(&mut outbox.facts);
            }
        }
        if !hint.is_empty() {
            outbox.given.insert(blake3::hash(&hint));
        }
        drop(outbox);
        if !hint.is_empty() {
            context.hints.give(hint);
        }
        if is_due {
            self.take_hints(context)?;
        }
        Ok(STEP_WORK * (1 + self.outbox().bytes_taken / STEP_BYTES))
    }

    fn take_hints(&self, context: &Context) -> Result<(), Stop> {
        let Ok(mut inbox) = self.inbox.try_lock() else { return Ok(()) };
        while let Some(hint) = context.hints.take(&mut inbox.cursor) {
            let (digest, mut outbox) = (blake3::hash(&hint), self.outbox());
            outbox.bytes_taken += hint.len() as u64;
            let is_own = outbox.given.remove(&digest);
            drop(outbox);
            // A hint for which there is no room is merely lost.
            if !is_own && self.solver.learn(hint, context.budget) == Err(Stop::Cancelled) {
                return Err(Stop::Cancelled);
            }
            context.budget.advance(1)?;
        }
        Ok(())
    }
}
