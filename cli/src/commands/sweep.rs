//! `run`, `submit` and `resume`: the commands that set sweeps going.

use std::io::Write;
use std::time::Duration;

use gamesweep_coordinator::store::IfMissing;
use gamesweep_coordinator::{Purpose, Settings};
use gamesweep_proto::v1::{
    StatusRequest, SteerRequest, Steering, SubmitReply, SubmitRequest, Sweep, SweepState,
};
use gamesweep_shared::census::catalog;

use super::attend::{Attendance, attend};
use super::serve;
use crate::arguments::{Question, Resume, Run, Submit};
use crate::failure::Failure;
use crate::local_workers::LocalWorkerArguments;
use crate::logging::Logging;
use crate::output::OutputArguments;
use crate::say;
use crate::session::{self, Line, Session};

pub async fn run(arguments: Run, logging: Logging) -> Result<(), Failure> {
    let Run { question, store, output, workers, network } = arguments;
    let request = request(question, &output)?;
    let mut settings = session::settings(&store.store, Purpose::Run, IfMissing::Create);
    network.apply(&mut settings);
    let others_may_join = settings.listen.is_some();
    if !others_may_join {
        workers.require_some()?;
    }
    let session = Session::of(serve::start(expecting(workers, settings)).await?).await?;
    session
        .with(async |line| {
            let sweep = hand_over(line, request).await?;
            attend(line, vec![sweep], &Attendance { output, workers, others_may_join, logging })
                .await
        })
        .await
}

pub async fn submit(arguments: Submit, logging: Logging) -> Result<(), Failure> {
    let Submit { question, target, wait, output } = arguments;
    let request = request(question, &output)?;
    let workers = LocalWorkerArguments::default();
    let purpose = if wait { Purpose::Run } else { Purpose::Brief };
    let settings = session::settings(&target.store.store, purpose, IfMissing::Create);
    let session = Session::reach(&target, expecting(workers, settings)).await?;
    session
        .with(async |line| {
            let sweep = hand_over(line, request).await?;
            if wait {
                let attendance = Attendance { output, workers, others_may_join: false, logging };
                return attend(line, vec![sweep], &attendance).await;
            }
            if line.own.is_some() && sweep.state() != SweepState::Finished {
                say!("No coordinator holds the store: `gamesweep serve` or `resume` will do the work.");
            }
            writeln!(std::io::stdout(), "{}", sweep.id).map_err(Failure::printing)
        })
        .await
}

pub async fn resume(arguments: Resume, logging: Logging) -> Result<(), Failure> {
    let Resume { sweep, target, wait, output, workers } = arguments;
    output.check()?;
    workers.require_some()?;
    let settings = session::settings(&target.store.store, Purpose::Run, IfMissing::Refuse);
    let session = Session::reach(&target, expecting(workers, settings)).await?;
    session
        .with(async |line| {
            let (sweep, steering) = (sweep.unwrap_or_default(), Steering::Resume.into());
            let ids =
                line.client.steer(SteerRequest { sweep, steering }).await?.into_inner().sweeps;
            let mut sweeps =
                line.client.status(StatusRequest::default()).await?.into_inner().sweeps;
            sweeps.retain(|sweep| ids.contains(&sweep.id));
            if sweeps.is_empty() {
                say!("No sweep is unfinished.");
            }
            for sweep in &mut sweeps {
                // Submitted again, since a table that is computed on request may be new to it.
                let (census, parameters) = (sweep.census.clone(), sweep.parameters.clone());
                let tables = output.tables();
                let request = SubmitRequest { census, parameters, tables, ..Default::default() };
                *sweep = hand_over(line, request).await?;
            }
            if !wait && line.own.is_none() {
                return Ok(());
            }
            attend(line, sweeps, &Attendance { output, workers, others_may_join: false, logging })
                .await
        })
        .await
}

/// A coordinator with one worker of its own, and no way in for others, has nobody to wait for.
fn expecting(workers: LocalWorkerArguments, mut settings: Settings) -> Settings {
    if workers.count() == 1 && settings.listen.is_none() {
        settings.policy.patience = Duration::ZERO;
    }
    settings
}

/// Checked here as well as by the coordinator, so that bad input makes no store.
fn request(question: Question, output: &OutputArguments) -> Result<SubmitRequest, Failure> {
    output.check()?;
    let (census, parameters) = question.census.parameters()?;
    let (sweep, tables) = (catalog().sweep(census, &parameters)?, output.tables());
    tables.iter().try_for_each(|table| sweep.table(table).map(drop))?;
    let (parameters, Question { label, check, .. }) = (sweep.parameters().to_string(), question);
    Ok(SubmitRequest { census: census.into(), parameters, tables, label, check })
}

async fn hand_over(line: &mut Line, request: SubmitRequest) -> Result<Sweep, Failure> {
    let SubmitReply { sweep, known } = line.client.submit(request).await?.into_inner();
    let sweep = sweep.unwrap_or_default();
    announce(&sweep, known);
    Ok(sweep)
}

fn announce(sweep: &Sweep, known: bool) {
    let Sweep { id, finished_stages, .. } = sweep;
    let shards: u64 = sweep.contributors.iter().map(|contributor| contributor.shards).sum();
    let held = format!("{finished_stages} stages and {shards} shards are in the store");
    match (known, shards) {
        _ if sweep.state() == SweepState::Finished => {
            say!("Sweep {id} resumed and finished: {held}.")
        }
        (true, _) => say!("Sweep {id} resumed: {held}."),
        (false, 0) => say!("Sweep {id} started."),
        (false, _) => say!("Sweep {id} started, and extends earlier work: {held}."),
    }
}
