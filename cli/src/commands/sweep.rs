//! `run`, `submit` and `resume`: the commands that set sweeps going.

use std::time::Duration;

use gamesweep_census::catalog;
use gamesweep_coordinator::store::IfMissing;
use gamesweep_coordinator::{Purpose, Settings};
use gamesweep_proto::v1::{Steering, SubmitRequest, Sweep, SweepState};

use super::wait::wait_and_print;
use super::{forecast, serve};
use crate::arguments::{ResultArguments, Resume, Run, Submit, SweepArguments};
use crate::client::on_end::as_failed;
use crate::client::session::{self, Client, Session};
use crate::failure::Failure;
use crate::files::print;
use crate::presentation::output::{Format, SmallTable};
use crate::process::local_workers::LocalWorkerArguments;
use crate::text::say;

pub async fn run(arguments: Run) -> Result<(), Failure> {
    let Run { sweep, store, results, mut workers, coordinator, dry_run } = arguments;
    results.check()?;
    if dry_run {
        let (census, parameters) = sweep.census.parameters()?;
        let sweep = catalog().sweep(census, &parameters)?;
        let forecast = move || forecast::dry_run(&*sweep, &workers, &results.output);
        return tokio::task::spawn_blocking(forecast).await.map_err(Failure::failed)?;
    }
    let request = request(sweep, &results)?;
    let mut settings = store.settings(Purpose::Run, IfMissing::Create);
    coordinator.network.apply(&mut settings);
    workers.others_may_join = settings.listen.is_some();
    workers.check()?;
    let own = serve::start(expecting(&workers, settings), coordinator.dashboard).await?;
    let mut last_seen = None;
    let work = async |client: &mut Client| {
        let sweep = last_seen.insert(send(client, request).await?);
        let outcome = wait_and_print(client, sweep.clone(), &workers, &results).await;
        if let Ok(mut status) = client.status(&sweep.id).await {
            last_seen = status.sweeps.pop();
        }
        outcome
    };
    let outcome = Session::of(own).await?.run(work).await;
    // Only now, so that the command finds the store free.
    if let Some(sweep) = last_seen {
        let sweep = match &outcome {
            Err(failure) if !sweep.state().has_ended() => as_failed(sweep, &failure.message),
            _ => sweep,
        };
        coordinator.on_end.run(&sweep, &store.store).await;
    }
    outcome
}

pub async fn submit(Submit { sweep, target, wait, results }: Submit) -> Result<(), Failure> {
    results.check()?;
    let (wait, output) = (wait || results.writes_files(), &results.output);
    let (request, workers) = (request(sweep, &results)?, LocalWorkerArguments::default());
    let purpose = if wait { Purpose::Run } else { Purpose::Brief };
    let settings = expecting(&workers, target.store.settings(purpose, IfMissing::Create));
    let work = async |client: &mut Client| {
        let sweep = send(client, request.clone()).await?;
        if wait {
            return wait_and_print(client, sweep, &workers, &results).await;
        }
        if client.own.is_some() && sweep.state() != SweepState::Finished {
            say!("No coordinator holds the store: `gamesweep serve` or `resume` will do the work.");
        }
        if output.format == Format::Table {
            return print(sweep.id);
        }
        let row = vec![sweep.id.as_str().into(), sweep.state().name().into()];
        let table = SmallTable::new("submitted", &["sweep", "state"], vec![row]);
        output.for_all_tables().print_small(vec![table], true)
    };
    session::taking_over(&target, settings, work).await
}

