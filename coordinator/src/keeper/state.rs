//! What the keeper remembers.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use gamesweep_census::Catalog;
use tempfile::TempPath;
use tokio::sync::oneshot;

use super::{AuditReport, OpenStage, SweepView};
use crate::ids::{AttemptId, Author, Fingerprint, StageId, SweepId, TopicId};
use crate::provenance::{Check, Convicts, Record, Tally};
use crate::scheduler::Event;
use crate::store::{FinishedStages, Folder, HintStore, Index, Register, StoreError};

/// A stage's file under a temporary name. `None` unless the ledger covers each unit exactly once.
pub(super) type Assembled = Result<Option<TempPath>, StoreError>;

pub struct Keeper {
    pub(super) folder: Folder,
    pub(super) catalog: Catalog,
    pub(super) index: Index,
    pub(super) register: Register,
    pub(super) finished: FinishedStages,
    pub(super) hints: Arc<HintStore>,
    /// Those that may have hints.
    pub(super) topics: BTreeSet<TopicId>,
    pub(super) convicts: Convicts,
    pub(super) quarantined: Vec<Author>,
    pub(super) sweeps: BTreeMap<SweepId, Arc<SweepView>>,
    /// If set, only these sweeps are worked on: those submitted or resumed since the start.
    pub(super) scope: Option<BTreeSet<SweepId>>,
    pub(super) open: BTreeMap<Fingerprint, OpenStage>,
    pub(super) attempts: BTreeMap<AttemptId, Fingerprint>,
    pub(super) next_attempt: u64,
    /// Those whose files are written after the next commit.
    pub(super) complete: Vec<AttemptId>,
    pub(super) assemblies: BTreeMap<AttemptId, JoinHandle<Assembled>>,
    pub(super) checks: Checks,
    pub(super) audits: BTreeMap<SweepId, Audit>,
    pub(super) samplings: BTreeMap<SweepId, Sampling>,
    /// For each open stage, the sweep that wants the largest share of it checked.
    pub(super) samplers: BTreeMap<Fingerprint, SweepId>,
    /// The sweeps whose plans may be out of date.
    pub(super) stale: BTreeSet<SweepId>,
    /// Whether the scheduler and the readers have something to be told.
    pub(super) changed: bool,
    pub(super) events: Vec<Event>,
    /// Sent after the next commit and update.
    pub(super) replies: Vec<Box<dyn FnOnce() + Send>>,
}

/// Who wants a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Requester {
    /// By a random id.
    Audit(SweepId),
    Sweep(SweepId),
}

impl Requester {
    /// Its checks share the workers as one more sweep, under this id.
    pub fn demand(self) -> SweepId {
        match self {
            Self::Audit(id) => id,
            Self::Sweep(id) => SweepId(id.0.map(|byte| !byte)),
        }
    }
}

pub(super) struct Running {
    pub requester: Requester,
    /// Random, so that it is never taken for the stage being computed anew.
    pub fingerprint: Fingerprint,
    pub check: Check,
    /// For a sample: the microseconds that it has taken, and that it may take.
    pub spent: u64,
    pub limit: u64,
}

#[derive(Default)]
pub(super) struct Checks {
    pub running: BTreeMap<AttemptId, Running>,
    /// Records with checkers that their files lack, by first unit.
    pub confirmed: BTreeMap<StageId, BTreeMap<u64, Record>>,
    pub next_writing: Option<Instant>,
    pub gathering: Duration,
}

impl Checks {
    pub fn of(&self, requester: Requester) -> impl Iterator<Item = &Running> {
        self.running.values().filter(move |running| running.requester == requester)
    }

    pub fn picked(&self, pick: impl Fn(&Running) -> bool) -> Vec<AttemptId> {
        self.running.iter().filter(|(_, running)| pick(running)).map(|(&id, _)| id).collect()
    }
}

/// One `verify --recompute`.
pub(super) struct Audit {
    pub waiting: std::vec::IntoIter<Check>,
    pub report: AuditReport,
    pub reply: oneshot::Sender<AuditReport>,
}

/// One sweep's account of its samples, since this coordinator started. Times are in microseconds.
#[derive(Default)]
pub(super) struct Sampling {
    /// Work that is being checked counts as checked.
    pub authors: BTreeMap<Author, Tally>,
    pub computed: u64,
    pub spent: u64,
    /// With empty caches, some kinds of stage take far longer. For each, what one did not get by with.
    pub dear_kinds: BTreeMap<String, u64>,
    pub given_up: BTreeSet<(StageId, u64)>,
    /// The last hint of each author that was seen, and how many were.
    pub hints: BTreeMap<(TopicId, Author), (u64, u64)>,
    /// Drawn from the ledgers, and not yet begun. The first is last.
    pub waiting: Vec<Check>,
}
