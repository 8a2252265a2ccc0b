//! Receiving a shard's result, and refusing one that is not what its lease asked for.

use std::sync::Arc;
use std::time::Duration;

use gamesweep_proto::PARTIAL_LIMIT;
use gamesweep_proto::internal::delivery::Part;
use gamesweep_proto::internal::{Delivery, SmallDelivery, SmallReceipt};
use tokio::sync::oneshot;
use tokio_stream::{Stream, StreamExt};
use tonic::Status;

use super::backend::{Backend, run_blocking, stopping};
use super::tickets;
use crate::dispatcher::Message;
use crate::ids::Digest;
use crate::keeper::Upload;
use crate::panics;
use crate::scheduler::Event;

/// A larger partial is decoded off the threads that carry heartbeats.
const SMALL_BYTES: usize = 16 << 10;
/// An upload that stalls must give up the room that it holds.
const PART_PATIENCE: Duration = Duration::from_secs(30);

pub trait Parts: Stream<Item = Result<Delivery, Status>> + Unpin {}

impl<S: Stream<Item = Result<Delivery, Status>> + Unpin> Parts for S {}

pub async fn receive_small(
    backend: &Backend,
    SmallDelivery { lease, parts }: SmallDelivery,
) -> SmallReceipt {
    match receive(backend, tokio_stream::iter(parts).map(Ok)).await {
        Ok(taken) => SmallReceipt { lease, taken, ..Default::default() },
        Err(status) => {
            let (code, message) = (status.code().into(), status.message().into());
            SmallReceipt { lease, taken: false, code, message }
        }
    }
}

/// Gives, once the outcome is durable, whether the result was taken.
pub async fn receive(backend: &Backend, mut parts: impl Parts) -> Result<bool, Status> {
    let Part::Head(head) = next(&mut parts).await? else {
        return Err(Status::invalid_argument("a delivery begins with its head"));
    };
    let sealed = head.ticket.unwrap_or_default();
    let ticket = tickets::unseal(&backend.ticket_key, &sealed).zip(tickets::key(&sealed));
    let (ticket, key) = ticket.ok_or_else(|| {
        Status::invalid_argument("no lease was granted for this stage, range and solver version")
    })?;
    let refuse = |cause: String| {
        let _ = backend
            .tell(Message::Event(Event::Garbled { lease: ticket.lease, cause: cause.clone() }));
        Status::invalid_argument(cause)
    };
    if head.length > PARTIAL_LIMIT {
        return Err(refuse(format!("the result is over the limit of {PARTIAL_LIMIT} bytes")));
    }
    let room = Arc::clone(&backend.upload_room).acquire_many_owned(head.length as u32);
    let room = room.await.map_err(|_| stopping())?;
    let (mut partial, mut hasher) = (Vec::new(), blake3::Hasher::new());
    let tail = loop {
        match next(&mut parts).await? {
            Part::Chunk(chunk) if (partial.len() + chunk.len()) as u64 <= head.length => {
                hasher.update(&chunk);
                partial.extend(chunk);
            }
            Part::Tail(tail) => break tail,
            _ => return Err(refuse("the result is longer than its head says".into())),
        }
    };
    let digest = Digest::from(hasher.finalize());
    if partial.len() as u64 != head.length || tail.digest != digest.0 {
        return Err(refuse("the result does not match its length and digest".into()));
    }

    let units = ticket.units.clone();
    let kind = backend.catalog.kind(&key).map_err(|error| refuse(error.0))?;
    let is_small = partial.len() <= SMALL_BYTES;
    let validate = move || {
        panics::contain(|| kind.validate(&key, units, &partial))?.map_err(|error| error.0)?;
        Ok::<_, String>(partial)
    };
    let validated = if is_small { validate() } else { run_blocking(|| Ok(validate())).await? };
    let partial =
        validated.map_err(|cause| refuse(format!("the partial is malformed: {cause}")))?;

    let (receipt, acknowledgement) = oneshot::channel();
    let (took, upload) =
        (Duration::from_micros(head.microseconds), Upload { partial, receipt, room });
    backend.tell(Message::Deliver { ticket, digest, took, upload })?;
    acknowledgement.await.map_err(|_| stopping())
}

async fn next(parts: &mut impl Parts) -> Result<Part, Status> {
    let part = tokio::time::timeout(PART_PATIENCE, parts.try_next()).await;
    let part = part.map_err(|_| Status::aborted("the delivery stalled"))??;
    part.and_then(|delivery| delivery.part).ok_or_else(|| Status::aborted("the delivery broke off"))
}
