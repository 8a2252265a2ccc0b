//! A solver's way to the coordinator's hints.

use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use gamesweep_census::{Hints, Reader, Taken};
use gamesweep_proto::internal::{Hint, HintReply, HintRequest, Ticket};
use tokio::runtime::Handle;

use crate::link::Link;

/// A solver would rather lose a hint than stand still.
const PATIENCE: Duration = Duration::from_secs(5);

pub struct RemoteHints {
    pub link: Link,
    pub runtime: Handle,
    pub ticket: Ticket,
}

impl Hints for RemoteHints {
    fn exchange(&self, hint: Option<Vec<u8>>, Reader { id, cursor }: Reader) -> Receiver<Taken> {
        let (sender, receiver) = channel();
        let Some(mut client) = self.link.present_client() else { return receiver };
        let given = hint.map(|data| Hint { digest: blake3::hash(&data).as_bytes().into(), data });
        let request = HintRequest { ticket: Some(self.ticket.clone()), given, reader: id, cursor };
        self.runtime.spawn(async move {
            let call = tokio::time::timeout(PATIENCE, client.exchange_hints(request));
            if let Ok(Ok(reply)) = call.await {
                let HintReply { hints, cursor, is_behind } = reply.into_inner();
                let sound = hints.into_iter().filter(|it| blake3::hash(&it.data) == it.digest[..]);
                let hints = sound.map(|hint| hint.data).collect();
                let _ = sender.send(Taken { hints, cursor, is_behind });
            }
        });
        receiver
    }
}
