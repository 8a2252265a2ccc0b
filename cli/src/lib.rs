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
mod list_header;
mod local_workers;
mod logging;
mod machine;
mod niceness;
mod on_end;
mod output;
mod plot;
mod progress;
mod session;
mod signals;
mod solve;
mod table_reader;
mod worker_name;

use std::process::ExitCode;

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
    machine::allow_more_open_files();
    machine::look_up_names_without_modules();
    let Arguments { command, logging } = Arguments::read();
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
        message.lines().for_each(|line| say!("gamesweep: {}", failure::abridged(line)));
    }
    ExitCode::from(exit as u8)
}
