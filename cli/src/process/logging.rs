//! Logs on standard error, as text or as one JSON object a line.

use std::io::IsTerminal;
use std::sync::OnceLock;

use clap::{Args, ValueEnum};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::warnings::Warnings;

/// The flags that make a local worker log as this process does.
pub static FLAGS_FOR_A_CHILD: OnceLock<[String; 4]> = OnceLock::new();

#[derive(Clone, Copy, ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

#[derive(Args)]
#[command(next_help_heading = "Logs")]
pub struct Logging {
    /// off, error, warn, info or debug [default: info for serve and work, else warn]
    #[arg(long, global = true, value_name = "LEVEL", env = "GAMESWEEP_LOG")]
    log: Option<LevelFilter>,
    /// json is one object a line
    #[arg(long, global = true, value_name = "FORMAT", default_value = "text")]
    log_format: LogFormat,
}

impl Logging {
    pub fn start(self, usual: LevelFilter) {
        // Only our own crates: those below us would log the headers that carry secrets.
        let ours = |level: LevelFilter| Targets::new().with_target("gamesweep", level);
        let layer = tracing_subscriber::fmt::layer()
            .with_writer(std::io::stderr)
            .with_target(false)
            .log_internal_errors(false);
        let (format, layer) = match self.log_format {
            LogFormat::Text => ("text", layer.with_ansi(std::io::stderr().is_terminal()).boxed()),
            LogFormat::Json => ("json", layer.json().flatten_event(true).boxed()),
        };
        let level = self.log.unwrap_or(LevelFilter::ERROR).to_string();
        let _ = FLAGS_FOR_A_CHILD.set(["--log", &level, "--log-format", format].map(String::from));
        tracing_subscriber::registry()
            .with(layer.with_filter(ours(self.log.unwrap_or(usual))))
            .with(Warnings.with_filter(ours(LevelFilter::WARN)))
            .init();
    }
}
