//! What the scheduler remembers.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::demands::Demands;
use super::stage::Stage;
use super::{Action, Policy, Profile, Time};
use crate::ids::{Author, Fingerprint, LeaseId, SweepId, WorkerId};
use crate::provenance::Convicts;

pub struct Scheduler {
    pub(super) policy: Policy,
    pub(super) random: fastrand::Rng,
    pub(super) now: Time,
    /// Until then, a worker that is not here may be about to come.
    pub(super) expecting_until: Time,
    pub(super) stages: BTreeMap<Fingerprint, Stage>,
    pub(super) demands: Demands,
    /// The number of grants made when each sweep last had one.
    pub(super) last_served: BTreeMap<SweepId, u64>,
    pub(super) grants: u64,
    pub(super) workers: BTreeMap<WorkerId, Worker>,
    /// Of all workers.
    pub(super) threads: u64,
    pub(super) leases: BTreeMap<LeaseId, Lease>,
    pub(super) conduct: BTreeMap<Author, Conduct>,
    pub(super) convicts: Convicts,
    pub(super) affinities: BTreeMap<String, WorkerId>,
    pub(super) actions: VecDeque<Action>,
}

pub(super) struct Lease {
    pub worker: WorkerId,
    pub stage: Fingerprint,
    /// The first unit of its piece.
    pub start: u64,
    pub cold: bool,
    /// Only a shard that had started is blamed for a crash.
    pub started: bool,
    /// What its worker was last told. `None` if that was on an earlier connection.
    pub is_suspended: Option<bool>,
    pub steps: u64,
    pub granted: Time,
    /// If it is for a sample: until when its time has been charged.
    pub charged: Time,
    pub last_progress: Time,
    pub last_listed: Time,
}

pub(super) struct Worker {
    pub profile: Profile,
    pub leases: BTreeSet<LeaseId>,
    /// How many of them are suspended.
    pub suspended: usize,
    pub last_heard: Time,
    pub last_finished: Time,
    pub finished_shards: u64,
    pub finished_units: u64,
}

impl Worker {
    pub fn running(&self) -> usize {
        self.leases.len() - self.suspended
    }

    pub fn has_room(&self) -> bool {
        self.running() < self.profile.threads as usize
    }
}

/// An author's failures since its last result.
#[derive(Default)]
pub(super) struct Conduct {
    pub strikes: u32,
    pub quarantined_until: Time,
}
