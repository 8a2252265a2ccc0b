//! `verify` and `rebuild`.

use std::path::Path;

use gamesweep_coordinator::Purpose;
use gamesweep_coordinator::store::{self, IfMissing};
use gamesweep_proto::v1::{StatusReply, StatusRequest, SweepState, VerifyReply, VerifyRequest};

use crate::arguments::Verify;
use crate::client::session::{self, Session};
use crate::failure::Failure;
use crate::presentation::checked;
use crate::presentation::output::SmallTable;
use crate::process::local_workers::LocalWorkers;
use crate::process::logging::Logging;
use crate::text::say;

pub async fn verify(arguments: Verify, logging: Logging) -> Result<(), Failure> {
    let Verify { sweep, target, recompute, output, mut workers } = arguments;
    output.check()?;
    // If one finds a stored result wrong, the other makes the majority.
    workers.workers.get_or_insert(2);
    workers.check(false)?;
    let recomputes = recompute > 0.0;
    let purpose = if recomputes { Purpose::Recompute } else { Purpose::Read };
    let settings = session::settings(&target.store.store, purpose, IfMissing::Refuse);
    let request = VerifyRequest { sweep: sweep.unwrap_or_default(), recompute };
    let session = Session::reach(&target, settings).await?;
    let reply = session.with(async |line| {
        let question = StatusRequest { sweep: request.sweep.clone() };
        let status = line.client.status(question.clone()).await?;
        let StatusReply { sweeps, workers: present, .. } = status.into_inner();
        for sweep in sweeps.iter().filter(|sweep| sweep.state() != SweepState::Finished) {
            say!("Sweep {} is not finished: only what it has stored is verified.", sweep.id);
        }
        if recomputes && line.own.is_none() && present.iter().all(|it| it.state == "quarantined") {
            say!("The coordinator has no worker; waiting for one to join.");
        }
        let mut local =
            LocalWorkers::start(line.own.as_ref().filter(|_| recomputes), &workers, logging);
        let reply = tokio::select! {
            reply = line.client.verify(request) => reply.map_err(Failure::from),
            failure = local.all_gone() => Err(failure),
        };
        local.stop().await;
        let reply = reply?.into_inner();
        for sweep in line.client.status(question).await?.into_inner().sweeps {
            say!("Sweep {}. {}", sweep.id, checked::share(&sweep));
        }
        Ok(reply)
    });
    let VerifyReply { stages, shards, recomputed_shards, problems } = reply.await?;
    let row = [stages, shards, recomputed_shards, problems.len() as u64].map(Into::into).to_vec();
    let columns = ["stages", "shards", "recomputed_shards", "problems"];
    output.print_small(vec![SmallTable::new("verified", &columns, vec![row])], true)?;
    if problems.is_empty() {
        return Ok(());
    }
    let advice = "`gamesweep resume SWEEP` computes again whatever was dropped";
    Err(Failure::failed(format!("{}\n{advice}", problems.join("\n"))))
}

pub fn rebuild(path: &Path) -> Result<(), Failure> {
    store::rebuild(path)?.iter().for_each(|done| say!("{done}"));
    Ok(())
}
