//! The task that feeds the scheduler, and routes its actions to workers and to the keeper.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, mpsc as blocking};
use std::time::{Duration, Instant};

use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::MissedTickBehavior;
use tracing::debug;

use crate::ids::{DeliveryId, Digest, SweepId, WorkerId};
use crate::keeper::{Command, Snapshot, Update, Upload};
use crate::scheduler::{
    Action, Event, Instruction, Profile, Scheduler, SweepStatus, Ticket, WorkerStatus,
};

const TICK: Duration = Duration::from_millis(100);
const MESSAGES_PER_ROUND: usize = 256;

/// One of a worker's connections. What an earlier one says after a later has joined is ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Session {
    pub worker: WorkerId,
    pub connection: u64,
}

/// The store and the scheduler, at one instant.
pub struct LiveState {
    pub snapshot: Arc<Snapshot>,
    pub statuses: BTreeMap<SweepId, SweepStatus>,
    pub workers: Vec<WorkerStatus>,
}

pub enum Message {
    /// The worker's actions go to the sender, and the connection ends when that is dropped.
    Join(Session, Profile, Vec<Ticket>, mpsc::UnboundedSender<Action>),
    Heard(Session, Event),
    Event(Event),
    Deliver {
        ticket: Ticket,
        digest: Digest,
        took: Duration,
        upload: Upload,
    },
    Update(Update),
    LiveState(oneshot::Sender<LiveState>),
}

pub struct Dispatcher {
    scheduler: Scheduler,
    started: Instant,
    keeper: blocking::Sender<Command>,
    snapshot: watch::Sender<Arc<Snapshot>>,
    connections: HashMap<WorkerId, (Session, mpsc::UnboundedSender<Action>)>,
    uploads: HashMap<DeliveryId, Upload>,
    deliveries: u64,
}

impl Dispatcher {
    pub fn new(
        scheduler: Scheduler,
        keeper: blocking::Sender<Command>,
        snapshot: watch::Sender<Arc<Snapshot>>,
    ) -> Self {
        Self {
            scheduler,
            started: Instant::now(),
            keeper,
            snapshot,
            connections: HashMap::new(),
            uploads: HashMap::new(),
            deliveries: 0,
        }
    }

    pub async fn run(mut self, mut inbox: mpsc::UnboundedReceiver<Message>, heartbeat: Duration) {
        let mut ticks = tokio::time::interval(TICK.min(heartbeat));
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut messages = Vec::new();
        loop {
            tokio::select! {
                _ = ticks.tick() => self.tick(),
                count = inbox.recv_many(&mut messages, MESSAGES_PER_ROUND) => {
                    if count == 0 {
                        return;
                    }
                    messages.drain(..).for_each(|message| self.receive(message));
                }
            }
            self.scheduler.grant();
            self.route_actions();
        }
    }

    pub fn receive(&mut self, message: Message) {
        match message {
            Message::Join(session, profile, held, actions) => {
                self.connections.insert(session.worker, (session, actions));
                self.handle(Event::Joined { worker: session.worker, profile, held });
            }
            Message::Heard(session, event) => {
                if self.connections.get(&session.worker).is_some_and(|(it, _)| *it == session) {
                    if matches!(event, Event::Left { .. }) {
                        self.connections.remove(&session.worker);
                    }
                    self.handle(event);
                }
            }
            Message::Event(event) => self.handle(event),
            Message::Deliver { ticket, digest, took, upload } => {
                self.deliveries += 1;
                let delivery = DeliveryId(self.deliveries);
                self.uploads.insert(delivery, upload);
                self.handle(Event::Delivered { delivery, ticket, digest, took });
            }
            Message::Update(Update { events, snapshot }) => {
                // First, so that a worker can fetch the inputs of whatever it is granted.
                self.snapshot.send_replace(snapshot);
                events.into_iter().for_each(|event| self.handle(event));
            }
            Message::LiveState(reply) => {
                let snapshot = Arc::clone(&self.snapshot.borrow());
                let sweeps = snapshot.sweeps.iter().map(|view| view.id);
                let statuses = sweeps.map(|id| (id, self.scheduler.status(id))).collect();
                let workers = self.scheduler.worker_statuses();
                let _ = reply.send(LiveState { snapshot, statuses, workers });
            }
        }
    }

    /// The keeper hears of a stop before any client does, so it is stored even if `run` then ends.
    fn tick(&mut self) {
        self.handle(Event::Tick);
        for (demand, status) in self.scheduler.stopped() {
            let _ = self.keeper.send(Command::Stopped(demand, status));
        }
    }

    fn handle(&mut self, event: Event) {
        self.scheduler.handle(self.started.elapsed(), event);
        self.route_actions();
    }

    fn route_actions(&mut self) {
        while let Some(action) = self.scheduler.poll_action() {
            if let Action::Grant {
                ticket: Ticket { units, cold, author, .. }, definition, ..
            } = &action
            {
                let (start, end) = (units.start, units.end);
                debug!(stage = %definition.key, start, end, check = cold, worker = %author, "granted");
            }
            match action {
                Action::Grant { worker, .. }
                | Action::Cancel { worker, .. }
                | Action::Suspend { worker, .. }
                | Action::Resume { worker, .. } => {
                    if let Some((_, actions)) = self.connections.get(&worker) {
                        let _ = actions.send(action);
                    }
                }
                Action::Dismiss { worker, .. } | Action::HangUp(worker) => {
                    if let Some((_, actions)) = self.connections.remove(&worker) {
                        let _ = actions.send(action);
                    }
                }
                Action::Store(instruction) => self.instruct(instruction),
            }
        }
    }

    /// If the keeper has stopped, the upload is dropped, and so never acknowledged.
    fn instruct(&mut self, instruction: Instruction) {
        let upload = match &instruction {
            Instruction::Keep { delivery, .. }
            | Instruction::Note { delivery, .. }
            | Instruction::Decline(delivery) => self.uploads.remove(delivery),
            Instruction::Convict { .. } | Instruction::Finish(_) | Instruction::Charge(..) => None,
        };
        let _ = self.keeper.send(match upload {
            Some(upload) => Command::Deliver(instruction, upload),
            None => Command::Instruct(instruction),
        });
    }
}
