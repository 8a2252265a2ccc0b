//! Joining a coordinator, and joining it again whenever the connection is lost.

use std::sync::Arc;
use std::time::{Duration, Instant};

use gamesweep_proto::access::Access;
use gamesweep_proto::internal::order::Order;
use gamesweep_proto::internal::work_client::WorkClient;
use gamesweep_proto::internal::{Goodbye, Heartbeat, Hello, Report, report};
use gamesweep_proto::{PROTOCOL, VERSION, dial};
use tokio::sync::mpsc;
use tokio::time::{MissedTickBehavior, interval, timeout};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::{Code, Status};
use tracing::{info, warn};

use crate::backoff::Backoff;
use crate::link::{Awaited, Endpoints};
use crate::shard;
use crate::state::{Worker, WorkerError};

/// A borrowed machine gets its memory back after this long without work.
const IDLE_CACHE_LIFE: Duration = Duration::from_secs(60);
const LEAVE_PATIENCE: Duration = Duration::from_secs(2);

enum Ended {
    Lost(String),
    Refused(String),
}

impl From<Status> for Ended {
    fn from(status: Status) -> Self {
        match status.code() {
            Code::Unauthenticated | Code::PermissionDenied | Code::InvalidArgument => {
                Self::Refused(status.message().into())
            }
            _ => Self::Lost(format!("lost the coordinator: {}", status.message())),
        }
    }
}

/// Returns only if the coordinator will not have this worker.
pub async fn stay_connected(worker: &Arc<Worker>, access: &Access) -> WorkerError {
    let self_test_failure = worker.catalog.self_test().err().unwrap_or_default();
    let mut backoff = Backoff::new();
    let mut last_cause = String::new();
    loop {
        let mut joined = false;
        let Err(ended) = attend(worker, access, &self_test_failure, &mut joined).await;
        worker.link.set(None);
        if joined {
            backoff = Backoff::new();
        }
        match ended {
            Ended::Refused(reason) => return WorkerError::Refused(reason),
            Ended::Lost(_) if worker.shards.is_leaving() => std::future::pending().await,
            Ended::Lost(cause) if joined || cause != last_cause => {
                warn!("{cause}; dialling again until it answers");
                last_cause = cause;
            }
            Ended::Lost(_) => {}
        }
        drop_idle_caches(worker, Instant::now());
        backoff.wait().await;
    }
}

async fn attend(
    worker: &Arc<Worker>,
    access: &Access,
    self_test_failure: &str,
    joined: &mut bool,
) -> Result<std::convert::Infallible, Ended> {
    let connection = dial::connect(access).await.map_err(|error| Ended::Lost(error.to_string()))?;
    let mut client = WorkClient::new(connection);
    let (reports, outgoing) = mpsc::unbounded_channel();
    let hello = Hello {
        protocol: PROTOCOL,
        version: VERSION.into(),
        solvers: worker.catalog.solver_versions(),
        self_test_failure: self_test_failure.into(),
        machine: worker.settings.machine.clone(),
        name: worker.settings.name.clone(),
        process: worker.process,
        threads: worker.settings.threads,
        memory: worker.settings.memory,
        held: worker.shards.tickets(),
    };
    let _ = reports.send(Report { report: Some(report::Report::Hello(hello)) });
    let mut orders = client.join(UnboundedReceiverStream::new(outgoing)).await?.into_inner();
    let awaited = Awaited::default();
    worker.link.set(Some(Endpoints { client, reports, awaited: Arc::clone(&awaited) }));

    let mut heartbeats = interval(Duration::from_secs(1));
    loop {
        let order = tokio::select! {
            order = orders.message() => order?,
            now = heartbeats.tick() => {
                let peak_memory = gamesweep_platform::peak_memory().unwrap_or(0);
                let heartbeat = Heartbeat { leases: worker.shards.progress(), peak_memory };
                worker.link.report(report::Report::Heartbeat(heartbeat));
                drop_idle_caches(worker, now.into_std());
                continue;
            }
        };
        let order = order.ok_or_else(|| Ended::Lost("the coordinator hung up".into()))?;
        match order.order {
            Some(Order::Welcome(welcome)) => {
                *joined = true;
                info!(name = worker.settings.name, threads = worker.settings.threads, "joined");
                (worker.settings.on_join)();
                let period = Duration::from_millis(welcome.heartbeat_milliseconds.max(1).into());
                heartbeats = interval(period);
                heartbeats.set_missed_tick_behavior(MissedTickBehavior::Delay);
            }
            Some(Order::Dismiss(dismiss)) => return Err(Ended::Refused(dismiss.reason)),
            Some(Order::Grant(grant)) => shard::start(worker, grant),
            Some(Order::Cancel(lease)) => worker.shards.cancel(lease),
            Some(Order::Suspend(lease)) => worker.shards.set_suspended(lease, true),
            Some(Order::Resume(lease)) => worker.shards.set_suspended(lease, false),
            Some(Order::Receipt(receipt)) => {
                if let Some(shard) = awaited.lock().remove(&receipt.lease) {
                    let _ = shard.send(receipt);
                }
            }
            None => {}
        }
    }
}

fn drop_idle_caches(worker: &Worker, now: Instant) {
    if worker.shards.idle_since().is_some_and(|since| now > since + IDLE_CACHE_LIFE) {
        worker.runner.forget();
        worker.inputs.shrink_to(0);
    }
}

/// Stops computing, delivers what is computed, and says goodbye so that no lease is blamed.
pub async fn take_leave(worker: &Worker) {
    worker.shards.leave();
    let _ = timeout(LEAVE_PATIENCE, worker.shards.drained()).await;
    worker.link.report(report::Report::Goodbye(Goodbye {}));
    let _ = timeout(LEAVE_PATIENCE, worker.link.closed()).await;
    info!("handed back all leases");
}
