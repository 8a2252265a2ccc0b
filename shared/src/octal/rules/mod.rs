//! Games, positions and their moves.

mod code;
mod game;
mod heaps;
pub mod multisets;
mod ruleset;
mod spelling;
mod table;

pub(crate) use code::{Code, Family, NO_HEAP, ONE_HEAP, Parts, SPLITS, THREE_HEAPS, TWO_HEAPS};
pub use game::Game;
pub use heaps::{Heaps, Move, Outcome};
pub use ruleset::{Heap, MAX_HEAP};
pub(crate) use ruleset::{Ruleset, Weight};
pub use table::{Table, TableError};
