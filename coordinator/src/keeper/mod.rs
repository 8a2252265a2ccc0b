//! The one thread that writes to the store.
//!
//! It carries out the scheduler's instructions in order and commits them in groups. It also plans,
//! since a plan follows from what is durable. Nothing that it does delays a heartbeat.

mod assembly;
mod audits;
mod checks;
mod commands;
mod history;
mod importing;
mod planning;
mod repairs;
mod sampling;
mod snapshot;
mod stages;
mod state;
mod steering;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

pub use commands::{
    AuditReport, Command, Imported, Refusal, Steering, Submission, Submitted, Upload,
};
use gamesweep_census::Catalog;
pub use planning::plan_on;
pub use snapshot::{OpenStage, Snapshot, SweepPlan, SweepView, Update, find_sweep};
pub use state::Keeper;

use crate::provenance::Convicts;
use crate::scheduler::{Event, Instruction};
use crate::store::{FinishedStages, Folder, HintStore, Index, Register, StoreError};

/// Bounds the wait of the first result in a group.
const GROUP_LIMIT: usize = 1000;
/// Garbage is deleted in pauses of this length, or when commands have kept it waiting for long.
const PAUSE: Duration = Duration::from_millis(20);
const GROUPS_BETWEEN_DELETIONS: u32 = 50;
/// While the workers have this many stages to go on with, results alone need not be planned at once.
const AMPLE_STAGES: usize = 256;
/// Planning then takes at most one part in so many of the time, and so grows linearly with a sweep.
const TIME_FOR_A_PLAN: u32 = 10;

impl Keeper {
    /// Opens the store, finishes whatever a crash cut short, and plans.
    pub fn open(folder: &Folder, catalog: Catalog, all_sweeps: bool) -> Result<Self, StoreError> {
        let register = Register(folder.clone());
        let convicts = register.convicts()?;
        let mut finished = FinishedStages::load(folder)?;
        finished.era = convicts.era();
        let hints = Arc::new(HintStore::new(folder, &convicts));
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
            finished,
            sweeps: BTreeMap::new(),
            scope: (!all_sweeps).then(BTreeSet::new),
            open: BTreeMap::new(),
            attempts: BTreeMap::new(),
            next_attempt: 0,
            complete: Vec::new(),
            assemblies: BTreeMap::new(),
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
        let written = keeper.finished.files().map(|file| file.summary.definition.fingerprint());
        written.filter(|stage| held.contains(stage)).for_each(|stage| keeper.index.discard(stage));
        keeper.index.shrink()?;
        keeper.drop_tainted()?;
        keeper.stale.clone().into_iter().try_for_each(|sweep| keeper.resume_disputes(sweep))?;
        Ok(keeper)
    }

    pub fn convicts(&self) -> Convicts {
        self.convicts.clone()
    }

    pub fn hints(&self) -> Arc<HintStore> {
        Arc::clone(&self.hints)
    }

    /// Any error is the end: the scheduler has counted on what could not be written.
    pub fn run(
        mut self,
        commands: &Receiver<Command>,
        mut publish: impl FnMut(Update),
    ) -> Result<(), StoreError> {
        let (mut groups, mut next_update, mut is_deferred) = (0, Instant::now(), false);
        loop {
            let patience = self.patience(is_deferred);
            let first = match commands.recv_timeout(patience) {
                Ok(command) => Some(command),
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => Some(Command::Stop),
            };
            groups += 1;
            if self.index.has_garbage() && (first.is_none() || groups >= GROUPS_BETWEEN_DELETIONS) {
                groups = 0;
                self.index.delete_some()?;
            }
            let (mut is_last, mut is_routine) = (false, true);
            for command in first.into_iter().chain(commands.try_iter().take(GROUP_LIMIT)) {
                is_last |= matches!(command, Command::Stop);
                is_routine &= matches!(
                    command,
                    Command::Deliver(..)
                        | Command::Instruct(Instruction::Finish(_) | Instruction::Charge(..))
                );
                self.obey(command)?;
            }
            if is_last {
                self.commit_all()?
            } else {
                self.commit()?
            }
            self.folder.renew_lock();
            if is_last {
                self.record_checkers()?
            } else {
                self.record_checkers_if_due()?
            }
            let start = Instant::now();
            is_deferred = is_routine && self.open.len() >= AMPLE_STAGES && start < next_update;
            if !is_deferred && let Some(update) = self.update()? {
                publish(update);
                next_update = start + start.elapsed() * TIME_FOR_A_PLAN;
            }
            self.replies.drain(..).for_each(|reply| reply());
            if is_last {
                return if self.index.has_garbage() { self.index.delete_some() } else { Ok(()) };
            }
        }
    }

    fn patience(&self, is_update_deferred: bool) -> Duration {
        if !self.assemblies.is_empty() {
            Duration::from_millis(1)
        } else if is_update_deferred || self.index.has_garbage() {
            PAUSE
        } else {
            Duration::from_millis(500)
        }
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
        if let Command::Instruct(Instruction::Finish(attempt)) = command {
            self.complete.push(attempt);
            return Ok(());
        }
        // All else reads the index, so it must see what came before.
        match command {
            Command::Stopped(..) | Command::Hinted(..) | Command::Submit(..) => self.commit()?,
            _ => self.commit_all()?,
        }
        match command {
            Command::Instruct(Instruction::Convict { author, evidence }) => {
                self.convict(author, &evidence)?;
            }
            Command::Stopped(demand, status) => {
                self.note_stop(demand, &status)?;
                self.give_up_stuck_checks(demand, &status)?;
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
                self.reply(to, self.finished.get(stage).is_none());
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
            finished: self.finished.clone(),
            sweeps,
            open: self.open.clone(),
            quarantined: self.quarantined.clone(),
        });
        Ok(Some(Update { events: std::mem::take(&mut self.events), snapshot }))
    }
}
