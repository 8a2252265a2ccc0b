//! The worker: it dials a coordinator, computes the shards that it is granted, and delivers them.
//!
//! **Internal** to gamesweep. It knows no game, except through the census contract.

mod backoff;
mod hints;
mod idleness;
mod inputs;
mod link;
mod runner;
mod session;
mod shard;

use std::sync::Arc;
use std::time::Duration;

use gamesweep_census::Catalog;
use gamesweep_proto::access::Access;
use gamesweep_shared::budget::Budget;
pub use runner::STACK_BYTES;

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
}

#[derive(Debug, thiserror::Error)]
pub enum WorkerError {
    #[error("the coordinator refused this worker: {0}")]
    Refused(String),
    #[error("cannot start {0} threads: {1}")]
    Threads(u32, rayon::ThreadPoolBuildError),
}

/// What the session and the shards share.
struct Worker {
    settings: Settings,
    process: u64,
    catalog: Catalog,
    budget: Budget,
    link: link::Link,
    inputs: inputs::Inputs,
    runner: runner::Runner,
    shards: shard::Shards,
}

/// Works until `stop` is ready, through any number of lost connections, then hands back its leases.
pub async fn work(
    access: &Access,
    catalog: Catalog,
    settings: Settings,
    stop: impl Future<Output = ()>,
) -> Result<(), WorkerError> {
    let threads = settings.threads;
    let worker = Arc::new(Worker {
        process: fastrand::u64(..),
        catalog,
        budget: Budget::with_memory(settings.memory),
        link: link::Link::default(),
        inputs: inputs::Inputs::default(),
        runner: runner::Runner::new(threads)
            .map_err(|error| WorkerError::Threads(threads, error))?,
        shards: shard::Shards::new(threads),
        settings,
    });
    let stop = async {
        tokio::select! {
            () = stop => {}
            () = idleness::exhausted(&worker) => {}
        }
    };
    let mut sessions = std::pin::pin!(session::stay_connected(&worker, access));
    let outcome = tokio::select! {
        refusal = &mut sessions => Err(refusal),
        () = stop => {
            tokio::select! {
                _ = &mut sessions => {}
                () = session::take_leave(&worker) => {}
            }
            Ok(())
        }
    };
    worker.shards.abandon();
    outcome
}

/// No lock in this crate guards a value that a panic could leave half made.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
