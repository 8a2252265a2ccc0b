//! The hottest positions that have been met.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::grid::Board;
use crate::partizan::Dyadic;

/// A number of the hottest positions, and all that tie with the last. Each is held once.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HottestList {
    length: u64,
    /// The number of cells and the text of each position, by temperature.
    ties: BTreeMap<Dyadic, BTreeSet<(u8, String)>>,
}

impl HottestList {
    /// About what a position takes in memory.
    pub(super) const POSITION_BYTES: u64 = 160;

    pub fn new(length: u64) -> Self {
        Self { length, ties: BTreeMap::new() }
    }

    /// The number of positions that were asked for.
    pub fn length(&self) -> u64 {
        self.length
    }

    pub(super) fn count(&self) -> u64 {
        self.ties.values().map(|tie| tie.len() as u64).sum()
    }

    /// The temperature that a position needs to be listed, once the list is full.
    pub fn floor(&self) -> Option<Dyadic> {
        self.ties.keys().next().copied().filter(|_| self.count() >= self.length)
    }

    pub(super) fn insert(&mut self, temperature: Dyadic, position: &Board) {
        let entry = (position.free_cells() as u8, position.to_string());
        self.ties.entry(temperature).or_default().insert(entry);
        self.trim();
    }

    /// The result is the same in whatever order lists are added.
    pub fn add(&mut self, other: Self) {
        for (temperature, tie) in other.ties {
            self.ties.entry(temperature).or_default().extend(tie);
        }
        self.trim();
    }

    fn trim(&mut self) {
        let mut count = self.count();
        while let Some(coldest) = self.ties.first_entry()
            && count - coldest.get().len() as u64 >= self.length
        {
            count -= coldest.remove().len() as u64;
        }
    }

    /// Each temperature, number of cells and position: the hottest first, and then the smallest.
    pub fn positions(&self) -> impl Iterator<Item = (Dyadic, u8, &str)> {
        self.ties.iter().rev().flat_map(|(&temperature, tie)| {
            tie.iter().map(move |(cells, position)| (temperature, *cells, position.as_str()))
        })
    }
}
