//! The workers' service: joining, and fetching inputs.

use std::sync::Arc;

use gamesweep_proto::access::Role;
use gamesweep_proto::internal::order::Order;
use gamesweep_proto::internal::release::Cause;
use gamesweep_proto::internal::report::Report;
use gamesweep_proto::internal::{self as wire, work_server};
use gamesweep_proto::{PROTOCOL, THREAD_LIMIT, VERSION, check_name};
use tokio::sync::{mpsc, oneshot};
use tokio_stream::StreamExt;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::{Request, Response, Status, Streaming};
use tracing::warn;

use super::authority::permit;
use super::backend::{Backend, Replies, Service, stream_blocking};
use super::{delivery, hints, tickets};
use crate::dispatcher::{Message, Session};
use crate::ids::{Author, LeaseId, StageId, WorkerId};
use crate::scheduler::{Action, Event, Profile, Release};

const MACHINE_LIMIT: usize = 64;
const ERROR_LIMIT: usize = 500;

#[tonic::async_trait]
impl work_server::Work for Service {
    type JoinStream = Replies<wire::Order>;
    type FetchStream = Replies<wire::Piece>;

    async fn join(
        &self,
        request: Request<Streaming<wire::Report>>,
    ) -> Result<Response<Self::JoinStream>, Status> {
        let mut reports = permit(request, Role::Worker)?;
        let first = reports.message().await;
        let first = first
            .inspect_err(|status| warn!("cannot read a worker's hello: {}", status.message()))?;
        let Some(Report::Hello(hello)) = first.and_then(|first| first.report) else {
            return Err(Status::failed_precondition("a worker begins with a hello"));
        };
        let only = |order| tokio_stream::once(Ok(wire::Order { order: Some(order) }));
        let backend = Arc::clone(&self.0);
        if let Err(reason) = vet(&backend, &hello) {
            warn!(worker = printable(&hello.name), "refused a worker: {reason}");
            return Ok(Response::new(Box::pin(only(Order::Dismiss(wire::Dismiss { reason })))));
        }
        let session = Session { worker: WorkerId(hello.process), connection: fastrand::u64(..) };
        let author = Author::new(&hello.name, &hello.machine);
        let profile = Profile { author, threads: hello.threads, memory: hello.memory };
        let held = hello.held.iter().filter_map(|held| tickets::unseal(&backend.ticket_key, held));
        let (sender, actions) = mpsc::unbounded_channel();
        backend.tell(Message::Join(session, profile, held.collect(), sender))?;
        let (connected, ended) = oneshot::channel::<()>();
        let (acknowledge, receipts) = mpsc::unbounded_channel();
        tokio::spawn(listen(Arc::clone(&backend), session, reports, acknowledge, ended));

        let heartbeat_milliseconds = backend.heartbeat.as_millis() as u32;
        let orders = UnboundedReceiverStream::new(actions).filter_map(move |action| {
            let _as_long_as_the_stream = &connected;
            order(&backend, action).map(Some)
        });
        // The stream ends with the scheduler's orders, whatever receipts are due.
        let receipts = UnboundedReceiverStream::new(receipts).map(|it| Some(Order::Receipt(it)));
        let orders = orders.chain(tokio_stream::once(None)).merge(receipts);
        let orders = orders.map_while(|order| Some(Ok(wire::Order { order: Some(order?) })));
        let welcome = only(Order::Welcome(wire::Welcome { heartbeat_milliseconds }));
        Ok(Response::new(Box::pin(welcome.chain(orders))))
    }

    async fn deliver(
        &self,
        request: Request<Streaming<wire::Delivery>>,
    ) -> Result<Response<wire::Receipt>, Status> {
        let taken = delivery::receive(&self.0, permit(request, Role::Worker)?).await?;
        Ok(Response::new(wire::Receipt { taken }))
    }

    async fn fetch(
        &self,
        request: Request<wire::Input>,
    ) -> Result<Response<Self::FetchStream>, Status> {
        let input = permit(request, Role::Worker)?;
        let backend = Arc::clone(&self.0);
        let file = StageId::from_slice(&input.stage)
            .and_then(|stage| backend.snapshot.borrow().finished.get(stage).cloned())
            .filter(|file| file.summary.output.digest.0[..] == input.digest)
            .ok_or_else(|| Status::not_found("the store holds no such output"))?;
        let turn = Arc::clone(&backend.fetches).acquire_owned().await;
        Ok(stream_blocking(move |send| {
            let _turn = turn;
            let outcome = file.read_output(|data| send(wire::Piece { data }));
            outcome.map(drop).map_err(|error| backend.unreadable(file.id, error))
        }))
    }

