//! The dashboard's client of the coordinator, which keeps its load on the coordinator small.

use std::sync::Arc;
use std::time::{Duration, Instant};

use gamesweep_proto::access::Access;
use tokio::sync::Mutex;
use tonic::Status;

use super::overview::Overview;
use super::throttle::Throttle;
use super::workers::Speeds;
use crate::client::session::Client;
use crate::client::table_reader::TableReader;
use crate::failure::Failure;

const FRESH_FOR: Duration = Duration::from_millis(500);
/// With thousands of sweeps a status is slow to make. It is then kept this many times as long.
const KEPT_FOR_ITS_COST: u32 = 20;
const LONGEST_KEPT: Duration = Duration::from_secs(10);
const LOOK_AGAIN: Duration = Duration::from_secs(1);

pub struct Reader {
    access: Access,
    status: Mutex<StatusCache>,
    throttle: Mutex<Throttle>,
}

struct StatusCache {
    client: Client,
    speeds: Speeds,
    /// With the time at which it goes stale.
    latest: Option<(Arc<Overview>, Instant)>,
}

impl Reader {
    pub async fn dial(access: Access) -> Result<Self, Failure> {
        let client = Client::dial(access.clone()).await?;
        let status = Mutex::new(StatusCache { client, speeds: Speeds::default(), latest: None });
        Ok(Self { access, status, throttle: Mutex::new(Throttle { paid_at: Instant::now() }) })
    }

    /// It is asked for once on behalf of everybody who is looking.
    pub async fn overview(&self) -> Result<Arc<Overview>, Status> {
        let mut cache = self.status.lock().await;
        let started = Instant::now();
        if let Some((overview, _)) = cache.latest.as_ref().filter(|(_, stale)| started < *stale) {
            return Ok(Arc::clone(overview));
        }
        let reply = cache.client.status("").await?;
        let workers = cache.speeds.read(&reply.workers, Instant::now());
        let overview = Arc::new(blocking(|| Overview::new(reply, workers)).await?);
        let life = (started.elapsed() * KEPT_FOR_ITS_COST).clamp(FRESH_FOR, LONGEST_KEPT);
        cache.latest = Some((Arc::clone(&overview), Instant::now() + life));
        Ok(overview)
    }

    /// Each table gets a connection, since one that is read slowly would fill a shared window.
    pub async fn table(&self, sweep: &str, table: &str) -> Result<TableReader, Status> {
        let client = Client::dial(self.access.clone()).await;
        let mut client = client.map_err(|failure| Status::unavailable(failure.message))?;
        TableReader::open(&mut client, sweep, table).await
    }

    /// Waits for its turn, and then does the work. With no sweep running, nothing is owed.
    pub async fn throttled<T>(&self, work: impl Future<Output = T>) -> T {
        let mut throttle = self.throttle.lock().await;
        while let wait = throttle.wait(Instant::now())
            && !wait.is_zero()
        {
            match self.overview().await.is_ok_and(|overview| overview.is_busy()) {
                true => tokio::time::sleep(wait.min(LOOK_AGAIN)).await,
                false => throttle.paid_at = Instant::now(),
            }
        }
        let started = Instant::now();
        let outcome = work.await;
        throttle.charge(started, Instant::now());
        outcome
    }
}

/// For work that must stay off the threads that carry heartbeats.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Status> {
    tokio::task::spawn_blocking(work).await.map_err(|error| Status::internal(error.to_string()))
}
