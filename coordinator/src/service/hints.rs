//! Passing hints between the shards of stages that share a topic.

use std::sync::Arc;

use gamesweep_census::HINT_LIMIT;
use gamesweep_proto::internal::{self as wire, hint_request::Request};
use tonic::Status;

use super::backend::{Backend, run_blocking};
use super::tickets;
use crate::ids::Digest;
use crate::keeper::Command;
use crate::store::StoreError;

pub async fn exchange(backend: &Backend, request: wire::HintRequest) -> Result<wire::Hint, Status> {
    let ticket = request.ticket.and_then(|ticket| tickets::unseal(&backend.ticket_key, &ticket));
    let ticket = ticket.ok_or_else(|| Status::invalid_argument("no such lease was granted"))?;
    let topic =
        backend.snapshot.borrow().open.get(&ticket.stage).and_then(|it| it.definition.topic);
    let (Some(topic), Some(request), false) = (topic, request.request, ticket.cold) else {
        return Ok(wire::Hint::default());
    };
    let (hints, keeper) = (Arc::clone(&backend.hints), backend.keeper.clone());
    let failed = |error: StoreError| Status::internal(error.to_string());
    run_blocking(move || match request {
        Request::Give(hint) if hint.data.len() > HINT_LIMIT => {
            Err(Status::invalid_argument(format!("a hint is over {HINT_LIMIT} bytes")))
        }
        Request::Give(hint) if hint.digest != Digest::of(&hint.data).0 => {
            Err(Status::invalid_argument("a hint does not match its digest"))
        }
        Request::Give(hint) => hints
            .give(topic, &ticket.author, hint.data)
            .map(|()| Default::default())
            .map_err(failed),
        Request::TakeAfter(cursor) => {
            let Some(hint) = hints.take(topic, &ticket.author, cursor).map_err(failed)? else {
                return Ok(wire::Hint::default());
            };
            let digest = Digest::of(&hint.data).0.into();
            let reply = wire::Hint { place: hint.place, data: hint.data.clone(), digest };
            let _ = keeper.send(Command::Hinted(ticket.stage, hint));
            Ok(reply)
        }
    })
    .await
}
