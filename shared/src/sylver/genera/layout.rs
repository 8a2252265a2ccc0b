//! How a genus is cut into pages, and the pages into units of about equal work.

use std::ops::Range;

use crate::semigroup::families::{Family, Prefix};

/// A family's pages average between this many positions and twice as many.
const PAGE: u64 = 1 << 12;
/// Positions in a unit, on average.
const UNIT: u64 = 1 << 15;

/// The families of one genus, each with its number of positions.
pub struct Layout(Vec<(Family, u64)>);

impl Layout {
    pub fn new(sizes: impl Iterator<Item = (Family, u64)>) -> Self {
        Self(sizes.filter(|&(_, size)| size > 0).collect())
    }

    pub fn positions(&self) -> u64 {
        self.0.iter().map(|(_, size)| size).sum()
    }

    pub fn units(&self) -> u64 {
        self.positions().div_ceil(UNIT).max(1)
    }

    /// A page belongs to the unit in which it would start if its family's pages were all alike.
    pub fn pages(&self, units: Range<u64>) -> impl Iterator<Item = (Family, Prefix)> {
        let mut before = 0;
        self.0.iter().flat_map(move |&(family, size)| {
            // A prefix must end below F, and below 2m so as to be the start of the code.
            let Family { multiplicity, frobenius } = family;
            let room = (multiplicity - 1).min(frobenius.saturating_sub(multiplicity + 1));
            let length = (size / PAGE).max(1).ilog2().min(room);
            let first_page = |unit: u64| {
                let into_family = (unit * UNIT).saturating_sub(before).min(size);
                (u128::from(into_family) << length).div_ceil(size.into()) as u32
            };
            let pages = first_page(units.start)..first_page(units.end);
            before += size;
            // Neighbours differ in their last numbers, so small moves lead to the same pages.
            let gaps = move |page: u32| page.reverse_bits().unbounded_shr(32 - length);
            pages.map(move |page| (family, Prefix { length, gaps: gaps(page) }))
        })
    }
}
