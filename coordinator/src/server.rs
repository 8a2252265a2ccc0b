//! Starting and stopping a coordinator.

use std::path::PathBuf;
use std::sync::mpsc as blocking;
use std::time::{Duration, Instant};

use gamesweep_census::Catalog;
use gamesweep_proto::access::{Access, Role};
use gamesweep_proto::address::Address;
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::task::JoinHandle;

use crate::dispatcher::{Dispatcher, Message};
use crate::keeper::{Command, Keeper};
use crate::listening;
use crate::scheduler::{Policy, Scheduler};
use crate::service::{self, Backend};
use crate::store::{Folder, Holder, Identity, IfMissing, StoreError};

/// How long to wait for a short command that holds the store.
const BRIEF_HOLDER_PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Works on every sweep in the store.
    Serve,
    /// Works only on the sweeps that are submitted to it or resumed.
    Run,
    /// Holds the store for one short command.
    Brief,
    /// As `Brief`, and only reads a store that it cannot write to.
    Read,
    /// As `Run`, and only reads a store that it cannot write to.
    Recompute,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub store: PathBuf,
    pub if_missing: IfMissing,
    pub purpose: Purpose,
    /// With none, it takes any port on loopback, and leaves the access files as they are.
    pub listen: Option<Address>,
    pub advertise: Option<Address>,
    pub policy: Policy,
}

#[derive(Debug, thiserror::Error)]
pub enum CoordinatorError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("cannot listen on {address}: {cause}; choose another with --listen HOST:PORT")]
    Listen { address: String, cause: std::io::Error },
    #[error("the coordinator failed: {0}")]
    Failed(String),
}

pub struct Coordinator {
    identity: Identity,
    local_address: String,
    addresses: Vec<String>,
    commands: blocking::Sender<Command>,
    /// `None` once its outcome is taken.
    keeper: Option<oneshot::Receiver<Result<(), StoreError>>>,
    dispatcher: JoinHandle<()>,
    server: JoinHandle<Result<(), tonic::transport::Error>>,
    /// Dropping it closes the connections.
    _serving: oneshot::Sender<()>,
}

impl Coordinator {
    pub async fn start(settings: Settings, catalog: Catalog) -> Result<Self, CoordinatorError> {
        let may_only_read = matches!(settings.purpose, Purpose::Read | Purpose::Recompute);
        let is_writable =
            || rustix::fs::access(&settings.store, rustix::fs::Access::WRITE_OK).is_ok();
        let open = || Folder::open(&settings.store, settings.if_missing);
        if !may_only_read || is_writable() {
            match async { Self::on(wait_for(open).await?, &settings, catalog.clone()).await }.await
            {
                Err(CoordinatorError::Store(error)) if may_only_read && error.forbids_writing() => {
                }
                outcome => return outcome,
            }
        }
        let folder = wait_for(|| Folder::open_read_only(&settings.store)).await?;
        Self::on(folder, &settings, catalog).await
    }

