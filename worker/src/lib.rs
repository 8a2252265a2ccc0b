//! The worker: it dials a coordinator, computes the shards that it is granted, and delivers them.
//!
//! **Internal** to gamesweep. It knows no game, except through the census contract.

mod backoff;
mod hints;
mod idleness;
mod inputs;
mod leases;
mod link;
mod runner;
mod session;
mod shard;
mod state;

use std::sync::Arc;

use gamesweep_census::Catalog;
use gamesweep_proto::access::Access;
use gamesweep_shared::budget::Budget;
pub use runner::STACK_BYTES;
use state::Worker;
pub use state::{Settings, WorkerError};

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
        shards: leases::Shards::new(threads),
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
