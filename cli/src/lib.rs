//! The command line. The commands are promised to users. This crate's Rust API is **internal**.
//!
//! Each layer imports only those below it. A flag is declared beside the code that it sets.
//!
//! | Layer | Holds |
//! |---|---|
//! | `commands` | One function for each command |
//! | `arguments` | The commands' syntax and help, and each census's arguments |
//! | `solve`, `launch`, `dashboard` | The three features that stand by themselves |
//! | `presentation` | Tables in each format, plots and progress |
//! | `client` | Reaching a coordinator, and reading from it |
//! | `process` | The log, signals, and local workers |
//! | `input` | The values of flags, and lists in files |
//! | `machine` | Cores, memory and names |
//! | `files`, `failure`, `text` | Files, exit codes and messages |

mod arguments;
mod client;
mod commands;
mod dashboard;
mod failure;
mod files;
mod input;
mod launch;
mod machine;
mod presentation;
mod process;
mod solve;
mod text;

use std::process::ExitCode;

use arguments::Arguments;
use failure::{Exit, Failure};
use text::{abridged, say};

/// The solvers have threads of their own. These only carry messages.
const NETWORK_THREADS: u32 = 4;

/// The one place where a failure becomes a message and an exit code.
pub fn main() -> ExitCode {
    gamesweep_platform::prepare_process();
    let Arguments { command, logging } = Arguments::read();
    logging.start(command.usual_log_level());
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(machine::cores().min(NETWORK_THREADS) as usize)
        .enable_all()
        .build();
    let outcome = runtime.map_err(Failure::failed).and_then(|runtime| {
        let outcome = runtime.block_on(commands::carry_out(command));
        runtime.shutdown_background();
        outcome
    });
    let Err(Failure { exit, message, .. }) = outcome else { return ExitCode::SUCCESS };
    if exit != Exit::ReaderGone {
        message.lines().for_each(|line| say!("gamesweep: {}", abridged(line)));
    }
    ExitCode::from(exit as u8)
}
