//! The command line: spellings, tables, progress and exit codes.
//!
//! The commands are promised to users. This crate's Rust API is **internal**.

mod allocation;
mod arguments;
mod censuses;
mod commands;
mod dashboard;
mod failure;
mod launch;
mod list_file;
mod local_workers;
mod logging;
mod machine;
mod output;
mod plot;
mod progress;
mod session;
mod signals;
mod solve;
mod table_reader;

use std::process::ExitCode;

use clap::Parser;

use arguments::Arguments;
use failure::{Exit, Failure};

/// The solvers have threads of their own. These only carry messages.
const NETWORK_THREADS: u32 = 4;

/// Writes a line to standard error, and carries on if that is closed.
macro_rules! say {
    ($($text:tt)*) => {{
        use std::io::Write;
        let _ = std::io::stderr().write_all((format!($($text)*) + "\n").as_bytes());
    }};
}
pub(crate) use say;

/// The one place where a failure becomes a message and an exit code.
pub fn main() -> ExitCode {
    machine::return_freed_memory();
    machine::look_up_names_without_modules();
    let Arguments { command, logging } = Arguments::parse();
    logging.start(command.usual_log_level());
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(machine::cores().min(NETWORK_THREADS) as usize)
        .enable_all()
        .build();
    let outcome = runtime.map_err(Failure::failed).and_then(|runtime| {
        let outcome = runtime.block_on(commands::carry_out(command, logging));
        runtime.shutdown_background();
        outcome
    });
    let Err(Failure { exit, message, .. }) = outcome else { return ExitCode::SUCCESS };
    if exit != Exit::ReaderGone {
        message.lines().for_each(|line| say!("gamesweep: {line}"));
    }
    ExitCode::from(exit as u8)
}
