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

#[doc(hidden)]
pub mod genera;
mod memo;
mod position;
mod search;
mod winning_moves;

pub use winning_moves::{MAX_FROBENIUS, Unplayable, WinningMoves, winning_moves};