    async fn on(
        folder: Folder,
        settings: &Settings,
        catalog: Catalog,
    ) -> Result<Self, CoordinatorError> {
        let mut identity = Identity::load(&folder)?;
        let listener = match &settings.listen {
            Some(listen) => listening::bind(listen, identity.port).await,
            None => TcpListener::bind("127.0.0.1:0").await.map_err(|e| ("loopback".into(), e)),
        };
        let listener =
            listener.map_err(|(address, cause)| CoordinatorError::Listen { address, cause })?;
        let bound = listener.local_addr().map_err(failed)?;
        let local_address = listening::local_address(bound);
        let lasting = settings.purpose == Purpose::Serve;
        folder.announce(Holder {
            process: std::process::id(),
            address: local_address.clone(),
            brief: matches!(settings.purpose, Purpose::Brief | Purpose::Read),
            lasting,
        })?;

        let (opening, its_catalog) = (folder.clone(), catalog.clone());
        let open = move || {
            let mut keeper = Keeper::open(&opening, its_catalog, lasting)?;
            Ok::<_, StoreError>((keeper.update()?, keeper))
        };
        let (first, keeper) = tokio::task::spawn_blocking(open).await.map_err(failed)??;
        let addresses = listening::advertised(bound, settings.advertise.as_ref());
        if settings.listen.is_some() {
            identity.publish(&folder, bound.port(), &addresses)?;
        }

        let (commands, command_queue) = blocking::channel();
        let (messages, inbox) = mpsc::unbounded_channel();
        let (snapshots, snapshot) = watch::channel(Default::default());
        let seed = getrandom::u64().map_err(failed)?;
        let heartbeat = settings.policy.heartbeat();
        let scheduler = Scheduler::new(settings.policy.clone(), keeper.convicts(), seed);
        let mut dispatcher = Dispatcher::new(scheduler, commands.clone(), snapshots);
        // Before any call is served, so that a late result finds its stage open.
        first.into_iter().for_each(|update| dispatcher.receive(Message::Update(update)));

        let backend = Backend::new(
            catalog,
            folder.clone(),
            keeper.hints(),
            identity.clone(),
            heartbeat,
            (messages.clone(), commands.clone(), snapshot),
        );
        let (_serving, stopped) = oneshot::channel();
        let server = service::serve(backend, listener, stopped).await.map_err(failed)?;
        let (outcome, keeper_outcome) = oneshot::channel();
        let keep = move || {
            let ended =
                keeper.run(&command_queue, |update| _ = messages.send(Message::Update(update)));
            folder.unlock();
            let _ = outcome.send(ended);
        };
        std::thread::Builder::new().name("keeper".into()).spawn(keep).map_err(failed)?;
        Ok(Self {
            identity,
            local_address,
            addresses,
            commands,
            keeper: Some(keeper_outcome),
            dispatcher: tokio::spawn(dispatcher.run(inbox, heartbeat)),
            server,
            _serving,
        })
    }

    /// For a process on this machine.
    pub fn access(&self, role: Role) -> Access {
        self.identity.access(role, vec![self.local_address.clone()])
    }

    /// As the access files give them.
    pub fn addresses(&self) -> &[String] {
        &self.addresses
    }

    /// Waits for a fault that the coordinator cannot go on after, such as a full disk.
    pub async fn fault(&mut self) -> CoordinatorError {
        let Some(keeper) = &mut self.keeper else { return failed("it has stopped") };
        tokio::select! {
            outcome = keeper => {
                self.keeper = None;
                match outcome {
                    Ok(Err(error)) => error.into(),
                    _ => failed("the store's thread stopped"),
                }
            }
            _ = &mut self.dispatcher => failed("the scheduler stopped"),
            outcome = &mut self.server => failed(format!("the server stopped: {outcome:?}")),
        }
    }

    /// Commits what has come in, and lets go of the store. Gives a fault that nobody has seen.
    pub async fn stop(mut self) -> Result<(), CoordinatorError> {
        let keeper = self.keeper.take();
        drop(self);
        match keeper {
            Some(keeper) => {
                Ok(keeper.await.map_err(|_| failed("the store's thread stopped"))??)
            }
            None => Ok(()),
        }
    }
}

impl Drop for Coordinator {
    fn drop(&mut self) {
        self.dispatcher.abort();
        self.server.abort();
        let _ = self.commands.send(Command::Stop);
    }
}

fn failed(cause: impl ToString) -> CoordinatorError {
    CoordinatorError::Failed(cause.to_string())
}

async fn wait_for(open: impl Fn() -> Result<Folder, StoreError>) -> Result<Folder, StoreError> {
    let deadline = Instant::now() + BRIEF_HOLDER_PATIENCE;
    loop {
        match open() {
            // One that has not yet said who it is will do so in a moment.
            Err(StoreError::Held { holder, .. })
                if holder.as_ref().is_none_or(|it| it.brief) && Instant::now() < deadline =>
            {
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
            outcome => return outcome,
        }
    }
}
