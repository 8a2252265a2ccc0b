//! What the keeper can be asked.

use tokio::sync::{OwnedSemaphorePermit, oneshot};

use crate::ids::{Fingerprint, StageId, SweepId};
use crate::provenance::Check;
use crate::scheduler::{Instruction, SweepStatus};
use crate::store::Hint;
use crate::store::archive::Archive;

/// The bytes of a result, and its sender's wait for the acknowledgement.
pub struct Upload {
    pub partial: Vec<u8>,
    pub receipt: oneshot::Sender<bool>,
    /// Its share of the memory that uploads may take.
    pub room: OwnedSemaphorePermit,
}

pub struct Submission {
    pub census: String,
    pub parameters: serde_json::Value,
    pub tables: Vec<String>,
    pub label: Option<String>,
    pub check: Option<f64>,
}

pub struct Submitted {
    pub id: SweepId,
    pub was_known: bool,
    /// The label that the new one has replaced.
    pub former_label: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Steering {
    Pause,
    Resume,
    Cancel,
    Remove,
}

#[derive(Debug, Default)]
pub struct Imported {
    pub sweeps: Vec<SweepId>,
    pub added: u64,
    pub known: u64,
    pub disagreements: Vec<String>,
    /// A line for each label that its sweep does not have here.
    pub dropped_labels: Vec<String>,
}

#[derive(Debug, Default)]
pub struct AuditReport {
    pub recomputed: u64,
    pub problems: Vec<String>,
}

/// A request that was the client's mistake.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    NotFound(String),
}

type Reply<T> = oneshot::Sender<T>;

/// Each is answered once its effect is durable, and visible in the snapshot.
pub enum Command {
    Deliver(Instruction, Upload),
    Instruct(Instruction),
    /// A demand will get no further with the workers that are here.
    Stopped(SweepId, SweepStatus),
    /// A shard of this stage has taken a hint.
    Hinted(Fingerprint, Hint),
    Submit(Submission, Reply<Result<Submitted, Refusal>>),
    /// Gives the sweeps that were steered, and the bytes freed.
    Steer(String, Steering, Reply<Result<(Vec<SweepId>, u64), Refusal>>),
    /// A reader found this stage's file damaged. Gives whether the stage is set aside now.
    Suspect(StageId, Reply<bool>),
    /// Verifies the unfinished stages, and gives every fault found since the last inspection.
    Inspect(Option<SweepId>, Reply<Vec<String>>),
    Import(Archive, Reply<Imported>),
    Audit(Vec<Check>, Reply<AuditReport>),
    Stop,
}
