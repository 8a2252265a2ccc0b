//! What every call may use: the store, and ways to reach the dispatcher and the keeper.

use std::collections::{HashMap, VecDeque};
use std::pin::Pin;
use std::sync::{Arc, mpsc as blocking};
use std::time::{Duration, Instant};

use gamesweep_census::Catalog;
use parking_lot::Mutex;
use tokio::sync::{Semaphore, mpsc, oneshot, watch};
use tokio_stream::Stream;
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Response, Status};

use super::connections;
use crate::dispatcher::{LiveState, Message};
use crate::ids::{StageId, SweepId, WorkerId};
use crate::keeper::{Command, Refusal, Snapshot};
use crate::panics;
use crate::store::{Folder, HintStore, Identity, StoreError};

pub type Replies<T> = Pin<Box<dyn Stream<Item = Result<T, Status>> + Send>>;
type Channels =
    (mpsc::UnboundedSender<Message>, blocking::Sender<Command>, watch::Receiver<Arc<Snapshot>>);

/// A running sweep's progress at the times that somebody asked.
type ProgressLog = VecDeque<(Instant, f64)>;

pub struct Backend {
    pub(super) catalog: Catalog,
    pub(super) folder: Folder,
    pub(super) hints: Arc<HintStore>,
    pub(super) identity: Identity,
    pub(super) ticket_key: [u8; 32],
    pub(super) heartbeat: Duration,
    pub(super) dispatcher: mpsc::UnboundedSender<Message>,
    pub(super) keeper: blocking::Sender<Command>,
    pub(super) snapshot: watch::Receiver<Arc<Snapshot>>,
    /// Bytes of results that may be in memory at once.
    pub(super) upload_room: Arc<Semaphore>,
    /// Files that workers may fetch at once.
    pub(super) fetches: Arc<Semaphore>,
    pub(super) paces: Mutex<HashMap<SweepId, ProgressLog>>,
    /// The most memory that each worker has held, in bytes.
    pub(super) peaks: Mutex<HashMap<WorkerId, u64>>,
}

#[derive(Clone)]
pub struct Service(pub Arc<Backend>);

pub fn stopping() -> Status {
    Status::unavailable("the coordinator is stopping")
}

impl Backend {
    pub fn new(
        catalog: Catalog,
        folder: Folder,
        hints: Arc<HintStore>,
        identity: Identity,
        heartbeat: Duration,
        (dispatcher, keeper, snapshot): Channels,
    ) -> Self {
        Self {
            catalog,
            folder,
            hints,
            ticket_key: identity.ticket_key(),
            identity,
            heartbeat,
            dispatcher,
            keeper,
            snapshot,
            upload_room: Arc::new(Semaphore::new(gamesweep_proto::PARTIAL_LIMIT as usize)),
            fetches: Arc::new(Semaphore::new(connections::limits().1)),
            paces: Mutex::default(),
            peaks: Mutex::default(),
        }
    }

    pub fn tell(&self, message: Message) -> Result<(), Status> {
        self.dispatcher.send(message).map_err(|_| stopping())
    }

    pub async fn ask<T>(
        &self,
        command: impl FnOnce(oneshot::Sender<T>) -> Command,
    ) -> Result<T, Status> {
        let (reply, answer) = oneshot::channel();
        self.keeper.send(command(reply)).map_err(|_| stopping())?;
        answer.await.map_err(|_| stopping())
    }

    /// It reflects every command that the keeper has answered.
    pub async fn live_state(&self) -> Result<LiveState, Status> {
        let (reply, live) = oneshot::channel();
        self.tell(Message::LiveState(reply))?;
        live.await.map_err(|_| stopping())
    }

    pub fn unreadable(&self, stage: StageId, error: StoreError) -> Status {
        match error {
            StoreError::Damaged { .. } => self.damaged(stage, &error),
            _ => Status::internal(error.to_string()),
        }
    }

    /// Has the keeper set a stage aside. It blocks, so it is not for an async task.
    pub fn damaged(&self, stage: StageId, error: &dyn std::error::Error) -> Status {
        let (reply, is_gone) = oneshot::channel();
        let _ = self.keeper.send(Command::Suspect(stage, reply));
        match is_gone.blocking_recv() {
            Ok(true) => Status::data_loss(format!("{error}; it will be computed again")),
            // The file is as it was written, so computing it again would mend nothing.
            Ok(false) => Status::internal(error.to_string()),
            Err(_) => stopping(),
        }
    }
}

impl From<Refusal> for Status {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Invalid(cause) => Self::invalid_argument(cause),
            Refusal::NotFound(cause) => Self::not_found(cause),
        }
    }
}

/// Streams what `produce` gives, from a thread that may block. It is told when nobody listens.
pub fn stream_blocking<T: Send + 'static>(
    produce: impl FnOnce(&dyn Fn(T) -> bool) -> Result<(), Status> + Send + 'static,
) -> Response<Replies<T>> {
    let (sender, receiver) = mpsc::channel(2);
    tokio::task::spawn_blocking(move || {
        let outcome = panics::contain(|| produce(&|item| sender.blocking_send(Ok(item)).is_ok()));
        if let Err(status) = outcome.unwrap_or_else(|cause| Err(Status::internal(cause))) {
            let _ = sender.blocking_send(Err(status));
        }
    });
    Response::new(Box::pin(ReceiverStream::new(receiver)))
}

pub async fn run_blocking<T: Send + 'static>(
    call: impl FnOnce() -> Result<T, Status> + Send + 'static,
) -> Result<T, Status> {
    let outcome = tokio::task::spawn_blocking(|| panics::contain(call)).await;
    outcome.map_err(|_| stopping())?.map_err(Status::internal)?
}
