//! The one thread that writes to the store.
//!
//! It carries out the scheduler's instructions in order and commits them in groups. It also plans,
//! since a plan follows from what is durable. Nothing that it does delays a heartbeat.

mod audits;
mod checks;
mod commands;
mod history;
mod importing;
mod planning;
mod repairs;
mod sampling;
mod stages;
mod steering;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub use audits::AuditReport;
pub use commands::{Command, Imported, Refusal, Steering, Submission, Submitted, Upload};
use gamesweep_census::Catalog;
pub use planning::{Outlook, SweepView, plan_on};
pub use steering::find_sweep;

use crate::ids::{AttemptId, Author, Fingerprint, SweepId, TopicId};
use crate::provenance::{Convicts, Definition};
use crate::scheduler::{Event, Instruction};
use crate::store::{Folder, HintShelf, Index, Progress, Register, Shelf, StoreError};

/// Bounds the wait of the first result in a group.
const GROUP_LIMIT: usize = 1000;
/// Refuse is deleted in pauses of this length, or when commands have kept it waiting for long.
const PAUSE: Duration = Duration::from_millis(20);
const GROUPS_BETWEEN_DELETIONS: u32 = 50;

/// What the store holds, for readers on other threads.
#[derive(Clone, Default)]
pub struct Snapshot {
    pub shelf: Shelf,
    /// In order of submission.
    pub sweeps: Vec<Arc<SweepView>>,
    pub open: BTreeMap<Fingerprint, OpenStage>,
    pub quarantined: Vec<Author>,
}

/// The scheduler's part and the readers' part of a change, which must be seen together.
pub struct Update {
    pub events: Vec<Event>,
    pub snapshot: Arc<Snapshot>,
}

#[derive(Clone)]
pub struct OpenStage {
    attempt: AttemptId,
    pub definition: Arc<Definition>,
    pub progress: Arc<Mutex<Progress>>,
}

pub struct Keeper {
    folder: Folder,
    catalog: Catalog,
    index: Index,
    register: Register,
    shelf: Shelf,
    hints: Arc<HintShelf>,
    /// Those that may have hints.
    topics: BTreeSet<TopicId>,
    convicts: Convicts,
    quarantined: Vec<Author>,
    sweeps: BTreeMap<SweepId, Arc<SweepView>>,
    /// If set, only these sweeps are worked on: those submitted or resumed since the start.
    scope: Option<BTreeSet<SweepId>>,
    open: BTreeMap<Fingerprint, OpenStage>,
    attempts: BTreeMap<AttemptId, Fingerprint>,
    next_attempt: u64,
    checks: checks::Checks,
    audits: BTreeMap<SweepId, audits::Audit>,
    samplings: BTreeMap<SweepId, sampling::Sampling>,
    /// For each open stage, the sweep that wants the largest share of it checked.
    samplers: BTreeMap<Fingerprint, SweepId>,
    /// The sweeps whose plans may be out of date.
    stale: BTreeSet<SweepId>,
    /// Whether the scheduler and the readers have something to be told.
    changed: bool,
    events: Vec<Event>,
    /// Sent after the next commit and update.
    replies: Vec<Box<dyn FnOnce() + Send>>,
}

impl Keeper {
    /// Opens the store, finishes whatever a crash cut short, and plans.
    pub fn open(folder: &Folder, catalog: Catalog, all_sweeps: bool) -> Result<Self, StoreError> {
        let register = Register(folder.clone());
        let convicts = register.convicts()?;
        let mut shelf = Shelf::load(folder)?;
        shelf.era = convicts.era();
        let hints = Arc::new(HintShelf::new(folder, &convicts));
        let records = register.sweeps()?;
        let mut keeper = Self {
            folder: folder.clone(),
            catalog,
            index: Index::open(folder)?,
            topics: hints.topics()?,
            hints,
            convicts,
            quarantined: register.quarantined()?,
            register,
            shelf,
            sweeps: BTreeMap::new(),
            scope: (!all_sweeps).then(BTreeSet::new),
            open: BTreeMap::new(),
            attempts: BTreeMap::new(),
            next_attempt: 0,
            audits: BTreeMap::new(),
            checks: Default::default(),
            samplings: BTreeMap::new(),
            samplers: BTreeMap::new(),
            stale: BTreeSet::new(),
            changed: true,
            events: Vec::new(),
            replies: Vec::new(),
        };
        records.into_iter().for_each(|record| keeper.enrol(record));
        let held = keeper.index.stages()?;
        let finished = keeper.shelf.files().map(|file| file.summary.definition.fingerprint());
        finished.filter(|stage| held.contains(stage)).for_each(|stage| keeper.index.discard(stage));
        keeper.index.shrink()?;
        keeper.drop_tainted()?;
        keeper.stale.clone().into_iter().try_for_each(|sweep| keeper.resume_disputes(sweep))?;
        Ok(keeper)
    }

