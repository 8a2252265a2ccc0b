//! A solver's way to the coordinator's hints.

use std::time::Duration;

use gamesweep_census::Hints;
use gamesweep_proto::internal::hint_request::Request;
use gamesweep_proto::internal::{Hint, HintRequest, Ticket};
use gamesweep_shared::budget::Budget;
use tokio::runtime::Handle;

use crate::link::Link;

/// A solver would rather lose a hint than stand still.
const PATIENCE: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_millis(100);

pub struct RemoteHints {
    pub link: Link,
    pub runtime: Handle,
    pub ticket: Ticket,
    pub budget: Budget,
}

impl RemoteHints {
    /// The call is a task of its own, so the solver's thread is safe from a runtime that stops.
    fn ask(&self, request: Request) -> Option<Hint> {
        let mut client = self.link.present_client()?;
        let request = HintRequest { ticket: Some(self.ticket.clone()), request: Some(request) };
        let (sender, reply) = std::sync::mpsc::channel();
        self.runtime.spawn(async move {
            if let Ok(reply) = tokio::time::timeout(PATIENCE, client.exchange_hints(request)).await
            {
                let _ = sender.send(reply);
            }
        });
        loop {
            match reply.recv_timeout(POLL) {
                Err(std::sync::mpsc::RecvTimeoutError::Timeout) => self.budget.advance(0).ok()?,
                outcome => return Some(outcome.ok()?.ok()?.into_inner()),
            }
        }
    }
}

impl Hints for RemoteHints {
    fn give(&self, data: Vec<u8>) {
        let digest = blake3::hash(&data).as_bytes().into();
        self.ask(Request::Give(Hint { place: 0, data, digest }));
    }

    fn take(&self, cursor: &mut u64) -> Option<Vec<u8>> {
        let hint = self.ask(Request::TakeAfter(*cursor)).filter(|hint| hint.place > *cursor)?;
        *cursor = hint.place;
        (blake3::hash(&hint.data) == hint.digest[..]).then_some(hint.data)
    }
}
