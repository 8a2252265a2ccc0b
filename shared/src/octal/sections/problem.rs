//! One problem, and all that is known of its sections.

use std::sync::Arc;

use super::moves::Moves;
use super::numbering::SharedNumbering;
use super::strips::StripSet;
use super::tails::{Extent, Tails};
use crate::budget::{Budget, Stop};
use crate::octal::rules::{Heap, Ruleset, Weight};

/// All that the threads of one process share while they solve one problem.
pub struct Sections {
    pub rules: Arc<Ruleset>,
    /// The last small heap.
    pub levels: Heap,
    /// Sections are right about the positions up to this weight.
    pub(super) weight: Weight,
    /// Without one, every large heap is in a head, and a strip has one section.
    pub(super) extent: Option<Extent>,
    pub moves: Moves,
    pub(super) tails: Tails,
    pub(super) numbering: SharedNumbering,
    pub(super) strips: StripSet,
}

impl Sections {
    pub fn new(
        rules: Arc<Ruleset>,
        levels: Heap,
        weight: Weight,
        extent: Option<Extent>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let middle = extent.as_ref().map_or(&[][..], |extent| &extent.middle);
        let moves = Moves::new(&rules, levels, middle, budget)?;
        Ok(Self {
            tails: Tails::new(&rules, middle, extent.as_ref().map_or(0, Extent::longest), budget)?,
            numbering: SharedNumbering::new(levels, moves.shifts.len(), budget)?,
            strips: StripSet::default(),
            rules,
            levels,
            weight,
            extent,
            moves,
        })
    }

    /// The length of a head's strip.
    pub fn tails_beside(&self, head: &[Heap]) -> usize {
        self.extent.as_ref().map_or(1, |extent| extent.tails_beside(extent.domain.beside(head)))
    }

    /// How many distinct sections there are, and how often dead nodes were collected.
    pub fn statistics(&self) -> (usize, u64) {
        let numbering = self.numbering.read();
        (numbering.count(), numbering.collections)
    }
}
