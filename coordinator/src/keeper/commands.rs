//! What the keeper can be asked.

use tokio::sync::{OwnedSemaphorePermit, oneshot};

use super::{Audit, AuditReport};
use crate::ids::{StageId, SweepId};
use crate::scheduler::Instruction;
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
    /// Gives the id, and whether the sweep was known.
    Submit(Submission, Reply<Result<(SweepId, bool), Refusal>>),
    /// Gives the sweeps that were steered, and the bytes freed.
    Steer(String, Steering, Reply<Result<(Vec<SweepId>, u64), Refusal>>),
    /// A reader found this stage's file damaged. Gives whether the stage is off the shelf now.
    Suspect(StageId, Reply<bool>),
    /// Verifies the unfinished stages, and gives every fault found since the last inspection.
    Inspect(Option<SweepId>, Reply<Vec<String>>),
    Import(Archive, Reply<Imported>),
    Audit(Audit, Reply<AuditReport>),
    Stop,
}
