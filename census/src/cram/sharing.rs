//! One solver for all threads of a worker, and hints between workers.
//!
//! Čížek, Balko and Schmid found for Sprouts that such a search scales poorly until workers share
//! their nimbers. The same hints are the checkpoint: a new worker begins by taking them all.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};

use gamesweep_shared::budget::Stop;
use gamesweep_shared::cram::Play;
use gamesweep_shared::cram::solver::{Facts, Monitor, Solver};

use crate::contract::*;

/// The visits of each thread between two exchanges: about a fifth of a second.
pub const INTERVAL: u64 = 1 << 17;
/// The least work that is worth a lesson starts at this, and rises by it for each [`STEP_BYTES`]
/// of hints. So the hints grow only as the square root of the work.
const STEP_WORK: u64 = 4;
const STEP_BYTES: u64 = 4 << 20;

pub fn topic(play: Play) -> &'static str {
    match play {
        Play::Normal => "cram/v1/normal",
        Play::Misere => "cram/v1/misere",
    }
}

struct Shared {
    solver: Solver,
    outbox: Mutex<Outbox>,
    /// Held by the one thread that is taking hints.
    inbox: Mutex<Inbox>,
}

#[derive(Default)]
struct Outbox {
    facts: Facts,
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

/// Runs `task` with the worker's solver, and with a monitor that exchanges hints.
pub fn with_solver<T>(
    play: Play,
    context: &Context,
    task: impl FnOnce(&Solver, &mut Monitor) -> Result<T, ShardError>,
) -> Result<T, ShardError> {
    let shared = context.caches.share(topic(play), "", context.budget, || {
        let solver = Solver::new(play, context.budget)?;
        Ok(Shared { solver, outbox: Mutex::default(), inbox: Mutex::default() })
    })?;
    let mut listener = |facts: &mut Facts, visits| shared.listen(facts, visits, context);
    task(&shared.solver, &mut Monitor::new(context.budget, Some(&mut listener)))
}

impl Shared {
    fn outbox(&self) -> std::sync::MutexGuard<'_, Outbox> {
        self.outbox.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn listen(
        self: &Arc<Self>,
        facts: &mut Facts,
        visits: u64,
        context: &Context,
    ) -> Result<u64, Stop> {
        let mut outbox = self.outbox();
        outbox.visits_left = outbox.visits_left.saturating_sub(visits);
        let is_due = outbox.visits_left == 0;
        let is_full = outbox.facts.0.len() + facts.0.len() > HINT_LIMIT;
        let mut hint = if is_full { std::mem::take(&mut outbox.facts.0) } else { Vec::new() };
        outbox.facts.0.append(&mut facts.0);
        if is_due {
            // The cache holds one reference, and each thread another.
            outbox.visits_left = INTERVAL * (Arc::strong_count(self) as u64 - 1).max(1);
            if !is_full {
                hint = std::mem::take(&mut outbox.facts.0);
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
            if !is_own && self.solver.learn(&Facts(hint), context.budget) == Err(Stop::Cancelled) {
                return Err(Stop::Cancelled);
            }
            context.budget.advance(1)?;
        }
        Ok(())
    }
}
