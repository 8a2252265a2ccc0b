//! Partizan games from their rules: one small trait, a solver for it, and four games.
//!
//! ```
//! use gamesweep_shared::budget::Budget;
//! use gamesweep_shared::partizan::rulesets::{Clobber, Ruleset, Solver};
//! use gamesweep_shared::partizan::{Notation, Side};
//!
//! /// One heap, from which Left takes one counter and Right takes two.
//! struct OneOrTwo(u32);
//!
//! impl Ruleset for OneOrTwo {
//!     type Position = u32;
//!
//!     fn start(&self) -> u32 {
//!         self.0
//!     }
//!
//!     fn options(&self, heap: &u32, side: Side) -> Vec<u32> {
//!         heap.checked_sub(if side == Side::Left { 1 } else { 2 }).into_iter().collect()
//!     }
//! }
//!
//! let mut solver = Solver::new(OneOrTwo(2), &Budget::unlimited())?;
//! let value = solver.value(&2)?;
//! assert_eq!(solver.values().print(value, Notation::Short)?, "{1|0}");
//!
//! let clobber: Clobber = "xox|ox.".parse()?;
//! let (start, mut solver) = (clobber.start(), Solver::new(clobber, &Budget::unlimited())?);
//! let value = solver.value(&start)?;
//! assert_eq!(solver.values().print(value, Notation::Short)?, "{^^*|*,v}");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod clobber;
mod col;
mod domineering;
mod game;
mod graph;
mod ruleset;
mod solver;
mod toads_and_frogs;

pub use clobber::Clobber;
pub use col::Col;
pub use domineering::Domineering;
#[doc(hidden)]
pub use game::Game;
pub use ruleset::Ruleset;
#[doc(hidden)]
pub use ruleset::positions;
pub use solver::Solver;
pub use toads_and_frogs::ToadsAndFrogs;
