//! A worker's settings, and the parts that it is made of.

use std::time::Duration;

use gamesweep_census::Catalog;
use gamesweep_shared::budget::Budget;

use crate::inputs::Inputs;
use crate::leases::Shards;
use crate::link::Link;
use crate::runner::Runner;

#[derive(Clone, Debug)]
pub struct Settings {
    /// With `machine`, it names the author of this worker's results, across restarts.
    pub name: String,
    pub machine: String,
    pub threads: u32,
    /// Bytes for all shards, caches and inputs together.
    pub memory: u64,
    /// How long it stays without work.
    pub idle_exit: Option<Duration>,
    /// Called each time that a coordinator welcomes it.
    pub on_join: fn(),
}

#[derive(Debug, thiserror::Error)]
pub enum WorkerError {
    #[error("the coordinator refused this worker: {0}")]
    Refused(String),
    #[error("cannot start {0} threads: {1}")]
    Threads(u32, std::io::Error),
}

/// What the session and the shards share.
pub struct Worker {
    pub settings: Settings,
    pub process: u64,
    pub catalog: Catalog,
    pub budget: Budget,
    pub link: Link,
    pub inputs: Inputs,
    pub runner: Runner,
    pub shards: Shards,
}
