//! Worker processes on this machine, which cannot outlive the command that started them.

use std::process::{ExitStatus, Stdio};
use std::time::{Duration, Instant};

use clap::Args;
use gamesweep_proto::access::Access;
use gamesweep_worker::STACK_BYTES;
use rustix::process::{Pid, Signal, kill_process};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::sync::watch;
use tokio::task::JoinSet;

use crate::failure::Failure;
use crate::input::values::{parse_memory, parse_name, parse_threads};
use crate::machine::{self, worker_name};
use crate::process::logging::FLAGS_FOR_A_CHILD;
use crate::text::say;

const WORKER_LIMIT: i64 = 1024;
/// A worker that dies this soon, this many times in a row, is not started again.
const SHORT_LIFE: Duration = Duration::from_millis(250);
const SHORT_LIVES: u32 = 30;
const TIME_TO_STOP: Duration = Duration::from_secs(1);

#[derive(Args, Default)]
#[command(next_help_heading = "Local workers")]
pub struct LocalWorkerArguments {
    /// Worker processes to start here. One does best, since each holds its own tables
    #[arg(long, global = true, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(0..=WORKER_LIMIT))]
    pub workers: Option<u32>,
    /// Threads for each [default: the cores, shared out]
    #[arg(long, global = true, value_name = "N", value_parser = parse_threads)]
    threads: Option<u32>,
    /// Memory for each, such as 8G [default: four fifths of what is free, shared out]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_memory)]
    memory: Option<u64>,
    /// They answer for their results as NAME-1, NAME-2, ... [default: the host name]
    #[arg(long, global = true, value_parser = parse_name)]
    name: Option<String>,
    /// The coordinator listens for workers from elsewhere too.
    #[arg(skip)]
    pub others_may_join: bool,
}

impl LocalWorkerArguments {
    pub fn count(&self) -> u32 {
        self.workers.unwrap_or(1)
    }

    /// For each of them.
    pub fn threads(&self) -> u32 {
        self.threads.unwrap_or_else(|| machine::usual_threads(self.count()))
    }

    /// For each of them.
    pub fn memory(&self) -> u64 {
        let memory =
            self.memory.unwrap_or_else(|| machine::spare_memory() / u64::from(self.count().max(1)));
        machine::within_own_limits(memory, u64::from(self.threads()) * STACK_BYTES as u64)
    }

    /// The same in every run, so that a conviction reaches the work of earlier ones.
    fn name(&self, number: u32) -> String {
        format!("{}-{number}", self.name.clone().unwrap_or_else(worker_name::usual_name))
    }

    pub fn check(&self) -> Result<(), Failure> {
        let count = self.count();
        if count == 0 && !self.others_may_join {
            return Err(Failure::bad_input(
                "--workers 0 would wait for ever; start some, or let others join `run --listen`",
            ));
        }
        parse_name(&self.name(count)).map(drop).map_err(|cause| {
            Failure::bad_input(format!("--name will not do: with -{count} after it, {cause}"))
        })
    }

    /// Keeps the workers running until `work` is done. With no access, because the coordinator is
    /// another process, it starts none.
    pub async fn run_during<T>(
        &self,
        access: Option<Access>,
        work: impl Future<Output = Result<T, Failure>>,
    ) -> Result<T, Failure> {
        let (Some(access), count @ 1..) = (access, self.count()) else { return work.await };
        let (mut supervisors, stopping) = (JoinSet::new(), watch::Sender::new(false));
        let (threads, memory) = (self.threads(), self.memory());
        for name in (1..=count).map(|number| self.name(number)) {
            let flags = vec![
                format!("--name={name}"),
                format!("--threads={threads}"),
                format!("--memory={memory}"),
            ];
            supervisors.spawn(supervise(access.clone(), flags, stopping.subscribe()));
        }
        let mut work = std::pin::pin!(work);
        let outcome = loop {
            tokio::select! {
                outcome = &mut work => break outcome,
                Some(ended) = supervisors.join_next() => match ended.unwrap_or_else(Failure::failed) {
                    _ if !supervisors.is_empty() => {}
                    failure if self.others_may_join => {
                        say!("gamesweep: {}. The sweep waits for others to join.", failure.message)
                    }
                    failure => break Err(failure),
                },
            }
        };
        stopping.send_replace(true);
        while supervisors.join_next().await.is_some() {}
        outcome
    }
}

/// Starts a worker again whenever a signal kills it.
async fn supervise(
    access: Access,
    flags: Vec<String>,
    mut stopping: watch::Receiver<bool>,
) -> Failure {
    let mut short_lives = 0;
    let cause = loop {
        let started = Instant::now();
        let status = match run_once(&access, &flags, &mut stopping).await {
            Err(error) => return Failure::failed(format!("cannot start a worker: {error}")),
            Ok(Some(status)) if !*stopping.borrow() => status,
            Ok(_) => break "they were stopped".into(),
        };
        short_lives = if started.elapsed() < SHORT_LIFE { short_lives + 1 } else { 0 };
        if matches!(status.code(), Some(1 | 2)) {
            break format!("the last one failed ({status})");
        } else if short_lives == SHORT_LIVES {
            break format!("they died {SHORT_LIVES} times in a row as they started ({status})");
        }
    };
    Failure::failed(format!("no worker is left here: {cause}; what was finished is kept"))
}

/// Gives how the worker ended, unless it was stopped.
async fn run_once(
    access: &Access,
    flags: &[String],
    stopping: &mut watch::Receiver<bool>,
) -> std::io::Result<Option<ExitStatus>> {
    let mut child = Command::new(std::env::current_exe()?)
        .args(["work", "--tethered"])
        .args(flags)
        .args(FLAGS_FOR_A_CHILD.get().into_iter().flatten())
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        // Ctrl-C is for the parent, which would otherwise start the worker again.
        .process_group(0)
        .kill_on_drop(true)
        .spawn()?;
    // The secret goes through the pipe, and not through the arguments, which all can read.
    let mut input = child.stdin.take();
    if let Some(input) = &mut input {
        let _ = input.write_all((serde_json::to_string(access)? + "\n").as_bytes()).await;
    }
    tokio::select! {
        status = child.wait() => return status.map(Some),
        _ = stopping.changed() => {}
    }
    // So that it says goodbye, and is not reported lost. It is not reaped, so the id is its own.
    if let Some(process) = child.id().and_then(|id| Pid::from_raw(id as i32)) {
        let _ = kill_process(process, Signal::TERM);
    }
    if tokio::time::timeout(TIME_TO_STOP, child.wait()).await.is_err() {
        child.kill().await?;
    }
    Ok(None)
}
