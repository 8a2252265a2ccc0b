//! The sharing of a memoised game search among threads and machines.
//!
//! All of them search from the root. Where they meet, each takes one of the next few moves that no
//! other is in the middle of, and it leaves a position as soon as another has solved it. They send
//! each other *facts*, entries of their tables. The same facts are the checkpoint.
//!
//! A game supplies its rules, its table with the encoding of its facts, and its order of moves.

mod begun;
mod helpers;
mod monitor;
mod news;
mod path;
#[cfg(test)]
pub(crate) mod testing;

pub(crate) use begun::Begun;
pub use helpers::{with_helpers, with_separate_helpers};
pub(crate) use monitor::Interruption;
pub use monitor::{Listener, Monitor, Reply};
pub use news::News;
