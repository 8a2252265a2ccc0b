//! Sylver Coinage: players name positive integers that are not sums of those named so far, and
//! whoever names 1 loses. Once the numbers have gcd 1, their sums form a numerical semigroup.
//!
//! ```
//! use gamesweep_shared::budget::Budget;
//! use gamesweep_shared::sylver::winning_moves;
//!
//! let budget = Budget::with_memory(1 << 30);
//! let least = winning_moves(&"5,7".parse()?, &budget)?.next().transpose()?;
//! assert_eq!(least, Some(8));
//!
//! // The player to move loses: this is a P-position.
//! assert_eq!(winning_moves(&"5,7,8".parse()?, &budget)?.count(), 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checker;
mod facts;
#[doc(hidden)]
pub mod genera;
mod genus_table;
mod key;
mod memo;
mod position;
mod search;
mod solver;
mod strategy;
#[cfg(test)]
mod tests;
mod winning_moves;

/// A search that threads and machines share, and its certificates.
#[doc(hidden)]
pub mod joint {
    pub use super::checker::Flaw;
    pub use super::facts::draw_p_position;
    pub use super::solver::Solver;
    pub use super::strategy::Strategy;
    pub use super::winning_moves::Root;
}

pub use winning_moves::{MAX_FROBENIUS, Unplayable, WinningMoves, winning_moves};
