//! The present connection, which shards outlive.

use std::collections::HashMap;
use std::sync::Arc;

use gamesweep_proto::dial::Connection;
use gamesweep_proto::internal::work_client::WorkClient;
use gamesweep_proto::internal::{Report, SmallDelivery, SmallReceipt, report};
use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot, watch};
use tonic::{Code, Status};

/// Who waits for a receipt, by lease. The waits end with the connection.
pub type Awaited = Arc<Mutex<HashMap<u64, oneshot::Sender<SmallReceipt>>>>;

#[derive(Clone)]
pub struct Endpoints {
    pub client: WorkClient<Connection>,
    pub reports: mpsc::UnboundedSender<Report>,
    pub awaited: Awaited,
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
    async fn with_endpoints<T>(&self, action: impl FnOnce(&Endpoints) -> T) -> T {
        let mut changes = self.0.subscribe();
        loop {
            if let Some(endpoints) = &*changes.borrow_and_update() {
                return action(endpoints);
            }
            let _ = changes.changed().await;
        }
    }

    pub async fn client(&self) -> WorkClient<Connection> {
        self.with_endpoints(|endpoints| endpoints.client.clone()).await
    }

    /// Says whether the result was taken.
    pub async fn deliver_small(&self, delivery: SmallDelivery) -> Result<bool, Status> {
        let (sender, receipt) = oneshot::channel();
        self.with_endpoints(|Endpoints { reports, awaited, .. }| {
            awaited.lock().insert(delivery.lease, sender);
            let _ = reports.send(Report { report: Some(report::Report::Delivery(delivery)) });
        })
        .await;
        let receipt = receipt.await.map_err(|_| Status::unavailable("the connection ended"))?;
        match Code::from(receipt.code) {
            Code::Ok => Ok(receipt.taken),
            code => Err(Status::new(code, receipt.message)),
        }
    }

    /// Waits until there is no connection.
    pub async fn closed(&self) {
        let _ = self.0.subscribe().wait_for(Option::is_none).await;
    }
}
