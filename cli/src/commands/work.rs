//! `work`.

use std::io;
use std::time::Duration;

use gamesweep_census::catalog;
use gamesweep_proto::access::Access;
use gamesweep_worker::{STACK_BYTES, Settings};

use crate::arguments::Work;
use crate::failure::Failure;
use crate::files::{exit_when_stdin_closes, print};
use crate::machine::{self, niceness, worker_name};
use crate::process::signals::Signal;

pub async fn work(arguments: Work, signal: impl Future<Output = Signal>) -> Result<(), Failure> {
    let access = match &arguments.access {
        Some(file) => Access::read(file)?,
        None => tether()?,
    };
    let threads = arguments.threads.unwrap_or_else(|| machine::usual_threads(1));
    if let Some(niceness) = arguments.nice {
        niceness::give_way(niceness, threads);
    }
    let memory = arguments.memory.unwrap_or_else(machine::spare_memory);
    let settings = Settings {
        name: arguments.name.unwrap_or_else(worker_name::usual_name),
        machine: worker_name::machine(),
        threads,
        memory: machine::within_own_limits(memory, u64::from(threads) * STACK_BYTES as u64),
        idle_exit: arguments.idle_exit.map(Duration::from_secs),
        on_join: if arguments.tell_join { || drop(print("joined")) } else { || () },
    };
    let mut ending = Signal::Terminate;
    let stop = async { ending = signal.await };
    gamesweep_worker::work(&access, catalog(), settings, stop).await.map_err(Failure::failed)?;
    ending.as_end_of_service()
}

/// Reads the parent's access, and makes sure that this process ends with the parent.
fn tether() -> Result<Access, Failure> {
    // The pipe tells a worker that runs. This also reaches one that was stopped.
    gamesweep_platform::end_with_parent();
    let mut line = String::new();
    io::stdin().read_line(&mut line).map_err(Failure::failed)?;
    exit_when_stdin_closes();
    serde_json::from_str(&line).map_err(|_| Failure::failed("the parent gave no access file"))
}
