//! What differs between Linux and macOS. Both files have the same public items, and `linux.rs`
//! says what each is for.
//!
//! **Internal** to gamesweep.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod system;

pub use system::*;