/// Gives the first failure, after all the sweeps have been seen to.
pub async fn resume(arguments: Resume) -> Result<(), Failure> {
    let Resume { target, results, workers, .. } = &arguments;
    results.check()?;
    if results.plot.is_wanted() && arguments.sweep.is_none() {
        return Err(Failure::bad_input("--plot draws one sweep; name it, as in `resume 3fa9`"));
    }
    if results.certificate.is_wanted() && arguments.sweep.is_none() {
        return Err(Failure::bad_input(
            "--certificate is for one sweep; name it, as in `resume 3fa9`",
        ));
    }
    workers.check()?;
    let settings = expecting(workers, target.store.settings(Purpose::Run, IfMissing::Refuse));
    let work = async |client: &mut Client| {
        let (sweeps, mut outcome) = (set_going(client, &arguments).await?, Ok(()));
        let waits = arguments.wait || results.writes_files() || client.own.is_some();
        for sweep in sweeps.into_iter().filter(|_| waits) {
            match wait_and_print(client, sweep, workers, results).await {
                Err(failure) if outcome.is_err() => say!("gamesweep: {}", failure.message),
                ended => outcome = outcome.and(ended),
            }
        }
        outcome
    };
    session::taking_over(target, settings, work).await
}

async fn set_going(client: &mut Client, arguments: &Resume) -> Result<Vec<Sweep>, Failure> {
    let Resume { sweep: name, target, results, .. } = arguments;
    let ids = client.steer(name.as_deref().unwrap_or_default(), Steering::Resume).await?.sweeps;
    if ids.is_empty() {
        say!("There is nothing to resume.");
    }
    let mut resumed = Vec::new();
    for sweep in client.status("").await?.sweeps {
        if ids.contains(&sweep.id) {
            // Submitted again, since a table that is computed on request may be new to it.
            let (Sweep { census, parameters, .. }, tables) = (sweep, results.tables_to_compute());
            let request = SubmitRequest { census, parameters, tables, ..Default::default() };
            resumed.push(send(client, request).await?);
        } else if name.is_none() && sweep.state() == SweepState::Cancelled {
            let command = target.resume_command(&sweep.id);
            say!("Sweep {} is cancelled; `{command}` goes on with it.", sweep.id);
        }
    }
    Ok(resumed)
}

/// A coordinator with one worker of its own, and no way in for others, has nobody to wait for.
fn expecting(workers: &LocalWorkerArguments, mut settings: Settings) -> Settings {
    if workers.count() == 1 && !workers.others_may_join {
        settings.policy.patience = Duration::ZERO;
    }
    settings
}

/// Checked here as well as by the coordinator, so that bad input makes no store.
fn request(arguments: SweepArguments, results: &ResultArguments) -> Result<SubmitRequest, Failure> {
    let SweepArguments { mut census, label, check } = arguments;
    let tables = results.tables_to_compute();
    if !results.plot.is_wanted() {
        census.narrow_to(&tables);
    }
    let (census, parameters) = census.parameters()?;
    let sweep = catalog().sweep(census, &parameters)?;
    results.certificate.check_census(&*sweep)?;
    tables.iter().try_for_each(|table| sweep.table(table).map(drop))?;
    let printed =
        results.output.tables().first().map_or(Ok(sweep.tables()[0]), |it| sweep.table(it))?;
    results.output.check_columns(&printed.into())?;
    let parameters = sweep.parameters().to_string();
    Ok(SubmitRequest { census: census.into(), parameters, tables, label, check })
}

/// Submits a sweep, and tells the user how much of it the store holds already.
async fn send(client: &mut Client, request: SubmitRequest) -> Result<Sweep, Failure> {
    let reply = client.rpc.submit(request).await?.into_inner();
    let sweep = reply.sweep.unwrap_or_default();
    let Sweep { id, finished_stages: stages, label, .. } = &sweep;
    let shards: u64 = sweep.contributors.iter().map(|contributor| contributor.shards).sum();
    let held = format!("the store holds {stages} of its stages and {shards} of its shards");
    let verb = if reply.known { "resumed" } else { "started" };
    match (sweep.state(), reply.known, shards) {
        (SweepState::Finished, ..) => say!("Sweep {id} {verb} and finished: {held}."),
        (_, true, _) => say!("Sweep {id} resumed: {held}."),
        (_, false, 0) => say!("Sweep {id} started."),
        (_, false, _) => say!("Sweep {id} started, and extends earlier work: {held}."),
    }
    reply.former_label.inspect(|former| say!("Its label {former:?} is replaced by {label:?}."));
    Ok(sweep)
}
