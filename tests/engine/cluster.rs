//! A coordinator on a store of its own, and ways to set workers on it.

use std::time::Duration;

use gamesweep_census::Catalog;
use gamesweep_coordinator::scheduler::Policy;
use gamesweep_coordinator::store::IfMissing;
use gamesweep_coordinator::{Coordinator, Purpose, Settings};
use gamesweep_proto::access::Role;
use gamesweep_proto::dial::{self, Connection};
use gamesweep_proto::v1::results_reply::Part;
use gamesweep_proto::v1::sweeps_client::SweepsClient;
use gamesweep_proto::v1::{self, StatusReply, Sweep, SweepState};
use gamesweep_worker::WorkerError;
use serde_json::Value;
use tempfile::TempDir;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use crate::toy::{self, HONEST, Toy};

/// Only so that a hang fails.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub struct Cluster {
    pub coordinator: Coordinator,
    pub client: SweepsClient<Connection>,
    pub store: TempDir,
}

/// It leaves when this is dropped.
pub struct Worker {
    pub task: JoinHandle<Result<(), WorkerError>>,
    stop: oneshot::Sender<()>,
}

impl Worker {
    pub async fn leave(self) {
        drop(self.stop);
        tokio::time::timeout(PATIENCE, self.task).await.unwrap().unwrap().unwrap();
    }

    pub async fn refusal(self) -> String {
        tokio::time::timeout(PATIENCE, self.task).await.unwrap().unwrap().unwrap_err().to_string()
    }
}

impl Cluster {
    pub async fn with_toys() -> Self {
        Self::new(toy::catalog::<HONEST>()).await
    }

    pub async fn new(catalog: Catalog) -> Self {
        Self::on(TempDir::new().unwrap(), catalog).await
    }

    async fn on(store: TempDir, catalog: Catalog) -> Self {
        let settings = Settings {
            store: store.path().into(),
            if_missing: IfMissing::Create,
            purpose: Purpose::Serve,
            listen: None,
            advertise: None,
            policy: Policy {
                lease_timeout: Duration::from_secs(6),
                shard_time: Duration::from_millis(20),
                patience: Duration::ZERO,
            },
        };
        let coordinator = Coordinator::start(settings, catalog).await.unwrap();
        let client =
            SweepsClient::new(dial::connect(&coordinator.access(Role::Owner)).await.unwrap());
        Self { coordinator, client, store }
    }

    pub async fn restart(self) -> Self {
        self.coordinator.stop().await.unwrap();
        Self::on(self.store, toy::catalog::<HONEST>()).await
    }

    pub fn start_worker(&self, name: &str, catalog: Catalog, memory: u64) -> Worker {
        let (access, (stop, stopped)) = (self.coordinator.access(Role::Worker), oneshot::channel());
        let settings = gamesweep_worker::Settings {
            name: name.into(),
            machine: name.into(),
            threads: 1,
            memory,
            idle_exit: None,
            on_join: || (),
        };
        let work = async move {
            gamesweep_worker::work(&access, catalog, settings, async { _ = stopped.await }).await
        };
        Worker { task: tokio::spawn(work), stop }
    }

    /// A worker that has joined.
    pub async fn worker_with(&mut self, name: &str, catalog: Catalog, memory: u64) -> Worker {
        let worker = self.start_worker(name, catalog, memory);
        let author = format!("{name}@{name}");
        self.until(|status| status.workers.iter().any(|worker| worker.worker == author)).await;
        worker
    }

    pub async fn worker<const CHARACTER: u8>(&mut self, name: &str) -> Worker {
        self.worker_with(name, toy::catalog::<CHARACTER>(), 1 << 30).await
    }

    pub async fn submit(&mut self, census: &str, parameters: Value, check: f64) -> String {
        let (census, parameters, check) = (census.into(), parameters.to_string(), Some(check));
        let request = v1::SubmitRequest { census, parameters, check, ..Default::default() };
        self.client.submit(request).await.unwrap().into_inner().sweep.unwrap().id
    }

    pub async fn submit_toy(&mut self, toy: &Toy, check: f64) -> String {
        self.submit("toy", serde_json::to_value(toy).unwrap(), check).await
    }

    pub async fn until(&mut self, holds: impl Fn(&StatusReply) -> bool) -> StatusReply {
        let deadline = tokio::time::Instant::now() + PATIENCE;
        loop {
            let status =
                self.client.status(v1::StatusRequest::default()).await.unwrap().into_inner();
            if holds(&status) {
                return status;
            }
            assert!(tokio::time::Instant::now() < deadline, "gave up waiting: {status:#?}");
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }

    pub async fn until_state(&mut self, id: &str, state: SweepState) -> Sweep {
        let is_there = |sweep: &Sweep| sweep.id == id && sweep.state() == state;
        let status = self.until(|status| status.sweeps.iter().any(is_there)).await;
        status.sweeps.into_iter().find(is_there).unwrap()
    }

    pub async fn quarantined(&mut self) -> Vec<String> {
        let workers = self.until(|_| true).await.workers.into_iter();
        workers.filter(|worker| worker.state == "quarantined").map(|worker| worker.worker).collect()
    }

    /// The rows of all tables, once the sweep is finished.
    pub async fn rows(&mut self, id: &str) -> Vec<v1::Row> {
        self.until_state(id, SweepState::Finished).await;
        let request = v1::ResultsRequest { sweep: id.into(), tables: Vec::new() };
        let mut replies = self.client.results(request).await.unwrap().into_inner();
        let mut rows = Vec::new();
        while let Some(reply) = replies.message().await.unwrap() {
            if let Some(Part::Rows(more)) = reply.part {
                rows.extend(more.rows);
            }
        }
        rows
    }

    pub async fn is_right(&mut self, id: &str, toy: &Toy) -> bool {
        let sum = (0..toy.units).map(|unit| u64::from(toy::residue(unit))).sum();
        self.rows(id).await[0].cells[0].value == Some(v1::cell::Value::Count(sum))
    }
}
