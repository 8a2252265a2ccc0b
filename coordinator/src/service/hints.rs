//! Passing hints between the shards of stages that share a topic.

use std::sync::Arc;

use gamesweep_proto::internal as wire;
use gamesweep_shared::census::HINT_LIMIT;
use tonic::Status;

use super::{Shared, run_blocking, tickets};

pub async fn exchange(shared: &Shared, request: wire::HintRequest) -> Result<wire::Hint, Status> {
    let ticket = request.ticket.and_then(|ticket| tickets::unseal(&shared.ticket_key, &ticket));
    let ticket = ticket.ok_or_else(|| Status::invalid_argument("no such lease was granted"))?;
    let topic = shared.snapshot.borrow().open.get(&ticket.stage).and_then(|it| it.definition.topic);
    let (Some(topic), Some(request), false) = (topic, request.request, ticket.cold) else {
        return Ok(wire::Hint::default());
    };
    let hints = Arc::clone(&shared.hints);
    run_blocking(move || {
        let taken = match request {
            wire::hint_request::Request::Give(hint) if hint.len() > HINT_LIMIT => {
                return Err(Status::invalid_argument(format!("a hint is over {HINT_LIMIT} bytes")));
            }
            wire::hint_request::Request::Give(hint) => {
                hints.give(topic, &ticket.author, &hint).map(|()| None)
            }
            wire::hint_request::Request::TakeAfter(cursor) => {
                hints.take(topic, &ticket.author, cursor)
            }
        };
        let taken = taken.map_err(|error| Status::internal(error.to_string()))?;
        Ok(taken.map(|(place, data)| wire::Hint { place, data }).unwrap_or_default())
    })
    .await
}
