//! Large heaps, kept outside the diagram.
//!
//! The diagram has levels for the *small* heaps only. The *section* of a multiset B of large heaps
//! is the set of small parts that make a P-position beside B. It is `solve(levels, W)`, where W
//! holds the small parts beside which a move in a large heap wins: the union, over those moves, of
//! the section of the large heaps then left, shifted by the small heaps that the move makes.
//! With no levels a section is one bit, and this is plain search.
//!
//! Billions of multisets have only a few hundred thousand sections, which the [`library`] numbers.
//! [`pieces`] finds one section from those of its options. Most of the time would go on looking
//! those up, so multisets that differ only in their least heaps are kept side by side, as one of
//! the [`strips`], and [`heads`] solves them together.

mod directory;
mod domain;
mod draft;
mod fill;
mod heads;
mod library;
mod moves;
mod pieces;
mod strips;
mod tails;

use std::sync::Arc;

pub use domain::Room;
pub use heads::{Attempt, Given, Heads};
pub use library::SectionId;
pub use moves::Large;
pub use pieces::Pieces;
pub use strips::{Cells, StripTable};
pub use tails::Extent;

use self::library::SharedLibrary;
use self::moves::Moves;
use self::strips::StripSet;
use self::tails::Tails;
use super::rules::{Heap, Ruleset, Weight};
use crate::budget::{Budget, Stop};

/// All that the threads of one process share while they solve one problem.
pub struct Sections {
    pub rules: Arc<Ruleset>,
    /// The last small heap.
    pub levels: Heap,
    /// Sections are right about the positions up to this weight.
    weight: Weight,
    /// Without one, every large heap is in a head, and a strip has one section.
    extent: Option<Extent>,
    pub moves: Moves,
    tails: Tails,
    library: SharedLibrary,
    strips: StripSet,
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
            library: SharedLibrary::new(levels, moves.shifts.len(), budget)?,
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
        let library = self.library.read();
        (library.count(), library.collections)
    }
}