    pub fn convicts(&self) -> Convicts {
        self.convicts.clone()
    }

    pub fn hints(&self) -> Arc<HintShelf> {
        Arc::clone(&self.hints)
    }

    /// Any error is the end: the scheduler has counted on what could not be written.
    pub fn run(
        mut self,
        commands: &Receiver<Command>,
        mut publish: impl FnMut(Update),
    ) -> Result<(), StoreError> {
        let mut groups = 0;
        loop {
            let first = match commands.recv_timeout(self.patience()) {
                Ok(command) => Some(command),
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => Some(Command::Stop),
            };
            groups += 1;
            if self.index.has_refuse() && (first.is_none() || groups >= GROUPS_BETWEEN_DELETIONS) {
                groups = 0;
                self.index.delete_some()?;
            }
            let mut is_last = false;
            for command in first.into_iter().chain(commands.try_iter().take(GROUP_LIMIT)) {
                is_last |= matches!(command, Command::Stop);
                self.obey(command)?;
            }
            self.index.commit()?;
            self.folder.renew_lock();
            if is_last {
                self.record_checkers()?
            } else {
                self.record_checkers_if_due()?
            }
            if let Some(update) = self.update()? {
                publish(update);
            }
            self.replies.drain(..).for_each(|reply| reply());
            if is_last {
                return if self.index.has_refuse() { self.index.delete_some() } else { Ok(()) };
            }
        }
    }

    fn patience(&self) -> Duration {
        if self.index.has_refuse() { PAUSE } else { Duration::from_millis(500) }
    }

    fn obey(&mut self, command: Command) -> Result<(), StoreError> {
        if let Command::Deliver(instruction, upload) = command {
            let taken = self.deliver(instruction, upload.partial)?;
            self.replies.push(Box::new(move || {
                let _ = upload.receipt.send(taken);
                drop(upload.room);
            }));
            return Ok(());
        }
        if let Command::Instruct(Instruction::Charge(attempt, time)) = command {
            self.charge(attempt, time);
            return Ok(());
        }
        // All else reads the index, so it must see what came before.
        self.index.commit()?;
        match command {
            Command::Instruct(Instruction::Convict { author, evidence }) => {
                self.convict(author, &evidence)?;
            }
            Command::Instruct(Instruction::Finish(attempt)) => self.finish(attempt)?,
            Command::Stopped(demand, standing) => {
                self.note_stop(demand, &standing)?;
                self.give_up_stuck_checks(demand, &standing)?;
            }
            Command::Hinted(stage, hint) => self.sample_hint(stage, hint),
            Command::Submit(submission, to) => {
                let answer = self.submit(submission)?;
                self.reply(to, answer);
            }
            Command::Steer(name, steering, to) => {
                let answer = self.steer(&name, steering)?;
                self.reply(to, answer);
            }
            Command::Suspect(stage, to) => {
                self.examine(stage)?;
                self.reply(to, self.shelf.get(stage).is_none());
            }
            Command::Inspect(sweep, to) => {
                let answer = self.inspect(sweep)?;
                self.reply(to, answer);
            }
            Command::Import(archive, to) => {
                let answer = self.import(archive)?;
                self.reply(to, answer);
            }
            Command::Audit(checks, to) => self.begin_audit(checks, to),
            Command::Deliver(..) | Command::Instruct(_) | Command::Stop => {}
        }
        Ok(())
    }

    fn reply<T: Send + 'static>(&mut self, to: tokio::sync::oneshot::Sender<T>, answer: T) {
        self.replies.push(Box::new(move || _ = to.send(answer)));
    }

    /// Plans what is stale, and gives what has changed since the last update.
    pub fn update(&mut self) -> Result<Option<Update>, StoreError> {
        self.advance_audits()?;
        self.replan()?;
        self.advance_sampling()?;
        if !std::mem::take(&mut self.changed) {
            return Ok(None);
        }
        self.clear_spent_hints()?;
        let demands = self.open_wanted_stages()?;
        self.events.push(Event::Wanted(demands));
        let mut sweeps: Vec<_> = self.sweeps.values().cloned().collect();
        sweeps.sort_by_key(|sweep| sweep.record.number);
        let snapshot = Arc::new(Snapshot {
            shelf: self.shelf.clone(),
            sweeps,
            open: self.open.clone(),
            quarantined: self.quarantined.clone(),
        });
        Ok(Some(Update { events: std::mem::take(&mut self.events), snapshot }))
    }
}
