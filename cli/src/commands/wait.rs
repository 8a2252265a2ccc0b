//! Waiting for sweeps to end, and printing their tables.

use std::time::Duration;

use gamesweep_proto::v1::{StatusRequest, Sweep, SweepState};
use tonic::Code;

use super::results;
use crate::arguments::ResultArguments;
use crate::client::session::Client;
use crate::failure::{Exit, Failure};
use crate::presentation::checked;
use crate::presentation::progress::Progress;
use crate::process::local_workers::LocalWorkerArguments;

const REDIAL: Duration = Duration::from_millis(500);
/// Times that a sweep may go back to work for damage found while its tables are read.
const REPAIRS: u32 = 5;

/// The workers are started only if the coordinator is this process.
pub async fn wait_and_print(
    client: &mut Client,
    mut sweep: Sweep,
    workers: &LocalWorkerArguments,
    ResultArguments { output, plot, certificate }: &ResultArguments,
) -> Result<(), Failure> {
    for _ in 0..=REPAIRS {
        if sweep.state() != SweepState::Finished {
            sweep = workers.run_during(client.own.clone(), follow(client, &sweep.id)).await?;
        }
        let drawn = plot.draw(client, &sweep.id).await;
        let written = drawn.and(certificate.write(client, &sweep.id).await);
        let (held, citation) = results::read_sound(client, &sweep.id, output).await?;
        if citation.finished || sweep.state() != SweepState::Finished {
            let printed = held.release().map_err(Failure::printing);
            citation.sweep.iter().for_each(checked::tell);
            // The limit may be that of a table which only an earlier command asked for.
            let is_whole = citation.finished && sweep.state() == SweepState::Limit;
            return written.and(if is_whole { Ok(()) } else { outcome_of(&sweep) }).and(printed);
        } else if held.has_printed() {
            return Err(results::cut_short());
        }
        sweep.set_state(SweepState::Running);
    }
    Err(Failure::failed("stages are damaged as fast as they are computed again; check the disk"))
}

pub fn outcome_of(sweep: &Sweep) -> Result<(), Failure> {
    let (exit, ending) = match sweep.state() {
        SweepState::Finished => return Ok(()),
        SweepState::Limit => (Exit::Limit, "stopped at a limit"),
        SweepState::Cancelled => (Exit::Failed, "was cancelled"),
        _ => (Exit::Failed, "failed"),
    };
    let summary = format!("sweep {} {ending}; what was finished is kept", sweep.id);
    Err(Failure::new(exit, [&sweep.problems[..], &[summary]].concat().join("\n")))
}

/// Shows progress until the sweep ends, through any restarts of the coordinator.
async fn follow(client: &mut Client, id: &str) -> Result<Sweep, Failure> {
    let mut progress = Progress::with_bar();
    loop {
        let watch = async {
            let request = StatusRequest { sweep: id.into() };
            let mut reports = client.rpc.watch(request).await?.into_inner();
            while let Some(sweep) = reports.message().await?.and_then(|mut it| it.sweeps.pop()) {
                if sweep.state().has_ended() {
                    return Ok(sweep);
                }
                progress.show_sweep(&sweep);
            }
            Err(tonic::Status::unavailable("it hung up"))
        };
        let status = match watch.await {
            Ok(sweep) => return Ok(sweep),
            Err(status) => status,
        };
        match status.code() {
            Code::NotFound => return Err(Failure::failed(format!("sweep {id} was removed"))),
            Code::Unauthenticated | Code::PermissionDenied => return Err(status.into()),
            _ if client.is_borrowed => return Err(Failure::lost(&status)),
            _ => loop {
                progress.show(0.0, "waiting for the coordinator to come back".into());
                tokio::time::sleep(REDIAL).await;
                if client.dial_again().await.is_ok() {
                    break;
                }
            },
        }
    }
}
