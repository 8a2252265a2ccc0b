//! What a search has found.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::semigroup::Invariant;

/// The layout is that of stored results.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Findings {
    pub visited: u64,
    /// By genus, invariant and value, how many meet the condition. No count is 0.
    pub counts: BTreeMap<(u8, Invariant, i32), u64>,
    /// The first of them, in order.
    pub list: Vec<Found>,
    pub max_listed: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Found {
    pub genus: u8,
    pub minimal_generators: Vec<u16>,
}

impl Findings {
    /// The invariants that are counted. The genus and the conductor follow from these.
    pub const COUNTED: [Invariant; 7] = [
        Invariant::Frobenius,
        Invariant::Multiplicity,
        Invariant::EmbeddingDimension,
        Invariant::Type,
        Invariant::Depth,
        Invariant::Wilf,
        Invariant::Eliahou,
    ];

    /// Adds those of other parts of the same search.
    pub fn add(&mut self, other: Self) {
        self.visited = self.visited.saturating_add(other.visited);
        for (key, count) in other.counts {
            let total = self.counts.entry(key).or_default();
            *total = total.saturating_add(count);
        }
        self.list.extend(other.list);
        self.list.sort();
        self.list.truncate(self.max_listed as usize);
    }

    /// Each value that occurs in one genus, with its count.
    pub fn values(&self, genus: u8, invariant: Invariant) -> impl Iterator<Item = (i32, u64)> {
        let counts = self.counts.range((genus, invariant, i32::MIN)..=(genus, invariant, i32::MAX));
        counts.map(|(&(.., value), &count)| (value, count))
    }

    pub fn of_genus(&self, genus: u8) -> u128 {
        self.values(genus, Invariant::Multiplicity).map(|(_, count)| u128::from(count)).sum()
    }

    /// How many meet the condition.
    pub fn total(&self) -> u128 {
        (0..=u8::MAX).map(|genus| self.of_genus(genus)).sum()
    }
}
