//! `run`, `submit` and `resume`: the commands that set sweeps going.

use std::io::Write;
use std::time::Duration;

use gamesweep_census::catalog;
use gamesweep_coordinator::store::IfMissing;
use gamesweep_coordinator::{Purpose, Settings};
use gamesweep_proto::v1::{
    StatusRequest, SteerRequest, Steering, SubmitReply, SubmitRequest, Sweep, SweepState,
};

use super::attend::{Attendance, attend, has_ended};
use super::{forecast, serve};
use crate::arguments::{Question, Resume, Run, Submit};
use crate::client::flags::Target;
use crate::client::on_end::as_failed;
use crate::client::session::{self, Line, Session};
use crate::failure::Failure;
use crate::presentation::output::{Format, OutputArguments, SmallTable};
use crate::process::local_workers::LocalWorkerArguments;
use crate::process::logging::Logging;
use crate::text::say;

pub async fn run(arguments: Run, logging: Logging) -> Result<(), Failure> {
    let Run { question, store, output, plot, workers, network, dashboard, on_end, dry_run } =
        arguments;
    plot.check()?;
    if dry_run {
        output.check()?;
        let (census, parameters) = question.census.parameters()?;
        let sweep = catalog().sweep(census, &parameters)?;
        let forecast = move || forecast::dry_run(&*sweep, &workers, &output);
        let outcome = tokio::task::spawn_blocking(forecast).await;
        return outcome.unwrap_or_else(|panic| Err(Failure::failed(panic.to_string())));
    }
    let request = request(question, &output)?;
    let mut settings = session::settings(&store.store, Purpose::Run, IfMissing::Create);
    network.apply(&mut settings);
    let others_may_join = settings.listen.is_some();
    workers.check(others_may_join)?;
    let (coordinator, _dashboard) = serve::start(expecting(&workers, settings), dashboard).await?;
    let session = Session::of(coordinator).await?;
    let attendance = Attendance { output, plot, workers, others_may_join, logging };
    let mut last_seen = None;
    let work = async |line: &mut Line| {
        let sweep = last_seen.insert(hand_over(line, request).await?).clone();
        let question = StatusRequest { sweep: sweep.id.clone() };
        let outcome = attend(line, vec![sweep], &attendance).await;
        if let Ok(status) = line.client.status(question).await {
            last_seen = status.into_inner().sweeps.pop();
        }
        outcome
    };
    let outcome = session.with(work).await;
    // Only now, so that the command finds the store free.
    if let Some(sweep) = last_seen {
        let sweep = match &outcome {
            Err(failure) if !has_ended(&sweep) => as_failed(sweep, &failure.message),
            _ => sweep,
        };
        on_end.run(&sweep, &store.store).await;
    }
    outcome
}

pub async fn submit(arguments: Submit, logging: Logging) -> Result<(), Failure> {
    let Submit { question, target, wait, output, plot } = arguments;
    plot.check()?;
    let wait = wait || plot.is_wanted();
    let request = request(question, &output)?;
    let workers = LocalWorkerArguments::default();
    let purpose = if wait { Purpose::Run } else { Purpose::Brief };
    let settings =
        expecting(&workers, session::settings(&target.store.store, purpose, IfMissing::Create));
    let attendance = Attendance { output, plot, workers, others_may_join: false, logging };
    let work = async |line: &mut Line| {
        let sweep = hand_over(line, request.clone()).await?;
        if wait {
            return attend(line, vec![sweep], &attendance).await;
        }
        if line.own.is_some() && sweep.state() != SweepState::Finished {
            say!("No coordinator holds the store: `gamesweep serve` or `resume` will do the work.");
        }
        if attendance.output.format == Format::Table {
            return writeln!(std::io::stdout(), "{}", sweep.id).map_err(Failure::printing);
        }
        let row = vec![sweep.id.as_str().into(), sweep.state().name().into()];
        let table = SmallTable::new("submitted", &["sweep", "state"], vec![row]);
        attendance.output.for_all_tables().print_small(vec![table], true)
    };
    Session::persist(&target, settings, work).await
}

pub async fn resume(arguments: Resume, logging: Logging) -> Result<(), Failure> {
    let Resume { sweep, target, wait, output, plot, workers } = arguments;
    plot.check()?;
    if plot.is_wanted() && sweep.is_none() {
        return Err(Failure::bad_input("--plot draws one sweep; name it, as in `resume 3fa9`"));
    }
    let wait = wait || plot.is_wanted();
    output.check()?;
    workers.check(false)?;
    let settings = expecting(
        &workers,
        session::settings(&target.store.store, Purpose::Run, IfMissing::Refuse),
    );
    let attendance = Attendance { output, plot, workers, others_may_join: false, logging };
    let work = async |line: &mut Line| {
        let sweeps = set_going(line, &target, sweep.as_deref(), &attendance.output).await?;
        if wait || line.own.is_some() { attend(line, sweeps, &attendance).await } else { Ok(()) }
    };
    Session::persist(&target, settings, work).await
}

async fn set_going(
    line: &mut Line,
    target: &Target,
    name: Option<&str>,
    output: &OutputArguments,
) -> Result<Vec<Sweep>, Failure> {
    let request =
        SteerRequest { sweep: name.unwrap_or_default().into(), steering: Steering::Resume.into() };
    let ids = line.client.steer(request).await?.into_inner().sweeps;
    if ids.is_empty() {
        say!("There is nothing to resume.");
    }
    let mut resumed = Vec::new();
    for sweep in line.client.status(StatusRequest::default()).await?.into_inner().sweeps {
        if ids.contains(&sweep.id) {
            // Submitted again, since a table that is computed on request may be new to it.
            let (Sweep { census, parameters, .. }, tables) = (sweep, output.tables());
            let request = SubmitRequest { census, parameters, tables, ..Default::default() };
            resumed.push(hand_over(line, request).await?);
        } else if name.is_none() && sweep.state() == SweepState::Cancelled {
            let command = target.resume_command(&sweep.id);
            say!("Sweep {} is cancelled; `{command}` goes on with it.", sweep.id);
        }
    }
    Ok(resumed)
}

/// A coordinator with one worker of its own, and no way in for others, has nobody to wait for.
fn expecting(workers: &LocalWorkerArguments, mut settings: Settings) -> Settings {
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
    let SubmitReply { sweep, known, former_label } =
        line.client.submit(request).await?.into_inner();
    let sweep = sweep.unwrap_or_default();
    announce(&sweep, known);
    if let Some(former) = former_label {
        say!("Its label {former:?} is replaced by {:?}.", sweep.label);
    }
    Ok(sweep)
}

fn announce(sweep: &Sweep, known: bool) {
    let Sweep { id, finished_stages, .. } = sweep;
    let shards: u64 = sweep.contributors.iter().map(|contributor| contributor.shards).sum();
    let held =
        format!("the store holds {finished_stages} of its stages and {shards} of its shards");
    match (known, shards) {
        _ if sweep.state() == SweepState::Finished => {
            say!("Sweep {id} {} and finished: {held}.", if known { "resumed" } else { "started" })
        }
        (true, _) => say!("Sweep {id} resumed: {held}."),
        (false, 0) => say!("Sweep {id} started."),
        (false, _) => say!("Sweep {id} started, and extends earlier work: {held}."),
    }
}
