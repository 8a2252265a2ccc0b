//! Large heaps, kept outside the diagram.
//!
//! The diagram has levels for the *small* heaps only. The *section* of a multiset B of large heaps
//! is the set of small parts that make a P-position beside B. It is `solve(levels, W)`, where W
//! holds the small parts beside which a move in a large heap wins: the union, over those moves, of
//! the section of the large heaps then left, shifted by the small heaps that the move makes.
//! With no levels a section is one bit, and this is plain search.
//!
//! Billions of multisets have only a few hundred thousand sections, so a [`numbering`] names those.
//! [`pieces`] finds one section from those of its options. Most of the time would go on looking
//! those up, so multisets that differ only in their least heaps are kept side by side, as one of
//! the [`strips`], and [`heads`] solves them together.

mod directory;
mod domain;
mod fill;
mod heads;
mod moves;
mod numbering;
mod pieces;
mod problem;
mod strip_table;
mod strips;
mod tail_solver;
mod tails;

pub use domain::Room;
pub use heads::{Attempt, Given, Heads};
pub use moves::Large;
pub use numbering::SectionId;
pub use pieces::Pieces;
pub use problem::Sections;
pub use strip_table::StripTable;
pub use strips::Cells;
pub use tails::Extent;
