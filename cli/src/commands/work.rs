//! `work`.

use std::io;
use std::time::Duration;

use gamesweep_proto::access::Access;
use gamesweep_shared::census::catalog;
use gamesweep_worker::Settings;

use crate::arguments::Work;
use crate::failure::Failure;
use crate::machine;
use crate::signals::Signal;

pub async fn work(arguments: Work, signal: impl Future<Output = Signal>) -> Result<(), Failure> {
    let access = match &arguments.access {
        Some(file) => Access::read(file)?,
        None => tether()?,
    };
    // Only a lower priority can be had, so a worker that is nicer already stays as it is.
    if let Some(niceness) = arguments.nice {
        let _ = rustix::process::setpriority_process(None, niceness);
    }
    let settings = Settings {
        name: arguments.name.unwrap_or_else(machine::host_name),
        machine: machine::id(),
        threads: arguments.threads.unwrap_or_else(machine::cores),
        memory: arguments.memory.unwrap_or_else(machine::spare_memory),
        idle_exit: arguments.idle_exit.map(Duration::from_secs),
    };
    let mut ending = Signal::Terminate;
    let stop = async { ending = signal.await };
    gamesweep_worker::work(&access, catalog(), settings, stop).await.map_err(Failure::failed)?;
    ending.as_end_of_service()
}

/// Reads the parent's access, and makes sure that this process ends with the parent.
fn tether() -> Result<Access, Failure> {
    // The pipe tells a worker that runs. This also reaches one that was stopped.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL));
    let mut line = String::new();
    io::stdin().read_line(&mut line).map_err(Failure::failed)?;
    std::thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        std::process::exit(0);
    });
    serde_json::from_str(&line).map_err(|_| Failure::failed("the parent gave no access file"))
}
