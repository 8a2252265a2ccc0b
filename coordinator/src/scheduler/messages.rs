//! What goes into the scheduler, and what comes out.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use rangemap::RangeSet;

use crate::ids::{AttemptId, Author, DeliveryId, Digest, Fingerprint, LeaseId, SweepId, WorkerId};
use crate::provenance::{Definition, Opinion, Record};

/// What a lease covers. The shell seals it, so one that comes back is genuine, however late.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ticket {
    pub lease: LeaseId,
    pub stage: Fingerprint,
    pub units: Range<u64>,
    /// To be computed with empty caches.
    pub cold: bool,
    pub author: Author,
}

#[derive(Clone, Debug)]
pub struct Profile {
    pub author: Author,
    pub threads: u32,
    pub memory: u64,
}

/// A stage that can run, with what the store holds of it.
#[derive(Clone, Debug)]
pub struct Opening {
    pub stage: Fingerprint,
    pub attempt: AttemptId,
    pub definition: Arc<Definition>,
    pub done: RangeSet<u64>,
    pub opinions: Vec<Opinion>,
    /// It is a check that may be given up if it costs too much.
    pub is_sample: bool,
    /// Any number of threads may work on one shard of it, and help each other.
    pub is_joint: bool,
}

/// The open stages that one sweep waits for, most urgent first.
#[derive(Clone, Debug)]
pub struct Demand {
    pub sweep: SweepId,
    pub stages: Vec<Fingerprint>,
    /// Whether no result is accepted until it has been computed twice.
    pub checks_all: bool,
    /// A sweep that is not active is granted nothing, and its shards are suspended.
    pub active: bool,
}

/// Why a lease will have no result.
#[derive(Clone, Debug)]
pub enum Release {
    HandedBack,
    Failed(String),
    OutOfMemory { needed: u64 },
}

#[derive(Clone, Debug)]
pub enum Event {
    /// Replaces an earlier opening of the same stage.
    Opened(Opening),
    Closed(Fingerprint),
    /// Replaces all earlier demands.
    Wanted(Vec<Demand>),
    /// Forgets the failures in a sweep's stages.
    Retry(SweepId),
    Joined {
        worker: WorkerId,
        profile: Profile,
        held: Vec<Ticket>,
    },
    /// Every lease that the worker holds, with a count that rises as it works.
    Heartbeat {
        worker: WorkerId,
        progress: Vec<(LeaseId, u64)>,
    },
    Started {
        worker: WorkerId,
        lease: LeaseId,
    },
    Released {
        worker: WorkerId,
        lease: LeaseId,
        cause: Release,
    },
    Left {
        worker: WorkerId,
        cleanly: bool,
    },
    Delivered {
        delivery: DeliveryId,
        ticket: Ticket,
        digest: Digest,
        took: Duration,
    },
    /// A result came, and did not decode.
    Garbled {
        lease: LeaseId,
        cause: String,
    },
    Tick,
}

#[derive(Clone, Debug)]
pub enum Action {
    Grant {
        worker: WorkerId,
        ticket: Ticket,
        definition: Arc<Definition>,
    },
    Cancel {
        worker: WorkerId,
        lease: LeaseId,
    },
    /// The shard is to give up its core, and keep its work.
    Suspend {
        worker: WorkerId,
        lease: LeaseId,
    },
    Resume {
        worker: WorkerId,
        lease: LeaseId,
    },
    /// Closes the connection. A worker that is alive dials again.
    HangUp(WorkerId),
    /// Tells the worker to stay away.
    Dismiss {
        worker: WorkerId,
        reason: String,
    },
    /// For the store, which carries these out in order.
    Store(Instruction),
}

/// A delivery is acknowledged once its instruction, and every one before it, is durable.
#[derive(Clone, Debug)]
pub enum Instruction {
    /// Adds a record to the ledger, and drops the opinions on its units.
    Keep {
        delivery: DeliveryId,
        attempt: AttemptId,
        record: Record,
    },
    Note {
        delivery: DeliveryId,
        attempt: AttemptId,
        opinion: Opinion,
    },
    Decline(DeliveryId),
    /// Drops all that rests on this author's word.
    Convict {
        author: Author,
        evidence: String,
    },
    /// Every unit has a record.
    Finish(AttemptId),
    /// Workers have spent this much more time on a sample.
    Charge(AttemptId, Duration),
}
