//! The life of a lease: fetch, compute, deliver.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use gamesweep_census::{Hints, NoHints, ShardError, StageKey};
use gamesweep_proto::internal::delivery::Part;
use gamesweep_proto::internal::release::Cause;
use gamesweep_proto::internal::report::Report;
use gamesweep_proto::internal::{Delivery, Grant, Head, Progress, Release, Tail, Ticket};
use gamesweep_proto::{CHUNK_BYTES, PARTIAL_LIMIT, THREAD_LIMIT};
use gamesweep_shared::budget::{Budget, Stop};
use tokio::sync::{Notify, RwLock, Semaphore};
use tokio::task::AbortHandle;
use tonic::Code;
use tracing::{debug, warn};

use crate::backoff::Backoff;
use crate::hints::RemoteHints;
use crate::inputs;
use crate::runner::{Computed, Job};
use crate::{Worker, lock};

/// Shards that a thread may have begun and not had acknowledged. It bounds the coordinator's queue.
const UNACKNOWLEDGED_PER_THREAD: usize = 8;

/// A way to stop a shard, whether it is computing or waiting.
#[derive(Clone)]
struct Brake {
    budget: Budget,
    pulled: Arc<Notify>,
}

impl Brake {
    fn pull(&self) {
        self.budget.cancel();
        self.pulled.notify_one();
    }

    async fn unless_pulled<T>(&self, wait: impl Future<Output = T>) -> Result<T, Stop> {
        tokio::select! {
            value = wait => Ok(value),
            () = self.pulled.notified() => Err(Stop::Cancelled),
        }
    }
}

struct Lease {
    /// Without its key.
    ticket: Ticket,
    granted: Instant,
    brake: Brake,
    task: AbortHandle,
}

struct Leases {
    held: HashMap<u64, Lease>,
    last_ended: Instant,
    leaving: bool,
    hint_era: Option<u64>,
}

pub struct Shards {
    leases: Mutex<Leases>,
    ended: Notify,
    unacknowledged: Semaphore,
    /// Held for writing by a shard that needs all the memory to itself.
    floor: RwLock<()>,
}

impl Shards {
    pub fn new(threads: u32) -> Self {
        let leases = Leases {
            held: HashMap::new(),
            last_ended: Instant::now(),
            leaving: false,
            hint_era: None,
        };
        Self {
            leases: Mutex::new(leases),
            ended: Notify::new(),
            unacknowledged: Semaphore::new(threads as usize * UNACKNOWLEDGED_PER_THREAD),
            floor: RwLock::new(()),
        }
    }

    /// The latest, as many as fit a hello. Any others are computed, and need no lease to be delivered.
    pub fn tickets(&self) -> Vec<Ticket> {
        let leases = lock(&self.leases);
        let mut held = Vec::from_iter(leases.held.values());
        held.sort_by_key(|lease| std::cmp::Reverse(lease.granted));
        held.iter().take(THREAD_LIMIT as usize).map(|lease| lease.ticket.clone()).collect()
    }

    pub fn progress(&self) -> Vec<Progress> {
        (lock(&self.leases).held.iter())
            .map(|(&lease, held)| Progress { lease, steps: held.brake.budget.progress() })
            .collect()
    }

    pub fn idle_since(&self) -> Option<Instant> {
        let leases = lock(&self.leases);
        leases.held.is_empty().then_some(leases.last_ended)
    }

    /// A result that is already computed is still delivered.
    pub fn cancel(&self, lease: u64) {
        if let Some(lease) = lock(&self.leases).held.get(&lease) {
            lease.brake.pull();
        }
    }

    pub fn leave(&self) {
        let mut leases = lock(&self.leases);
        leases.leaving = true;
        leases.held.values().for_each(|lease| lease.brake.pull());
    }

    pub fn is_leaving(&self) -> bool {
        lock(&self.leases).leaving
    }

    pub async fn drained(&self) {
        while self.idle_since().is_none() {
            self.ended.notified().await;
        }
    }

    pub fn abandon(&self) {
        self.leave();
        lock(&self.leases).held.values().for_each(|lease| lease.task.abort());
    }
}

pub fn start(worker: &Arc<Worker>, mut grant: Grant) {
    let Some(ticket) = grant.ticket.take() else { return };
    let mut leases = lock(&worker.shards.leases);
    if leases.leaving || leases.held.contains_key(&ticket.lease) {
        return;
    }
    let last_era = grant.hint_era.and_then(|era| leases.hint_era.replace(era));
    if worker.inputs.note_change(&grant.inputs)
        || last_era.is_some_and(|era| Some(era) != grant.hint_era)
    {
        worker.runner.forget();
    }
    let brake = Brake { budget: worker.budget.sibling(), pulled: Arc::default() };
    let task = tokio::spawn({
        let (worker, ticket, brake) = (Arc::clone(worker), ticket.clone(), brake.clone());
        async move {
            if let Err(error) = fulfil(&worker, &ticket, &grant, &brake).await {
                release(&worker, &ticket, error);
            }
            let mut leases = lock(&worker.shards.leases);
            leases.held.remove(&ticket.lease);
            leases.last_ended = Instant::now();
            worker.shards.ended.notify_one();
        }
    });
    let (ticket, granted) = (without_key(&ticket), Instant::now());
    leases.held.insert(ticket.lease, Lease { ticket, granted, brake, task: task.abort_handle() });
}

