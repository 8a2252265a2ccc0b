//! The life of a lease: fetch, compute, deliver.

use std::sync::Arc;
use std::time::Instant;

use gamesweep_census::{Advice, Hints, NoHints, ShardError, StageKey};
use gamesweep_proto::internal::delivery::Part;
use gamesweep_proto::internal::release::Cause;
use gamesweep_proto::internal::report::Report;
use gamesweep_proto::internal::{Delivery, Grant, Head, Release, SmallDelivery, Tail, Ticket};
use gamesweep_proto::{CHUNK_BYTES, PARTIAL_LIMIT};
use gamesweep_shared::budget::Stop;
use tonic::Code;
use tracing::{debug, warn};

use crate::backoff::Backoff;
use crate::hints::RemoteHints;
use crate::leases::{Canceller, Lease};
use crate::runner::{Computed, Job};
use crate::state::Worker;

/// A larger result has a call of its own, so that no heartbeat waits behind it.
const SMALL_BYTES: usize = 16 << 10;

pub fn start(worker: &Arc<Worker>, mut grant: Grant) {
    let Some(ticket) = grant.ticket.take() else { return };
    let mut leases = worker.shards.leases.lock();
    if leases.leaving || leases.held.contains_key(&ticket.lease) {
        return;
    }
    let last_era = grant.hint_era.and_then(|era| leases.hint_era.replace(era));
    if worker.inputs.note_change(&grant.inputs)
        || last_era.is_some_and(|era| Some(era) != grant.hint_era)
    {
        worker.runner.forget();
    }
    let canceller = Canceller { budget: worker.budget.sibling(), cancelled: Arc::default() };
    let task = tokio::spawn({
        let (worker, ticket, canceller) = (Arc::clone(worker), ticket.clone(), canceller.clone());
        async move {
            if let Err(error) = fulfil(&worker, &ticket, &grant, &canceller).await {
                release(&worker, &ticket, error);
            }
            let mut leases = worker.shards.leases.lock();
            leases.held.remove(&ticket.lease);
            leases.last_ended = Instant::now();
            worker.shards.ended.notify_one();
        }
    });
    let (ticket, granted) = (without_key(&ticket), Instant::now());
    leases
        .held
        .insert(ticket.lease, Lease { ticket, granted, canceller, task: task.abort_handle() });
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
    canceller: &Canceller,
) -> Result<(), ShardError> {
    let shards = &worker.shards;
    let _permit =
        canceller.unless_cancelled(shards.ahead_of_paused(shards.unacknowledged.acquire())).await?;
    let beside_others = {
        let _memory =
            canceller.unless_cancelled(shards.ahead_of_paused(shards.memory.read())).await?;
        compute(worker, ticket, grant, canceller).await
    };
    let computed = match beside_others {
        // A shard is too large for this worker only if it fails with the whole budget to itself.
        Err(ShardError::Stopped(Stop::OutOfMemory { .. })) => {
            let _memory =
                canceller.unless_cancelled(shards.ahead_of_paused(shards.memory.write())).await?;
            worker.runner.forget();
            worker.inputs.shrink_to(0);
            compute(worker, ticket, grant, canceller).await?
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
    canceller: &Canceller,
) -> Result<Computed, ShardError> {
    let kind = worker.catalog.kind(&StageKey::from_text(&ticket.key))?;
    let budget = canceller.budget.clone();
    if ticket.cold && worker.inputs.drop_altered(&grant.inputs).await {
        warn!("an input has changed in this worker's memory; it is fetched again");
        worker.runner.forget();
    }
    let gathering = worker.inputs.gather(&worker.link, &grant.inputs, &budget);
    let inputs = canceller.unless_cancelled(gathering).await??;
    worker.link.report(Report::Started(ticket.lease));
    let Ticket { key, start, end, cold, .. } = ticket;
    debug!(stage = key, start, end, check = cold, "computing");
    let advice = Advice(grant.advice.clone());
    let hints: Box<dyn Hints + Send> = match grant.hint_era {
        Some(_) if !cold => Box::new(RemoteHints {
            link: worker.link.clone(),
            runtime: tokio::runtime::Handle::current(),
            ticket: without_key(ticket),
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
        let (link, parts) = (&worker.link, parts(ticket.clone(), Arc::clone(&computed)));
        let taken = if computed.partial.len() <= SMALL_BYTES {
            link.deliver_small(SmallDelivery { lease: ticket.lease, parts: parts.collect() }).await
        } else {
            let receipt = link.client().await.deliver(tokio_stream::iter(parts)).await;
            receipt.map(|receipt| receipt.get_ref().taken)
        };
        match taken {
            Ok(taken) => {
                let Ticket { key, start, end, .. } = ticket;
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
