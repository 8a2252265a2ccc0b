//! Games, positions and their moves.

mod game;
mod heaps;
pub mod multisets;
mod ruleset;

pub use game::Game;
pub use heaps::{Heaps, Move, Outcome};
pub use ruleset::{Heap, MAX_HEAP};
pub(crate) use ruleset::{Ruleset, Weight};
