//! Misère outcomes, read from sections.
//!
//! A [`Solver`] finds them on one thread, solving each section when it is first needed. A [`Tier`]
//! finds the same sections in [`Blocks`], which any number of threads and machines can share out.
//! [`Search`] uses no sections, and so checks both.

mod bits;
mod blocks;
mod forecast;
mod genus;
mod nim_heaps;
mod outcomes;
mod search;
mod solver;
mod tier;

pub use bits::Bits;
pub use blocks::{Block, BlockId, Blocks, Size};
pub use forecast::Choice;
pub use genus::{Genus, genera, genus};
pub use search::Search;
pub use solver::{Fixed, Scope, Solver, Statistics};
pub use tier::{Tier, is_block, tiers};
