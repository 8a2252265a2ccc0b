//! A range of units with a history: it is leased, being checked, or has failed.

use std::collections::BTreeSet;

use super::{Profile, Ticket};
use crate::ids::{Author, LeaseId};
use crate::provenance::Opinion;

/// Three errors, or six crashes: a crash is often not the unit's fault.
const BLAME_LIMIT: u32 = 6;
const ERROR_BLAME: u32 = 2;
/// A unit that kills workers must not be tried on the whole lab.
const VICTIM_LIMIT: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct Piece {
    pub end: u64,
    pub leases: Vec<LeaseId>,
    /// Digests are compared range for range, so a piece with opinions is never cut again.
    pub opinions: Vec<Opinion>,
    pub history: History,
}

#[derive(Clone, Debug, Default)]
pub struct History {
    /// Those on whom it, or the piece that it was cut from, has failed.
    pub failed_on: BTreeSet<Author>,
    pub blame: u32,
    pub error: String,
    /// The largest budget that was too small, and the least that it would have needed.
    pub shortage: Option<(u64, u64)>,
}

impl History {
    pub fn blame_for(&mut self, error: Option<&str>) {
        self.blame += if error.is_some() { ERROR_BLAME } else { 1 };
        match error {
            Some(error) => self.error = error.into(),
            None if self.error.is_empty() => self.error = "its worker died each time".into(),
            None => {}
        }
    }
}

/// Why a worker may not take a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Memory,
    Failures,
    /// It has given all the opinions that it may.
    Spoken,
}

impl Piece {
    /// Whether nothing but its leases sets it apart from fresh units.
    pub fn is_plain(&self) -> bool {
        self.opinions.is_empty()
            && self.history.failed_on.is_empty()
            && self.history.shortage.is_none()
    }

    pub fn opinions_by(&self, author: &Author) -> usize {
        self.opinions.iter().filter(|opinion| opinion.author == *author).count()
    }

    pub fn obstacle(&self, worker: &Profile) -> Option<Obstacle> {
        let History { failed_on, blame, shortage, .. } = &self.history;
        let own = self.opinions_by(&worker.author);
        // A worker that is alone needs a third opinion to break a tie with itself.
        let opinion_limit = if own == self.opinions.len() { 3 } else { 2 };
        if shortage.is_some_and(|(budget, _)| worker.memory <= budget) {
            Some(Obstacle::Memory)
        } else if *blame >= BLAME_LIMIT
            && (failed_on.contains(&worker.author) || failed_on.len() >= VICTIM_LIMIT)
        {
            Some(Obstacle::Failures)
        } else {
            (own >= opinion_limit).then_some(Obstacle::Spoken)
        }
    }

    /// The piece goes to those with the least: first to machines, then to workers, that have not
    /// met it.
    pub fn involvement(&self, author: &Author) -> (usize, bool, bool) {
        let has_failed = self.history.failed_on.contains(author);
        let is_local = self.opinions.iter().any(|it| it.author.machine() == author.machine());
        (self.opinions_by(author), has_failed, is_local)
    }

    /// Whether a result under this ticket would be an independent opinion.
    pub fn would_hear(&self, ticket: &Ticket) -> bool {
        self.opinions.iter().all(|opinion| {
            opinion.lease != ticket.lease && (ticket.cold || opinion.author != ticket.author)
        })
    }
}
