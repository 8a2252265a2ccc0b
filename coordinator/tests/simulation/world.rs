//! The real scheduler, between the models of the store and the workers.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use gamesweep_coordinator::ids::{Author, DeliveryId, LeaseId, WorkerId};
use gamesweep_coordinator::provenance::Record;
use gamesweep_coordinator::scheduler::{
    Action, Event, Instruction, Scheduler, Ticket, Time, Trouble, WorkerState,
};

use crate::Coverage;
use crate::scenario::{
    Character, STAGES, STEP, SWEEPS, Scenario, Snag, digest, fingerprint, stage_of,
};
use crate::store::{Store, sweep_id};
use crate::worker::{Shard, Worker};

/// After the storm, every sweep must finish or say why not within this many steps.
const CALM_STEPS: u32 = 3000;

#[derive(Clone)]
enum Letter {
    Up(Event),
    Down(Action),
    Receipt(LeaseId),
}

#[derive(Clone)]
struct Envelope {
    due: Time,
    worker: usize,
    connection: u64,
    letter: Letter,
}

pub struct World {
    random: Rng,
    scenario: Scenario,
    now: Time,
    scheduler: Scheduler,
    started: Time,
    restarts: u64,
    store: Store,
    workers: Vec<Worker>,
    /// The coordinator's end of each worker's connection, which may outlast the worker's.
    sessions: BTreeMap<WorkerId, (usize, u64)>,
    mail: Vec<Envelope>,
    deliveries: Vec<(usize, Ticket)>,
    /// The leases under which each range of each stage has been delivered.
    computations: BTreeMap<(usize, u64, u64), BTreeSet<LeaseId>>,
    seen: Coverage,
}

