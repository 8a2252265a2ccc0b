//! Staying with sweeps until they end, and printing their tables.

use std::time::Duration;

use gamesweep_proto::v1::{StatusRequest, Sweep, SweepState};
use tonic::Code;

use super::results;
use crate::client::session::Line;
use crate::failure::{Exit, Failure};
use crate::presentation::checked;
use crate::presentation::output::OutputArguments;
use crate::presentation::plot::PlotArguments;
use crate::presentation::progress::Progress;
use crate::process::local_workers::{LocalWorkerArguments, LocalWorkers};
use crate::process::logging::Logging;
use crate::text::say;

const REDIAL: Duration = Duration::from_millis(500);
/// Times that a sweep may go back to work for damage found while its tables are read.
const REPAIRS: u32 = 5;

pub struct Attendance {
    pub output: OutputArguments,
    pub plot: PlotArguments,
    /// Started only if the coordinator is this process.
    pub workers: LocalWorkerArguments,
    pub others_may_join: bool,
    pub logging: Logging,
}

/// Gives the first failure, after all the sweeps have been seen to.
pub async fn attend(line: &mut Line, sweeps: Vec<Sweep>, how: &Attendance) -> Result<(), Failure> {
    let mut outcome = Ok(());
    for sweep in sweeps {
        match (attend_one(line, sweep, how).await, &outcome) {
            (Err(failure), Err(_)) => say!("gamesweep: {}", failure.message),
            (Err(failure), Ok(())) => outcome = Err(failure),
            (Ok(()), _) => {}
        }
    }
    outcome
}

async fn attend_one(line: &mut Line, mut sweep: Sweep, how: &Attendance) -> Result<(), Failure> {
    for _ in 0..=REPAIRS {
        if sweep.state() != SweepState::Finished {
            let mut workers = LocalWorkers::start(line.own.as_ref(), &how.workers, how.logging);
            let given_up = async {
                let failure = workers.all_gone().await;
                if how.others_may_join {
                    say!("gamesweep: {}. The sweep waits for others to join.", failure.message);
                    std::future::pending::<()>().await;
                }
                failure
            };
            let ended = tokio::select! {
                ended = follow(line, &sweep.id) => ended,
                failure = given_up => Err(failure),
            };
            workers.stop().await;
            sweep = ended?;
        }
        let drawn = how.plot.draw(line, &sweep.id).await;
        let (held, citation) = results::read_sound(line, &sweep.id, &how.output).await?;
        if citation.finished || sweep.state() != SweepState::Finished {
            let printed = held.release().map_err(Failure::printing);
            citation.sweep.iter().for_each(checked::tell);
            // The limit may be that of a table which only an earlier command asked for.
            let is_whole = citation.finished && sweep.state() == SweepState::Limit;
            return drawn.and(if is_whole { Ok(()) } else { verdict(&sweep) }).and(printed);
        } else if held.has_printed() {
            return Err(results::cut_short());
        }
        sweep.set_state(SweepState::Running);
    }
    Err(Failure::failed("stages are damaged as fast as they are computed again; check the disk"))
}

pub fn verdict(sweep: &Sweep) -> Result<(), Failure> {
    let (exit, ending) = match sweep.state() {
        SweepState::Finished => return Ok(()),
        SweepState::Limit => (Exit::Limit, "stopped at a limit"),
        SweepState::Cancelled => (Exit::Failed, "was cancelled"),
        _ => (Exit::Failed, "failed"),
    };
    let summary = format!("sweep {} {ending}; what was finished is kept", sweep.id);
    Err(Failure::new(exit, [&sweep.problems[..], &[summary]].concat().join("\n")))
}

pub fn has_ended(sweep: &Sweep) -> bool {
    !matches!(sweep.state(), SweepState::Running | SweepState::Waiting | SweepState::Paused)
}

/// Shows progress until the sweep ends, through any restarts of the coordinator.
async fn follow(line: &mut Line, id: &str) -> Result<Sweep, Failure> {
    let mut progress = Progress::with_bar();
    loop {
        let watch = async {
            let mut reports =
                line.client.watch(StatusRequest { sweep: id.into() }).await?.into_inner();
            while let Some(sweep) = reports.message().await?.and_then(|mut it| it.sweeps.pop()) {
                if has_ended(&sweep) {
                    return Ok(sweep);
                }
                progress.show_sweep(&sweep);
            }
            Err(tonic::Status::unavailable("it hung up"))
        };
        match watch.await {
            Ok(sweep) => return Ok(sweep),
            Err(status) if status.code() == Code::NotFound => {
                return Err(Failure::failed(format!("sweep {id} was removed")));
            }
            Err(status)
                if matches!(status.code(), Code::Unauthenticated | Code::PermissionDenied) =>
            {
                return Err(status.into());
            }
            Err(status) if line.is_borrowed => return Err(Failure::lost(&status)),
            Err(_) => loop {
                progress.show(0.0, "waiting for the coordinator to come back".into());
                tokio::time::sleep(REDIAL).await;
                if line.dial_again().await.is_ok() {
                    break;
                }
            },
        }
    }
}
