//! The clients' service: each call's permission and arguments.

use std::sync::Arc;
use std::time::Duration;

use gamesweep_proto::access::Role;
use gamesweep_proto::check_name;
use gamesweep_proto::v1::{self as wire, sweeps_server};
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Request, Response, Status, Streaming};

use super::authority::permit;
use super::backend::{Replies, Service};
use super::{results, status, transfer, verify};
use crate::ids::SweepId;
use crate::keeper::{Command, Steering, Submission, Submitted};

const WATCH_INTERVAL: Duration = Duration::from_millis(250);
/// Stages may finish by the hundred in a second, and a watcher need not hear of each.
const WATCH_REST: Duration = Duration::from_millis(10);

type Answer<T> = Result<Response<T>, Status>;

fn fraction(name: &str, value: f64) -> Result<f64, Status> {
    let refusal =
        || Status::invalid_argument(format!("{name} is {value}, not a fraction from 0 to 1"));
    (0.0..=1.0).contains(&value).then_some(value).ok_or_else(refusal)
}

#[tonic::async_trait]
impl sweeps_server::Sweeps for Service {
    type WatchStream = Replies<wire::StatusReply>;
    type ResultsStream = Replies<wire::ResultsReply>;
    type ExportStream = Replies<wire::Chunk>;

    async fn submit(&self, request: Request<wire::SubmitRequest>) -> Answer<wire::SubmitReply> {
        let wire::SubmitRequest { census, parameters, tables, label, check } =
            permit(request, Role::Owner)?;
        let parameters = serde_json::from_str(&parameters).map_err(|error| {
            Status::invalid_argument(format!("the parameters are not JSON: {error}"))
        })?;
        if let Some(Err(cause)) = label.as_deref().map(check_name) {
            return Err(Status::invalid_argument(format!("the label will not do: {cause}")));
        }
        let check = check.map(|check| fraction("check", check)).transpose()?;
        let submission = Submission { census, parameters, tables, label, check };
        let Submitted { id, was_known: known, former_label } =
            self.0.ask(|reply| Command::Submit(submission, reply)).await??;
        let live = self.0.live_state().await?;
        let view = live.snapshot.sweeps.iter().find(|view| view.id == id);
        let view = view.ok_or_else(|| Status::aborted("the sweep was removed at once"))?;
        let sweep = Some(status::sweep(&self.0, &live, view));
        Ok(Response::new(wire::SubmitReply { sweep, known, former_label }))
    }

    async fn status(&self, request: Request<wire::StatusRequest>) -> Answer<wire::StatusReply> {
        let name = permit(request, Role::Reader)?.sweep;
        status::report(&self.0, &name).await.map(Response::new)
    }

    async fn watch(&self, request: Request<wire::StatusRequest>) -> Answer<Self::WatchStream> {
        let name = permit(request, Role::Reader)?.sweep;
        let (backend, (sender, replies)) = (Arc::clone(&self.0), mpsc::channel(1));
        tokio::spawn(async move {
            let mut changes = backend.snapshot.clone();
            loop {
                changes.mark_unchanged();
                let report = status::report(&backend, &name).await;
                let is_last = report.is_err();
                if sender.send(report).await.is_err() || is_last {
                    return;
                }
                tokio::time::sleep(WATCH_REST).await;
                let _ = tokio::time::timeout(WATCH_INTERVAL, changes.changed()).await;
            }
        });
        Ok(Response::new(Box::pin(ReceiverStream::new(replies))))
    }

    async fn results(&self, request: Request<wire::ResultsRequest>) -> Answer<Self::ResultsStream> {
        results::stream(Arc::clone(&self.0), permit(request, Role::Reader)?).await
    }

    async fn steer(&self, request: Request<wire::SteerRequest>) -> Answer<wire::SteerReply> {
        let request = permit(request, Role::Owner)?;
        let steering = match request.steering() {
            wire::Steering::Pause => Steering::Pause,
            wire::Steering::Resume => Steering::Resume,
            wire::Steering::Cancel => Steering::Cancel,
            wire::Steering::Remove => Steering::Remove,
            wire::Steering::Unspecified => return Err(Status::invalid_argument("no steering")),
        };
        let (ids, freed_bytes) =
            self.0.ask(|reply| Command::Steer(request.sweep, steering, reply)).await??;
        let sweeps = ids.iter().map(SweepId::to_string).collect();
        Ok(Response::new(wire::SteerReply { sweeps, freed_bytes }))
    }

    async fn verify(&self, request: Request<wire::VerifyRequest>) -> Answer<wire::VerifyReply> {
        let request = permit(request, Role::Owner)?;
        let recompute = fraction("recompute", request.recompute)?;
        verify::verify(&self.0, &request.sweep, recompute).await.map(Response::new)
    }

    async fn export(&self, request: Request<wire::ExportRequest>) -> Answer<Self::ExportStream> {
        transfer::export(Arc::clone(&self.0), &permit(request, Role::Owner)?.sweep).await
    }

    async fn import(&self, request: Request<Streaming<wire::Chunk>>) -> Answer<wire::ImportReply> {
        transfer::import(&self.0, permit(request, Role::Owner)?).await.map(Response::new)
    }
}
