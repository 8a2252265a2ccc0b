//! A *strip* is the sections of one head beside each of its tails.
//!
//! Few strips differ, so each is stored once, and a head costs one number. A strip also remembers
//! what its pieces have in common, which lets a head pass over most of its options unread.

use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use hashbrown::HashTable;
use serde::{Deserialize, Serialize};

use super::fill::Fill;
use super::numbering::SectionId;
use crate::budget::{Reservation, Stop};

/// For each tail, the place of its section in a palette.
#[derive(Clone, Serialize, Deserialize)]
pub enum Cells {
    Narrow(Box<[u8]>),
    Wide(Box<[u32]>),
}

impl Cells {
    pub fn len(&self) -> usize {
        match self {
            Self::Narrow(cells) => cells.len(),
            Self::Wide(cells) => cells.len(),
        }
    }

    /// In bytes.
    pub fn width(&self) -> usize {
        if matches!(self, Self::Narrow(_)) { 1 } else { 4 }
    }

    #[inline]
    pub fn get(&self, tail: usize) -> usize {
        match self {
            Self::Narrow(cells) => cells[tail].into(),
            Self::Wide(cells) => cells[tail] as usize,
        }
    }
}

pub struct Strip {
    /// By shift: the fills of all its pieces together, by the nim-sum of tail and small part.
    pub(super) fills: Box<[AtomicU16]>,
    /// The distinct sections, in the order of their first tails.
    pub palette: Box<[SectionId]>,
    /// For each of those, a bit for the nim-sum of each of its tails.
    pub(super) nim_sums: Box<[u8]>,
    pub cells: Cells,
    pub has_unknown: bool,
    pub(super) hash: u64,
    pub(super) reserved: Reservation,
}

impl Strip {
    #[inline]
    pub fn get(&self, tail: usize) -> SectionId {
        self.palette[self.cells.get(tail)]
    }

    pub fn is(&self, of_tails: &[SectionId], hash: u64) -> bool {
        self.hash == hash
            && self.cells.len() == of_tails.len()
            && of_tails.iter().enumerate().all(|(tail, &section)| self.get(tail) == section)
    }

    #[inline]
    pub fn known_fill(&self, shift: u32) -> Fill {
        Fill::from_bits(self.fills[shift as usize].load(Relaxed))
    }
}

/// The strips that some table holds.
#[derive(Default)]
pub struct StripSet(Mutex<HashTable<(u64, Weak<Strip>)>>);

impl StripSet {
    pub fn intern(
        &self,
        of_tails: &[SectionId],
        hash: u64,
        make: impl FnOnce() -> Result<Strip, Stop>,
    ) -> Result<Arc<Strip>, Stop> {
        let strips = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = strips().find(hash, |it| it.0 == hash).and_then(|it| it.1.upgrade());
        if let Some(known) = known.filter(|known| known.is(of_tails, hash)) {
            return Ok(known);
        }
        let (strip, mut strips) = (Arc::new(make()?), strips());
        if strips.len() == strips.capacity() {
            strips.retain(|it| it.1.strong_count() > 0);
            let live = strips.len();
            strips.reserve(live / 2, |it| it.0);
        }
        strips.entry(hash, |it| it.0 == hash, |it| it.0).insert((hash, Arc::downgrade(&strip)));
        Ok(strip)
    }
}