impl World {
    pub fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let scenario = Scenario::draw(&mut random);
        let characters = scenario.characters.iter().enumerate();
        let mut world = Self {
            workers: characters.map(|(number, &it)| Worker::new(number, it, &mut random)).collect(),
            scheduler: Scheduler::new(scenario.policy.clone(), Default::default(), 0),
            random,
            scenario,
            now: Time::ZERO,
            started: Time::ZERO,
            restarts: 0,
            store: Store::default(),
            sessions: BTreeMap::new(),
            mail: Vec::new(),
            deliveries: Vec::new(),
            computations: BTreeMap::new(),
            seen: Coverage::new(),
        };
        world.start_coordinator();
        world
    }

    pub fn run(mut self) -> Coverage {
        while !self.store.stages.iter().all(|stage| stage.is_finished) && !self.is_rightly_stopped()
        {
            assert!(self.now < self.scenario.storm + STEP * CALM_STEPS, "the sweeps never end");
            self.step();
        }
        let can_finish = !matches!(self.scenario.snag, Some(Snag::Fails(_)));
        assert!(can_finish || !self.store.stages[1].is_finished, "a failing unit is counted");
        for (number, stage) in self.store.stages.iter().enumerate() {
            for record in &stage.ledger {
                assert!(record.is_trusted(&self.store.convicts), "a convict's work stands");
                assert!(
                    is_right(number, record) || !self.scenario.is_strict,
                    "a lie stands: {record:?}"
                );
            }
        }
        self.seen
    }

    fn note(&mut self, what: &'static str) {
        *self.seen.entry(what).or_default() += 1;
    }

    fn happens(&mut self, rarity: f64) -> bool {
        self.now < self.scenario.storm && self.random.f64() * rarity < self.scenario.mishap
    }

    fn start_coordinator(&mut self) {
        let (policy, convicts) = (self.scenario.policy.clone(), self.store.convicts.clone());
        self.scheduler = Scheduler::new(policy, convicts, self.random.u64(..));
        self.started = self.now;
        self.store.restart(&self.scenario);
        self.sessions.clear();
        self.workers.iter_mut().for_each(|worker| worker.connection = None);
        self.hear_the_store();
    }

    fn hear_the_store(&mut self) {
        for event in self.store.updates.pop_front().unwrap_or_default() {
            self.scheduler.handle(self.now - self.started, event);
        }
        self.after_event();
    }

    fn step(&mut self) {
        // Now and then the coordinator itself stands still.
        let steps = if self.happens(10.0) { self.random.u32(2..60) } else { 1 };
        self.now += STEP * steps;
        (0..self.workers.len()).for_each(|worker| self.step_worker(worker));
        let now = self.now;
        let due: Vec<_> = self.mail.extract_if(.., |envelope| envelope.due <= now).collect();
        due.into_iter().for_each(|envelope| self.open(envelope));
        while !self.store.queue.is_empty() && !self.happens(0.2) {
            if let Some(DeliveryId(number)) = self.store.commit_one(&self.scenario, &mut self.seen)
            {
                let (worker, ticket) = &self.deliveries[number as usize];
                self.post(*worker, Letter::Receipt(ticket.lease));
            }
            self.maybe_restart();
        }
        while !self.store.updates.is_empty() && !self.happens(0.2) {
            self.hear_the_store();
        }
        self.tell(Event::Tick);
    }

    fn step_worker(&mut self, number: usize) {
        if self.workers[number].is_dismissed || self.now < self.workers[number].stalled_until {
            return;
        }
        if self.happens(3.0) {
            self.workers[number].stalled_until = self.now + STEP * self.random.u32(1..60);
            return;
        }
        let (crashes, is_cut_off) = (self.happens(3.0), self.happens(3.0));
        if crashes || is_cut_off {
            let (worker, cleanly) = (self.workers[number].id, self.random.u8(..4) == 0);
            self.post(number, Letter::Up(Event::Left { worker, cleanly }));
            self.workers[number].connection = None;
            if crashes {
                self.workers[number].shards.clear();
                self.workers[number].id = WorkerId(self.random.u64(..));
            }
        } else if self.workers[number].connection.is_none() && !self.happens(0.1) {
            let (connection, joiner) = (self.random.u64(..), &mut self.workers[number]);
            joiner.connection = Some(connection);
            self.sessions.insert(joiner.id, (number, connection));
            let held = joiner.shards.iter().map(|shard| shard.ticket.clone()).collect();
            let event = Event::Joined { worker: joiner.id, profile: joiner.profile.clone(), held };
            self.tell(event);
        }
        for event in self.workers[number].step(self.now, &self.scenario, &mut self.random) {
            self.post(number, Letter::Up(event));
        }
    }

    fn post(&mut self, worker: usize, letter: Letter) {
        let Some(connection) = self.workers[worker].connection else { return };
        let copies = if self.happens(1.0) { 0 } else { 1 + usize::from(self.happens(1.0)) };
        for _ in 0..copies {
            let delay = if self.happens(1.0) { STEP * self.random.u32(1..80) } else { Time::ZERO };
            let envelope =
                Envelope { due: self.now + delay, worker, connection, letter: letter.clone() };
            self.mail.push(envelope);
        }
    }

    fn open(&mut self, Envelope { worker: number, connection, letter, .. }: Envelope) {
        let worker = &mut self.workers[number];
        let session = self.sessions.iter().find(|(_, it)| **it == (number, connection));
        match (letter, session.map(|(&id, _)| id)) {
            // A result needs no session: it may come at any time, to any coordinator.
            (Letter::Up(Event::Delivered { ticket, digest, took, .. }), _) => {
                let delivery = DeliveryId(self.deliveries.len() as u64);
                self.deliveries.push((number, ticket.clone()));
                let range = (stage_of(ticket.stage), ticket.units.start, ticket.units.end);
                self.computations.entry(range).or_default().insert(ticket.lease);
                self.tell(Event::Delivered { delivery, ticket, digest, took });
            }
            (Letter::Up(event), Some(id)) => {
                if matches!(event, Event::Left { .. }) {
                    self.sessions.remove(&id);
                }
                self.tell(event);
            }
            (Letter::Receipt(lease), _) => {
                worker.shards.retain(|shard| shard.ticket.lease != lease)
            }
            _ if worker.connection != Some(connection) => {}
            (Letter::Down(Action::Grant { ticket, .. }), _)
                if worker.shards.iter().all(|shard| shard.ticket.lease != ticket.lease) =>
            {
                let restarts = self.restarts;
                worker.shards.push(Shard { ticket, restarts, steps: 0, result: None });
            }
            (Letter::Down(Action::Cancel { lease, .. }), _) => {
                worker.shards.retain(|shard| shard.ticket.lease != lease || shard.result.is_some());
            }
            _ => {}
        }
    }

    fn tell(&mut self, event: Event) {
        self.scheduler.handle(self.now - self.started, event);
        self.after_event();
        self.maybe_restart();
    }

    fn maybe_restart(&mut self) {
        if self.happens(6.0) {
            self.note("restart");
            self.restarts += 1;
            self.start_coordinator();
        }
    }

    fn after_event(&mut self) {
        self.carry_out_actions();
        self.scheduler.grant();
        self.carry_out_actions();
        self.scheduler.check_invariants().unwrap();
        for number in 0..STAGES {
            if let Some((attempt, done)) = self.scheduler.done(fingerprint(number))
                && self.store.stages[number].attempt == Some(attempt)
            {
                assert_eq!(
                    done,
                    self.store.promised(number),
                    "scheduler and store differ on what is done"
                );
            }
        }
    }

    fn carry_out_actions(&mut self) {
        while let Some(action) = self.scheduler.poll_action() {
            match action {
                Action::Store(instruction) => {
                    self.check_instruction(&instruction);
                    self.store.queue.push_back(instruction);
                }
                Action::Grant { worker, .. }
                | Action::Cancel { worker, .. }
                | Action::Suspend { worker, .. }
                | Action::Resume { worker, .. } => {
                    if let Action::Grant { ticket, .. } = &action {
                        self.check_grant(worker, ticket);
                    }
                    let session = self.sessions.get(&worker).copied();
                    if let Some((number, _)) =
                        session.filter(|&(it, end)| self.workers[it].connection == Some(end))
                    {
                        self.post(number, Letter::Down(action));
                    }
                }
                Action::HangUp(worker) | Action::Dismiss { worker, .. } => {
                    let is_dismissal = matches!(action, Action::Dismiss { .. });
                    self.note(if is_dismissal { "dismissal" } else { "expiry" });
                    if let Some((number, connection)) = self.sessions.remove(&worker) {
                        let worker = &mut self.workers[number];
                        worker.connection.take_if(|own| *own == connection);
                        // One that misses its dismissal comes back, and is dismissed again.
                        worker.is_dismissed |= is_dismissal && self.random.bool();
                    }
                }
            }
        }
    }

    fn character(&self, author: &Author) -> Character {
        self.workers.iter().find(|worker| worker.profile.author == *author).unwrap().character
    }

    fn check_grant(&mut self, worker: WorkerId, ticket: &Ticket) {
        let (attempt, _) = self.scheduler.done(ticket.stage).unwrap();
        let stage = &self.store.stages[stage_of(ticket.stage)];
        let is_stored = stage.attempt == Some(attempt) && stage.done().overlaps(&ticket.units);
        assert!(!is_stored, "an acknowledged result is computed again: {ticket:?}");
        assert!(!self.store.convicts.contains(&ticket.author), "a convict is given work");
        assert!(self.sessions.contains_key(&worker), "a worker that has left is given work");
        let statuses = self.scheduler.worker_statuses();
        let mut own = statuses.iter().filter(|status| status.profile.author == ticket.author);
        // Eight more may take turns with shards that run long.
        assert!(own.any(|it| it.running <= it.profile.threads as usize + 8), "too many leases");
        if statuses.iter().any(|status| status.state == WorkerState::Quarantined) {
            self.note("quarantine for failures");
        }
        let mut running =
            self.workers.iter().filter(|it| it.id != worker).flat_map(|it| &it.shards);
        if running.any(|it| {
            it.result.is_none()
                && (it.ticket.stage, &it.ticket.units) == (ticket.stage, &ticket.units)
        }) {
            self.note("duplicate grant");
        }
    }

    fn check_instruction(&mut self, instruction: &Instruction) {
        match instruction {
            Instruction::Convict { author, .. } => {
                self.note("conviction");
                let character = self.character(author);
                assert!(
                    matches!(character, Character::Liar | Character::Erratic),
                    "{author} is honest"
                );
            }
            Instruction::Keep { delivery, record, .. } => {
                let (worker, ticket) = self.deliveries[delivery.0 as usize].clone();
                let stage = stage_of(ticket.stage);
                assert_eq!(record.units, ticket.units, "a result is taken in part");
                let computations =
                    self.computations[&(stage, record.units.start, record.units.end)].len();
                match &record.checker {
                    None => {
                        assert!(self.scenario.checked.contains(&false), "not checked: {record:?}")
                    }
                    Some(_) if computations < 2 => panic!("a repeated message passed for a check"),
                    Some(checker) if *checker == record.author => self.note("self-check"),
                    Some(_) => assert!(is_right(stage, record), "a lie is confirmed: {record:?}"),
                }
                let mut held = self.workers[worker].shards.iter();
                if held.any(|it| it.ticket == ticket && it.restarts < self.restarts) {
                    self.note("result from before a restart kept");
                }
            }
            Instruction::Decline(_) => self.note("result declined"),
            _ => {}
        }
    }

    /// Whether, in calm, all is done but the one unit that no worker can do, and that is reported.
    fn is_rightly_stopped(&mut self) -> bool {
        // By then the last late message has come, and the last stalled worker is back.
        if self.now < self.scenario.storm + STEP * 150 {
            return false;
        }
        let statuses: Vec<_> =
            (0..SWEEPS.len()).map(|it| self.scheduler.status(sweep_id(it))).collect();
        let stages = statuses.iter().filter(|it| it.stopped).flat_map(|it| &it.stages);
        let troubles: Vec<_> = stages.flat_map(|stage| stage.troubles.clone()).collect();
        let done = self.store.promised(1).iter().map(|units| units.end - units.start).sum::<u64>();
        let undone = self.scenario.definitions[1].units - done;
        let what = match (self.scenario.snag, &troubles[..]) {
            (_, []) => return false,
            (Some(Snag::Fails(unit)), [Trouble::Failing { units, error }]) if error == "snag" => {
                assert_eq!((units, undone), (&(unit..unit + 1), 1), "the failure is not narrowed");
                "stopped on a failing unit"
            }
            // A crash may have halved the piece after it proved too large.
            (Some(Snag::Needs { memory, .. }), troubles)
                if memory > self.workers.len() as u64
                    && troubles.iter().all(|it| matches!(it, Trouble::OutOfMemory { .. })) =>
            {
                assert!(undone <= self.scenario.definitions[1].grain, "the rest did not go on");
                "stopped out of memory"
            }
            _ => {
                // The storm may have killed a unit's workers until it was given up. A user resumes.
                let is_storms = |it: &Trouble| matches!(it, Trouble::Failing { .. });
                assert!(troubles.iter().any(is_storms), "stopped for no good reason: {troubles:?}");
                self.note("resumed by hand");
                (0..SWEEPS.len()).for_each(|sweep| self.tell(Event::Retry(sweep_id(sweep))));
                return false;
            }
        };
        if self.store.stages[2].is_finished {
            self.note(what);
        }
        self.store.stages[2].is_finished
    }
}

fn is_right(stage: usize, record: &Record) -> bool {
    record.digest == digest(stage, &record.units, 0)
}
