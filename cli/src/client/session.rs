//! Reaching a coordinator. If none holds the store, this process becomes one, so that every
//! command takes the same path through gRPC.

use std::time::Duration;

use gamesweep_census::catalog;
use gamesweep_coordinator::store::{Identity, IfMissing, StoreError};
use gamesweep_coordinator::{Coordinator, CoordinatorError, Purpose, Settings};
use gamesweep_proto::access::{Access, Role};
use gamesweep_proto::dial::{self, Connection};
use gamesweep_proto::v1::sweeps_client::SweepsClient;
use gamesweep_proto::v1::{StatusReply, StatusRequest, SteerReply, SteerRequest, Steering};
use tonic::Status;

use crate::client::flags::Target;
use crate::failure::{Cause, Failure};

/// The status of thousands of sweeps, or one row with a very long value.
const REPLY_LIMIT: usize = 256 << 20;

pub struct Client {
    pub rpc: SweepsClient<Connection>,
    access: Access,
    /// Set if the coordinator is this process: what its workers need.
    pub own: Option<Access>,
    /// The coordinator is another command's, which will end and not come back.
    pub is_borrowed: bool,
}

impl Client {
    pub async fn dial(access: Access) -> Result<Self, Failure> {
        let rpc = SweepsClient::new(dial::connect(&access).await?);
        let rpc = rpc.max_decoding_message_size(REPLY_LIMIT);
        Ok(Self { rpc, access, own: None, is_borrowed: false })
    }

    pub async fn dial_again(&mut self) -> Result<(), Failure> {
        Self::dial(self.access.clone()).await.map(|fresh| self.rpc = fresh.rpc)
    }

    /// An empty name means every sweep.
    pub async fn status(&mut self, sweep: &str) -> Result<StatusReply, Status> {
        Ok(self.rpc.status(StatusRequest { sweep: sweep.into() }).await?.into_inner())
    }

    pub async fn steer(&mut self, sweep: &str, steering: Steering) -> Result<SteerReply, Status> {
        let request = SteerRequest { sweep: sweep.into(), steering: steering.into() };
        Ok(self.rpc.steer(request).await?.into_inner())
    }
}

/// Does the work on a store that must exist.
pub async fn with_store<T>(
    target: &Target,
    purpose: Purpose,
    work: impl AsyncFnOnce(&mut Client) -> Result<T, Failure>,
) -> Result<T, Failure> {
    Session::open(target, target.store.settings(purpose, IfMissing::Refuse)).await?.run(work).await
}

/// Does the work, and if the `run` that held the store ends meanwhile, does it again in its place.
pub async fn taking_over(
    target: &Target,
    settings: Settings,
    work: impl AsyncFn(&mut Client) -> Result<(), Failure>,
) -> Result<(), Failure> {
    loop {
        let session = Session::open(target, settings.clone()).await?;
        let is_borrowed = session.client.is_borrowed;
        match session.run(&work).await {
            Err(Failure { cause: Some(Cause::LostCoordinator), .. }) if is_borrowed => {}
            outcome => return outcome,
        }
    }
}

/// A client, with its coordinator if that is in this process.
pub struct Session {
    client: Client,
    coordinator: Option<Coordinator>,
}

impl Session {
    /// `settings` are for the coordinator that is started if there is none.
    pub async fn open(target: &Target, settings: Settings) -> Result<Self, Failure> {
        let elsewhere = |client| Self { client, coordinator: None };
        if let Some(file) = &target.access {
            return Client::dial(Access::read(file)?).await.map(elsewhere);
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
            match Client::dial(access).await {
                Err(_) if tries > 0 && started.elapsed() < Duration::from_secs(1) => tries -= 1,
                client => return Ok(elsewhere(Client { is_borrowed: !holder.lasting, ..client? })),
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }

    pub async fn of(coordinator: Coordinator) -> Result<Self, Failure> {
        let own = Some(coordinator.access(Role::Worker));
        let client = Client { own, ..Client::dial(coordinator.access(Role::Owner)).await? };
        Ok(Self { client, coordinator: Some(coordinator) })
    }

    /// Does the work, and then lets go of the store.
    pub async fn run<T>(
        mut self,
        work: impl AsyncFnOnce(&mut Client) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let Some(mut coordinator) = self.coordinator else { return work(&mut self.client).await };
        let outcome = tokio::select! {
            fault = coordinator.fault() => return Err(fault.into()),
            outcome = work(&mut self.client) => outcome,
        };
        // A call that failed because the store did is explained by the store's own error.
        coordinator.stop().await?;
        outcome
    }
}
