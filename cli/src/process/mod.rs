//! This process: its log, its signals, and the workers that it starts.

pub mod local_workers;
pub mod logging;
pub mod signals;
pub mod warnings;