    async fn exchange_hints(
        &self,
        request: Request<wire::HintRequest>,
    ) -> Result<Response<wire::HintReply>, Status> {
        hints::exchange(&self.0, permit(request, Role::Worker)?).await.map(Response::new)
    }
}

/// Why a worker may not join.
fn vet(backend: &Backend, hello: &wire::Hello) -> Result<(), String> {
    let releases = format!("the worker is gamesweep {}, the coordinator {VERSION}", hello.version);
    let releases = printable(&releases);
    if hello.protocol != PROTOCOL {
        return Err(format!("it speaks protocol {}, not {PROTOCOL} ({releases})", hello.protocol));
    }
    let mut missing = backend.catalog.solver_versions();
    missing.retain(|solver| !hello.solvers.contains(solver));
    if !missing.is_empty() {
        return Err(format!("it lacks the solvers {} ({releases})", missing.join(", ")));
    }
    if !hello.self_test_failure.is_empty() {
        return Err(format!("it failed its self-test: {}", printable(&hello.self_test_failure)));
    }
    check_name(&hello.name).map_err(|cause| format!("its name will not do: {cause}"))?;
    if check_name(&hello.machine).is_err() || hello.machine.len() > MACHINE_LIMIT {
        return Err(format!("its machine's id is not text of 1 to {MACHINE_LIMIT} bytes"));
    }
    if !(1..=THREAD_LIMIT).contains(&hello.threads) || hello.memory == 0 {
        return Err(format!("it needs some memory, and from 1 to {THREAD_LIMIT} threads"));
    }
    Ok(())
}

/// A peer's text, made fit for one line of a log or a terminal.
fn printable(text: &str) -> String {
    text.chars().take(ERROR_LIMIT).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

async fn listen(
    backend: Arc<Backend>,
    session: Session,
    mut reports: Streaming<wire::Report>,
    acknowledge: mpsc::UnboundedSender<wire::SmallReceipt>,
    mut ended: oneshot::Receiver<()>,
) {
    let worker = session.worker;
    loop {
        let report = tokio::select! {
            biased;
            report = reports.message() => report.ok().flatten(),
            _ = &mut ended => None,
        };
        let event = match report.map(|report| report.report) {
            None => Event::Left { worker, cleanly: false },
            Some(Some(Report::Goodbye(_))) => Event::Left { worker, cleanly: true },
            Some(Some(Report::Heartbeat(heartbeat))) => {
                backend.peaks.lock().insert(worker, heartbeat.peak_memory);
                let progress = heartbeat.leases.iter().map(|it| (LeaseId(it.lease), it.steps));
                Event::Heartbeat { worker, progress: progress.collect() }
            }
            Some(Some(Report::Started(lease))) => Event::Started { worker, lease: LeaseId(lease) },
            Some(Some(Report::Release(release))) => {
                let cause = match release.cause {
                    None => Release::HandedBack,
                    Some(Cause::Error(error)) => Release::Failed(printable(&error)),
                    Some(Cause::NeededMemory(needed)) => Release::OutOfMemory { needed },
                };
                Event::Released { worker, lease: LeaseId(release.lease), cause }
            }
            Some(Some(Report::Delivery(small))) => {
                let (backend, acknowledge) = (Arc::clone(&backend), acknowledge.clone());
                tokio::spawn(async move {
                    let _ = acknowledge.send(delivery::receive_small(&backend, small).await);
                });
                continue;
            }
            Some(Some(Report::Hello(_)) | None) => continue,
        };
        let has_left = matches!(event, Event::Left { .. });
        if backend.tell(Message::Heard(session, event)).is_err() || has_left {
            backend.peaks.lock().remove(&worker);
            return;
        }
    }
}

fn order(backend: &Backend, action: Action) -> Option<Order> {
    match action {
        Action::Grant { ticket, definition, .. } => Some(Order::Grant(wire::Grant {
            ticket: Some(tickets::seal(&backend.ticket_key, &ticket, &definition.key)),
            advice: definition.advice.clone(),
            hint_era: definition.topic.map(|topic| topic.era),
            inputs: (definition.inputs.iter())
                .map(|input| wire::Input {
                    stage: input.stage.0.to_vec(),
                    digest: input.digest.0.to_vec(),
                    length: input.length,
                })
                .collect(),
        })),
        Action::Cancel { lease, .. } => Some(Order::Cancel(lease.0)),
        Action::Suspend { lease, .. } => Some(Order::Suspend(lease.0)),
        Action::Resume { lease, .. } => Some(Order::Resume(lease.0)),
        Action::Dismiss { reason, .. } => Some(Order::Dismiss(wire::Dismiss { reason })),
        Action::HangUp(_) | Action::Store(_) => None,
    }
}
