//! What is counted over many forms.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Fate;

/// Totals over a set of forms, or over a set of sides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub forms: u128,
    pub already_canonical: u128,
    pub finished_by_deletion: u128,
    pub widened: u128,
    /// In the order of [`Tally::AMOUNTS`].
    pub amounts: [u128; 5],
}

impl Tally {
    /// The measures to which the two sides of a form contribute separately.
    pub const AMOUNTS: [&str; 5] = [
        "options",
        "after_deletion",
        "after_reduction",
        "deletion_comparisons",
        "bypass_comparisons",
    ];

    /// Sums from peers saturate, and are then refused because they count too many forms.
    pub fn add(&mut self, other: &Self) {
        let add = |total: &mut u128, more: u128| *total = total.saturating_add(more);
        add(&mut self.forms, other.forms);
        add(&mut self.already_canonical, other.already_canonical);
        add(&mut self.finished_by_deletion, other.finished_by_deletion);
        add(&mut self.widened, other.widened);
        self.amounts.iter_mut().zip(other.amounts).for_each(|(total, more)| add(total, more));
    }

    /// The totals over all forms with one side from each of two sets.
    pub fn times(&self, other: &Self) -> Self {
        let forms = self.forms * other.forms;
        Self {
            forms,
            already_canonical: self.already_canonical * other.already_canonical,
            finished_by_deletion: self.finished_by_deletion * other.finished_by_deletion,
            widened: forms - (self.forms - self.widened) * (other.forms - other.widened),
            amounts: std::array::from_fn(|index| {
                self.amounts[index] * other.forms + self.forms * other.amounts[index]
            }),
        }
    }

    pub fn need_bypass(&self) -> u128 {
        self.forms.saturating_sub(self.finished_by_deletion)
    }

    /// Whether the counts can be those of any set of forms.
    pub fn is_consistent(&self) -> bool {
        self.already_canonical <= self.finished_by_deletion
            && self.finished_by_deletion <= self.forms
            && self.widened <= self.need_bypass()
            && self.amounts[1] <= self.amounts[0]
    }
}

impl From<Fate> for Tally {
    fn from(fate: Fate) -> Self {
        Self {
            forms: 1,
            already_canonical: (!fate.needs_bypass && fate.after_deletion == fate.options).into(),
            finished_by_deletion: (!fate.needs_bypass).into(),
            widened: fate.widened.into(),
            amounts: [
                fate.options.into(),
                fate.after_deletion.into(),
                fate.after_reduction.into(),
                fate.deletion_comparisons.into(),
                fate.bypass_comparisons.into(),
            ],
        }
    }
}

/// A count of distinct values, from parts of a sweep that may meet the same ones.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Distinct {
    /// Values that only one part counts.
    pub own: u128,
    /// Disjoint families of the other values, each with a name and its size. `None` if too many.
    families: Option<BTreeMap<Vec<u16>, u64>>,
}

impl Default for Distinct {
    fn default() -> Self {
        Self { own: 0, families: Some(BTreeMap::new()) }
    }
}

impl Distinct {
    /// Past this the count is given up. A union is too large however it is cut, or is not.
    pub const MAX_FAMILIES: usize = 1 << 20;

    pub fn unknown() -> Self {
        Self { own: 0, families: None }
    }

    /// Gives the bytes that it took.
    pub fn insert(&mut self, name: Vec<u16>, size: u64) -> usize {
        let Some(families) = &mut self.families else { return 0 };
        let (before, bytes) = (families.len(), 96 + 2 * name.capacity());
        families.entry(name).and_modify(|known| *known = size.min(*known)).or_insert(size);
        let added = families.len() - before;
        self.families.take_if(|families| families.len() > Self::MAX_FAMILIES);
        added * bytes
    }

    pub fn add(&mut self, other: Self) {
        self.own = self.own.saturating_add(other.own);
        let Some(families) = other.families else { return self.families = None };
        for (name, size) in families {
            self.insert(name, size);
        }
    }

    pub fn is_known(&self) -> bool {
        self.families.is_some()
    }

    pub fn count(&self) -> Option<u128> {
        let sizes = self.families.as_ref()?.values().map(|&size| u128::from(size));
        Some(self.own.saturating_add(sizes.sum()))
    }
}
