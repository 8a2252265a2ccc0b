//! What the threads and machines that share a memoised game search have in common.
//!
//! Threads share one table. Machines send each other *facts*, the entries that were dear to find.
//! The same facts are the checkpoint.

mod begun;
mod helpers;
mod monitor;

pub(crate) use begun::{Begun, Mark};
pub use helpers::with_helpers;
pub use monitor::{Listener, Monitor};
