//! Passing hints between the shards of stages that share a topic.

use std::sync::Arc;

use gamesweep_census::HINT_LIMIT;
use gamesweep_proto::internal as wire;
use tonic::Status;

use super::backend::{Backend, run_blocking};
use super::tickets;
use crate::ids::Digest;
use crate::keeper::Command;
use crate::store::Visitor;

pub async fn exchange(
    backend: &Backend,
    wire::HintRequest { ticket, given, reader, cursor }: wire::HintRequest,
) -> Result<wire::HintReply, Status> {
    let ticket = ticket.and_then(|ticket| tickets::unseal(&backend.ticket_key, &ticket));
    let ticket = ticket.ok_or_else(|| Status::invalid_argument("no such lease was granted"))?;
    let stage = ticket.stage;
    let topic = backend.snapshot.borrow().open.get(&stage).and_then(|it| it.definition.topic);
    let (Some(topic), false) = (topic, ticket.cold) else { return Ok(Default::default()) };
    let (store, keeper) = (Arc::clone(&backend.hints), backend.keeper.clone());
    run_blocking(move || {
        let given = given.map(|hint| match Digest::of(&hint.data) {
            _ if hint.data.len() > HINT_LIMIT => Err(format!("a hint is over {HINT_LIMIT} bytes")),
            digest if hint.digest != digest.0 => Err("a hint does not match its digest".into()),
            digest => Ok((hint.data, digest)),
        });
        let given = given.transpose().map_err(Status::invalid_argument)?;
        let visitor = Visitor { author: &ticket.author, stage, reader };
        let taken = store.exchange(topic, visitor, given, cursor);
        let taken = taken.map_err(|error| Status::internal(error.to_string()))?;
        for hint in taken.to_sample {
            let _ = keeper.send(Command::Hinted(stage, hint));
        }
        let hints = taken.hints.iter();
        let hints =
            hints.map(|it| wire::Hint { data: it.hint.data.clone(), digest: it.digest.0.into() });
        Ok(wire::HintReply {
            hints: hints.collect(),
            cursor: taken.cursor,
            is_behind: taken.is_behind,
        })
    })
    .await
}
