//! The present connection, which shards outlive.

use gamesweep_proto::dial::Connection;
use gamesweep_proto::internal::work_client::WorkClient;
use gamesweep_proto::internal::{Report, report};
use tokio::sync::{mpsc, watch};

#[derive(Clone)]
pub struct Endpoints {
    pub client: WorkClient<Connection>,
    pub reports: mpsc::UnboundedSender<Report>,
}

#[derive(Clone, Default)]
pub struct Link(watch::Sender<Option<Endpoints>>);

impl Link {
    pub fn set(&self, endpoints: Option<Endpoints>) {
        self.0.send_replace(endpoints);
    }

    /// A report may be lost: heartbeats tell the coordinator what is really held.
    pub fn report(&self, report: report::Report) {
        if let Some(endpoints) = &*self.0.borrow() {
            let _ = endpoints.reports.send(Report { report: Some(report) });
        }
    }

    pub fn present_client(&self) -> Option<WorkClient<Connection>> {
        self.0.borrow().as_ref().map(|endpoints| endpoints.client.clone())
    }

    /// Waits for a connection.
    pub async fn client(&self) -> WorkClient<Connection> {
        let mut changes = self.0.subscribe();
        loop {
            if let Some(endpoints) = &*changes.borrow_and_update() {
                return endpoints.client.clone();
            }
            let _ = changes.changed().await;
        }
    }

    /// Waits until there is no connection.
    pub async fn closed(&self) {
        let _ = self.0.subscribe().wait_for(Option::is_none).await;
    }
}
