//! The times that the scheduler goes by.

use std::time::Duration;

/// Time since the scheduler was made.
pub type Time = Duration;

#[derive(Clone, Debug)]
pub struct Policy {
    /// A worker that is silent for this long loses its leases.
    pub lease_timeout: Duration,
    /// How long a shard should take: what a crash loses, against the cost of storing it.
    pub shard_time: Duration,
    /// After a start or a lost worker, how long to expect others before concluding that a worker
    /// is alone, or that none has enough memory.
    pub patience: Duration,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            lease_timeout: Duration::from_secs(30),
            shard_time: Duration::from_secs(1),
            patience: Duration::from_secs(5),
        }
    }
}

impl Policy {
    pub fn heartbeat(&self) -> Duration {
        (self.lease_timeout / 30).min(Duration::from_secs(1))
    }

    /// Other sweeps wait no longer for the thread of a shard.
    pub(super) fn long_shard(&self) -> Duration {
        (self.shard_time * 2).max(Duration::from_secs(2))
    }

    /// A shard that shows no progress for this long may be duplicated.
    pub(super) fn stall(&self) -> Duration {
        self.heartbeat() * 5
    }
}
