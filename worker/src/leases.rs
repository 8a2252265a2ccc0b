//! The shards that this worker holds leases on.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use gamesweep_proto::THREAD_LIMIT;
use gamesweep_proto::internal::{Progress, Ticket};
use gamesweep_shared::budget::{Budget, Stop};
use parking_lot::Mutex;
use tokio::sync::{Notify, RwLock, Semaphore};
use tokio::task::AbortHandle;

/// Shards that a thread may have begun and not had acknowledged. It bounds the coordinator's queue.
const UNACKNOWLEDGED_PER_THREAD: usize = 8;
const PATIENCE_WITH_PAUSED: Duration = Duration::from_secs(3);

/// A way to stop a shard, whether it is computing or waiting.
#[derive(Clone)]
pub struct Canceller {
    pub budget: Budget,
    pub cancelled: Arc<Notify>,
}

impl Canceller {
    fn cancel(&self) {
        self.budget.cancel();
        self.cancelled.notify_one();
    }

    pub async fn unless_cancelled<T>(&self, wait: impl Future<Output = T>) -> Result<T, Stop> {
        tokio::select! {
            value = wait => Ok(value),
            () = self.cancelled.notified() => Err(Stop::Cancelled),
        }
    }
}

pub struct Lease {
    /// Without its key.
    pub ticket: Ticket,
    pub granted: Instant,
    pub canceller: Canceller,
    pub task: AbortHandle,
}

pub struct Leases {
    pub held: HashMap<u64, Lease>,
    pub last_ended: Instant,
    pub leaving: bool,
    pub hint_era: Option<u64>,
}

pub struct Shards {
    pub leases: Mutex<Leases>,
    pub ended: Notify,
    pub unacknowledged: Semaphore,
    /// Held for writing by a shard that needs all the memory to itself.
    pub memory: RwLock<()>,
}

impl Shards {
    pub fn new(threads: u32) -> Self {
        let leases = Leases {
            held: HashMap::new(),
            last_ended: Instant::now(),
            leaving: false,
            hint_era: None,
        };
        Self {
            leases: Mutex::new(leases),
            ended: Notify::new(),
            unacknowledged: Semaphore::new((threads as usize + 1) * UNACKNOWLEDGED_PER_THREAD),
            memory: RwLock::new(()),
        }
    }

    /// The latest, as many as fit a hello. Any others are computed, and need no lease to be delivered.
    pub fn tickets(&self) -> Vec<Ticket> {
        let leases = self.leases.lock();
        let mut held = Vec::from_iter(leases.held.values());
        held.sort_by_key(|lease| std::cmp::Reverse(lease.granted));
        held.iter().take(THREAD_LIMIT as usize).map(|lease| lease.ticket.clone()).collect()
    }

    pub fn progress(&self) -> Vec<Progress> {
        (self.leases.lock().held.iter())
            .map(|(&lease, held)| Progress { lease, steps: held.canceller.budget.progress() })
            .collect()
    }

    pub fn idle_since(&self) -> Option<Instant> {
        let leases = self.leases.lock();
        leases.held.is_empty().then_some(leases.last_ended)
    }

    /// A result that is already computed is still delivered.
    pub fn cancel(&self, lease: u64) {
        if let Some(lease) = self.leases.lock().held.get(&lease) {
            lease.canceller.cancel();
        }
    }

    pub fn set_suspended(&self, lease: u64, is_suspended: bool) {
        if let Some(lease) = self.leases.lock().held.get(&lease) {
            lease.canceller.budget.set_suspended(is_suspended);
        }
    }

    /// Waits for something that shards hold. Suspended ones might for ever, so they are handed back.
    pub async fn ahead_of_paused<T>(&self, wait: impl Future<Output = T>) -> T {
        let mut wait = std::pin::pin!(wait);
        loop {
            if let Ok(value) = tokio::time::timeout(PATIENCE_WITH_PAUSED, &mut wait).await {
                return value;
            }
            let leases = self.leases.lock();
            let cancellers = leases.held.values().map(|lease| &lease.canceller);
            cancellers.filter(|it| it.budget.is_suspended()).for_each(Canceller::cancel);
        }
    }

    pub fn has_work(&self) -> bool {
        self.leases.lock().held.values().any(|lease| !lease.canceller.budget.is_suspended())
    }

    pub fn leave(&self) {
        let mut leases = self.leases.lock();
        leases.leaving = true;
        leases.held.values().for_each(|lease| lease.canceller.cancel());
    }

    pub fn is_leaving(&self) -> bool {
        self.leases.lock().leaving
    }

    pub async fn drained(&self) {
        while self.idle_since().is_none() {
            self.ended.notified().await;
        }
    }

    pub fn abandon(&self) {
        self.leave();
        self.leases.lock().held.values().for_each(|lease| lease.task.abort());
    }
}
