//! Reaching a coordinator. If none holds the store, this process becomes one, so that every
//! command takes the same path through gRPC.

use std::path::Path;
use std::time::Duration;

use gamesweep_census::catalog;
use gamesweep_coordinator::scheduler::Policy;
use gamesweep_coordinator::store::{Identity, IfMissing, StoreError};
use gamesweep_coordinator::{Coordinator, CoordinatorError, Purpose, Settings};
use gamesweep_proto::access::{Access, Role};
use gamesweep_proto::dial::{self, Connection};
use gamesweep_proto::v1::sweeps_client::SweepsClient;

use crate::client::flags::Target;
use crate::failure::Failure;

/// The status of thousands of sweeps, or one row with a very long value.
const REPLY_LIMIT: usize = 256 << 20;

pub type Client = SweepsClient<Connection>;

/// A way to a coordinator, which can be dialled again.
#[derive(Clone)]
pub struct Line {
    pub client: Client,
    access: Access,
    /// Set if the coordinator is this process: what its workers need.
    pub own: Option<Access>,
    /// The coordinator is another command's, which will end and not come back.
    pub is_borrowed: bool,
}

impl Line {
    pub async fn dial(access: Access, own: Option<Access>) -> Result<Self, Failure> {
        let client = SweepsClient::new(dial::connect(&access).await?);
        Ok(Self {
            client: client.max_decoding_message_size(REPLY_LIMIT),
            access,
            own,
            is_borrowed: false,
        })
    }

    pub async fn dial_again(&mut self) -> Result<(), Failure> {
        *self = Self::dial(self.access.clone(), self.own.clone()).await?;
        Ok(())
    }
}

pub struct Session {
    line: Line,
    coordinator: Option<Coordinator>,
}

pub fn settings(store: &Path, purpose: Purpose, if_missing: IfMissing) -> Settings {
    let policy = Policy::default();
    Settings { store: store.into(), if_missing, purpose, listen: None, advertise: None, policy }
}

impl Session {
    /// For a short command on a store that must exist.
    pub async fn brief(target: &Target) -> Result<Self, Failure> {
        Self::reach(target, settings(&target.store.store, Purpose::Brief, IfMissing::Refuse)).await
    }

    /// As [`Self::brief`], for a command that also works on a disk that is read-only or full.
    pub async fn to_read(target: &Target) -> Result<Self, Failure> {
        Self::reach(target, settings(&target.store.store, Purpose::Read, IfMissing::Refuse)).await
    }

    /// `settings` are for the coordinator that is started if there is none.
    pub async fn reach(target: &Target, settings: Settings) -> Result<Self, Failure> {
        if let Some(file) = &target.access {
            return Ok(Self {
                line: Line::dial(Access::read(file)?, None).await?,
                coordinator: None,
            });
        }
        // The holder may be on its way out, and then the store is free on the next try.
        let mut tries = 20;
        loop {
            let holder = match Coordinator::start(settings.clone(), catalog()).await {
                Err(CoordinatorError::Store(StoreError::Held { holder: Some(it), .. })) => it,
                outcome => return Self::of(outcome?).await,
            };
            let access = Identity::read(&settings.store)?.access(Role::Owner, vec![holder.address]);
            let started = std::time::Instant::now();
            match Line::dial(access, None).await {
                Err(_) if tries > 0 && started.elapsed() < Duration::from_secs(1) => tries -= 1,
                outcome => {
                    let line = Line { is_borrowed: !holder.lasting, ..outcome? };
                    return Ok(Self { line, coordinator: None });
                }
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }

    /// Does the work, and if the `run` that held the store ends meanwhile, does it again in its place.
    pub async fn persist(
        target: &Target,
        settings: Settings,
        work: impl AsyncFn(&mut Line) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        loop {
            let session = Self::reach(target, settings.clone()).await?;
            let is_borrowed = session.line.is_borrowed;
            match session.with(&work).await {
                Err(failure) if is_borrowed && failure.is_lost => {}
                outcome => return outcome,
            }
        }
    }

    pub async fn of(coordinator: Coordinator) -> Result<Self, Failure> {
        let own = Some(coordinator.access(Role::Worker));
        let line = Line::dial(coordinator.access(Role::Owner), own).await?;
        Ok(Self { line, coordinator: Some(coordinator) })
    }

    /// Does the work, and then lets go of the store.
    pub async fn with<T>(
        self,
        work: impl AsyncFnOnce(&mut Line) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let Self { mut line, coordinator } = self;
        let Some(mut coordinator) = coordinator else { return work(&mut line).await };
        let outcome = tokio::select! {
            fault = coordinator.fault() => return Err(fault.into()),
            outcome = work(&mut line) => outcome,
        };
        // A call that failed because the store did is explained by the store's own error.
        coordinator.stop().await?;
        outcome
    }
}