fn without_key(ticket: &Ticket) -> Ticket {
    Ticket { key: String::new(), ..ticket.clone() }
}

fn release(worker: &Worker, ticket: &Ticket, error: ShardError) {
    let cause = match error {
        ShardError::Stopped(Stop::OutOfMemory { needed, .. }) => Some(Cause::NeededMemory(needed)),
        ShardError::Stopped(_) => None,
        error => {
            warn!(stage = ticket.key, start = ticket.start, end = ticket.end, "{error}");
            Some(Cause::Error(error.to_string()))
        }
    };
    worker.link.report(Report::Release(Release { lease: ticket.lease, cause }));
}

async fn fulfil(
    worker: &Worker,
    ticket: &Ticket,
    grant: &Grant,
    brake: &Brake,
) -> Result<(), ShardError> {
    let shards = &worker.shards;
    let _permit = brake.unless_pulled(shards.unacknowledged.acquire()).await?;
    let beside_others = {
        let _floor = brake.unless_pulled(shards.floor.read()).await?;
        compute(worker, ticket, grant, brake).await
    };
    let computed = match beside_others {
        // A shard is too large for this worker only if it fails with the whole budget to itself.
        Err(ShardError::Stopped(Stop::OutOfMemory { .. })) => {
            let _floor = brake.unless_pulled(shards.floor.write()).await?;
            worker.runner.forget();
            worker.inputs.shrink_to(0);
            compute(worker, ticket, grant, brake).await?
        }
        outcome => outcome?,
    };
    if computed.partial.len() as u64 > PARTIAL_LIMIT {
        return Err(ShardError::Failed(format!("the result is over {PARTIAL_LIMIT} bytes")));
    }
    deliver(worker, ticket, Arc::new(computed)).await
}

async fn compute(
    worker: &Worker,
    ticket: &Ticket,
    grant: &Grant,
    brake: &Brake,
) -> Result<Computed, ShardError> {
    let kind = worker.catalog.kind(&StageKey::from_text(&ticket.key))?;
    let budget = brake.budget.clone();
    if ticket.cold && inputs::drop_altered(worker, &grant.inputs).await {
        warn!("an input has changed in this worker's memory; it is fetched again");
        worker.runner.forget();
    }
    let inputs = brake.unless_pulled(inputs::gather(worker, &grant.inputs, &budget)).await??;
    worker.link.report(Report::Started(ticket.lease));
    let Ticket { key, start, end, cold, .. } = ticket;
    debug!(stage = key, start, end, check = cold, "computing");
    let advice = grant.advice.clone();
    let hints: Box<dyn Hints + Send> = match grant.hint_era {
        Some(_) if !cold => Box::new(RemoteHints {
            link: worker.link.clone(),
            runtime: tokio::runtime::Handle::current(),
            ticket: without_key(ticket),
            budget: budget.clone(),
        }),
        _ => Box::new(NoHints),
    };
    worker.runner.run(Job { kind, ticket: ticket.clone(), advice, inputs, budget, hints }).await
}

/// Tries until a coordinator answers, this one or its successor.
async fn deliver(
    worker: &Worker,
    ticket: &Ticket,
    computed: Arc<Computed>,
) -> Result<(), ShardError> {
    let mut backoff = Backoff::new();
    loop {
        let parts = tokio_stream::iter(parts(ticket.clone(), Arc::clone(&computed)));
        match worker.link.client().await.deliver(parts).await {
            Ok(receipt) => {
                let (Ticket { key, start, end, .. }, taken) = (ticket, receipt.get_ref().taken);
                debug!(stage = key, start, end, taken, "acknowledged");
                return Ok(());
            }
            Err(status) if matches!(status.code(), Code::InvalidArgument | Code::OutOfRange) => {
                let cause = status.message();
                return Err(ShardError::Failed(format!("the result was refused: {cause}")));
            }
            Err(status) => debug!("a delivery broke off: {}", status.message()),
        }
        backoff.wait().await;
    }
}

fn parts(ticket: Ticket, computed: Arc<Computed>) -> impl Iterator<Item = Delivery> {
    let length = computed.partial.len();
    let microseconds = computed.took.as_micros() as u64;
    let head = Part::Head(Head { ticket: Some(ticket), length: length as u64, microseconds });
    let tail = Part::Tail(Tail { digest: computed.digest.as_bytes().to_vec() });
    let chunks = (0..length).step_by(CHUNK_BYTES).map(move |start| {
        Part::Chunk(computed.partial[start..length.min(start + CHUNK_BYTES)].to_vec())
    });
    [head].into_iter().chain(chunks).chain([tail]).map(|part| Delivery { part: Some(part) })
}
