//! The unfinished units of an open stage. A unit is fresh, or in one piece, or done.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use rangemap::RangeSet;

use super::piece::{Failures, Piece};
use super::{Opening, Time, Trouble};
use crate::ids::{AttemptId, LeaseId, WorkerId};
use crate::provenance::{Convicts, Definition};

/// The size and time of a finished shard.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    pub units: u64,
    pub took: Duration,
}

impl Pace {
    pub fn units_in(self, time: Duration) -> u64 {
        (self.units as f64 * time.as_secs_f64() / self.took.as_secs_f64().max(1e-6)) as u64
    }
}

pub struct Stage {
    pub attempt: AttemptId,
    pub definition: Arc<Definition>,
    pub opened: Time,
    pub is_sample: bool,
    pub is_joint: bool,
    pub fresh: RangeSet<u64>,
    /// By first unit.
    pub pieces: BTreeMap<u64, Piece>,
    /// The pieces that have no lease. A grant reads only these, however many workers there are.
    idle: BTreeSet<u64>,
    pub done_units: u64,
    pub running: usize,
    pub paces: BTreeMap<WorkerId, Pace>,
    pub latest_pace: Option<Pace>,
    /// As of the last tick: the pieces that no worker here may take.
    pub troubles: Vec<Trouble>,
    /// As of the last tick: nothing runs, and nothing can.
    pub blocked: bool,
}

impl Stage {
    pub fn new(opening: Opening, convicts: &Convicts, now: Time) -> Self {
        let Opening { attempt, definition, done, opinions, is_sample, is_joint, .. } = opening;
        let fresh: RangeSet<u64> = done.gaps(&(0..definition.units)).collect();
        let mut stage = Self {
            attempt,
            done_units: definition.units - fresh.iter().map(length).sum::<u64>(),
            definition,
            opened: now,
            is_sample,
            is_joint,
            fresh,
            pieces: BTreeMap::new(),
            idle: BTreeSet::new(),
            running: 0,
            paces: BTreeMap::new(),
            latest_pace: None,
            troubles: Vec::new(),
            blocked: false,
        };
        for opinion in opinions.into_iter().filter(|opinion| !convicts.contains(&opinion.author)) {
            stage.claim(&opinion.units);
            if let Some(piece) = stage.piece_mut(&opinion.units) {
                piece.opinions.push(opinion);
            }
        }
        stage
    }

    pub fn is_complete(&self) -> bool {
        self.fresh.is_empty() && self.pieces.is_empty()
    }

    pub fn is_undecided(&self) -> bool {
        self.troubles.iter().any(|trouble| matches!(trouble, Trouble::NoMajority { .. }))
    }

    pub fn idle_pieces(&self) -> impl ExactSizeIterator<Item = (&u64, &Piece)> {
        self.idle.iter().map(|start| (start, &self.pieces[start]))
    }

    /// The piece that is exactly this range.
    pub fn piece_mut(&mut self, units: &Range<u64>) -> Option<&mut Piece> {
        self.pieces.get_mut(&units.start).filter(|piece| piece.end == units.end)
    }

    /// Makes `units` one piece, and gives the leases that this displaces.
    ///
    /// It is all or nothing: `None`, with no change, if a unit is done or in another piece that
    /// is being checked.
    pub fn claim(&mut self, units: &Range<u64>) -> Option<Vec<LeaseId>> {
        if self.piece_mut(units).is_some() {
            return Some(Vec::new());
        }
        if units.is_empty() {
            return None;
        }
        let overlap = |other: &Range<u64>| other.end.min(units.end) - other.start.max(units.start);
        let displaced: Vec<Range<u64>> = (self.pieces.range(..units.end).rev())
            .map(|(&start, piece)| start..piece.end)
            .take_while(|piece| piece.end > units.start)
            .collect();
        let available: u64 = self.fresh.overlapping(units).chain(&displaced).map(overlap).sum();
        let is_checked = |piece: &Range<u64>| !self.pieces[&piece.start].opinions.is_empty();
        if available < length(units) || displaced.iter().any(is_checked) {
            return None;
        }
        let mut leases = Vec::new();
        for piece in displaced {
            leases.extend(self.remove(piece.start));
            self.fresh.insert(piece);
        }
        self.fresh.remove(units.clone());
        self.pieces.insert(units.start, Piece { end: units.end, ..Piece::default() });
        self.idle.insert(units.start);
        Some(leases)
    }

    /// Marks a piece done, and gives the leases that are still on it.
    pub fn complete(&mut self, units: &Range<u64>) -> Vec<LeaseId> {
        self.done_units += length(units);
        self.remove(units.start)
    }

    fn remove(&mut self, start: u64) -> Vec<LeaseId> {
        let leases = self.pieces.remove(&start).map(|piece| piece.leases).unwrap_or_default();
        self.idle.remove(&start);
        self.running -= leases.len();
        leases
    }

    pub fn attach(&mut self, start: u64, lease: LeaseId) {
        if let Some(piece) = self.pieces.get_mut(&start) {
            piece.leases.push(lease);
            self.idle.remove(&start);
            self.running += 1;
        }
    }

    pub fn detach(&mut self, start: u64, lease: LeaseId) {
        let Some(piece) = self.pieces.get_mut(&start) else { return };
        if let Some(place) = piece.leases.iter().position(|&other| other == lease) {
            piece.leases.remove(place);
            self.idle.extend(piece.leases.is_empty().then_some(start));
            self.running -= 1;
        }
    }

    /// Returns the pieces that have neither lease nor history to the fresh units.
    pub fn tidy(&mut self) {
        let plain = self.idle_pieces().filter(|(_, piece)| piece.is_plain());
        for units in Vec::from_iter(plain.map(|(&start, piece)| start..piece.end)) {
            self.remove(units.start);
            self.fresh.insert(units);
        }
    }

    /// Cuts an idle piece in two, unless it has at most `smallest` units or is being checked.
    pub fn halve(&mut self, start: u64, smallest: u64) -> bool {
        let Some(piece) = self.pieces.get_mut(&start) else { return false };
        if piece.end - start <= smallest.max(1) || !piece.opinions.is_empty() {
            return false;
        }
        // While a duplicate still runs, it is left to find out.
        if piece.leases.is_empty() {
            let second = piece.clone();
            piece.end = start + (piece.end - start) / 2;
            let middle = piece.end;
            self.pieces.insert(middle, second);
            self.idle.insert(middle);
        }
        true
    }

    pub fn forgive(&mut self) {
        self.pieces.values_mut().for_each(|piece| piece.failures = Failures::default());
        self.troubles.clear();
        self.blocked = false;
        self.tidy();
    }
}

pub fn length(units: &Range<u64>) -> u64 {
    units.end - units.start
}
