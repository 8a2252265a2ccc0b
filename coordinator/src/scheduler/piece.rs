//! A range of units with a history: it is leased, being checked, or has failed.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;

use bytesize::ByteSize;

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
    pub failures: Failures,
}

#[derive(Clone, Debug, Default)]
pub struct Failures {
    /// Those on whom it, or the piece that it was cut from, has failed.
    pub failed_on: BTreeSet<Author>,
    pub blame: u32,
    pub error: String,
    /// The largest budget that was too small, and the least that it would have needed.
    pub shortage: Option<(u64, u64)>,
}

impl Failures {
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
            && self.failures.failed_on.is_empty()
            && self.failures.shortage.is_none()
    }

    pub fn opinions_by(&self, author: &Author) -> usize {
        self.opinions.iter().filter(|opinion| opinion.author == *author).count()
    }

    pub fn obstacle(&self, worker: &Profile) -> Option<Obstacle> {
        let Failures { failed_on, blame, shortage, .. } = &self.failures;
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
        let has_failed = self.failures.failed_on.contains(author);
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

/// A piece that no worker here may take. It passes when one joins that may.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trouble {
    OutOfMemory { budget: u64, needed: u64 },
    Failing { units: Range<u64>, error: String },
    NoMajority { units: Range<u64>, authors: Vec<Author> },
}

impl Trouble {
    pub(super) fn is_of_memory(&self) -> bool {
        matches!(self, Self::OutOfMemory { .. })
    }
}

impl fmt::Display for Trouble {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |units: &Range<u64>| match units.end - units.start {
            1 => format!("unit {}", units.start),
            _ => format!("units {} to {}", units.start, units.end - 1),
        };
        match self {
            Self::OutOfMemory { budget, needed } => write!(
                formatter,
                "out of memory: it needs at least {}, and the largest worker has {}",
                ByteSize(*needed),
                ByteSize(*budget)
            ),
            Self::Failing { units, error } => {
                write!(formatter, "{} failed on every try: {error}", name(units))
            }
            Self::NoMajority { units, authors } => {
                let authors: Vec<_> = authors.iter().map(Author::to_string).collect();
                write!(
                    formatter,
                    "the results for {} differ, with no majority among {}; a worker on another \
                     machine can settle it",
                    name(units),
                    authors.join(", ")
                )
            }
        }
    }
}
