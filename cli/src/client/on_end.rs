//! `--on-end`: the user's command, for each sweep that ends.

use std::collections::HashMap;
use std::path::Path;
use std::process::Stdio;

use clap::Args;
use gamesweep_proto::access::Access;
use gamesweep_proto::v1::{StatusRequest, Sweep, SweepState};
use tokio::process::Command;
use tokio::task::JoinSet;
use tracing::warn;

use crate::client::session::Client;
use crate::failure::Failure;
use crate::text::elided;

/// A variable of the environment may hold 128 KiB, and a sweep's command may be longer.
const VARIABLE_CHARACTERS: usize = 30_000;

#[derive(Args, Clone)]
pub struct OnEnd {
    /// A shell command to run when a sweep ends. It gets GAMESWEEP_SWEEP, GAMESWEEP_STATE and more
    #[arg(long, global = true, value_name = "COMMAND", help_heading = "Sweep")]
    on_end: Option<String>,
}

/// The sweep, as one that a fault outside it has ended.
pub fn as_failed(mut sweep: Sweep, cause: &str) -> Sweep {
    sweep.set_state(SweepState::Failed);
    sweep.problems.push(cause.into());
    sweep
}

impl OnEnd {
    /// The command's own failure is only logged: it says nothing about the sweep.
    pub async fn run(&self, sweep: &Sweep, store: &Path) {
        let Some(command) = &self.on_end else { return };
        let texts = [
            ("GAMESWEEP_SWEEP", &sweep.id),
            ("GAMESWEEP_LABEL", &sweep.label),
            ("GAMESWEEP_STATE", &sweep.state().name()),
            ("GAMESWEEP_COMMAND", &sweep.command),
            ("GAMESWEEP_PROBLEMS", &sweep.problems.join("\n")),
        ];
        let mut shell = Command::new("sh");
        shell.args(["-c", command]).env("GAMESWEEP_STORE", store);
        shell.envs(texts.map(|(name, text)| (name, elided(text, VARIABLE_CHARACTERS))));
        // Standard output holds results only.
        match shell.stdin(Stdio::null()).stdout(std::io::stderr()).status().await {
            Ok(status) if status.success() => {}
            Ok(status) => warn!(sweep = sweep.id, "the --on-end command failed ({status})"),
            Err(error) => warn!(sweep = sweep.id, "cannot run the --on-end command: {error}"),
        }
    }

    /// Runs it for each sweep that ends after `since`, in milliseconds since 1970, and keeps
    /// `sweeps` up to date. It returns only if the coordinator is lost.
    pub async fn follow(
        &self,
        reader: Access,
        store: &Path,
        since: u64,
        sweeps: &mut Vec<Sweep>,
    ) -> Result<(), Failure> {
        if self.on_end.is_none() {
            return std::future::pending().await;
        }
        let mut client = Client::dial(reader).await?;
        let mut reports = client.rpc.watch(StatusRequest::default()).await?.into_inner();
        let ending = |sweep: &Sweep| Some((sweep.id.clone(), sweep.ended_milliseconds?));
        let mut endings: HashMap<_, _> = sweeps.iter().filter_map(ending).collect();
        let mut commands = JoinSet::new();
        while let Some(report) = reports.message().await? {
            *sweeps = report.sweeps;
            for sweep in &*sweeps {
                let Some(time) = sweep.ended_milliseconds.filter(|&time| time >= since) else {
                    continue;
                };
                if endings.insert(sweep.id.clone(), time) != Some(time) {
                    let (on_end, sweep, store) = (self.clone(), sweep.clone(), store.to_owned());
                    commands.spawn(async move { on_end.run(&sweep, &store).await });
                }
            }
            while commands.try_join_next().is_some() {}
        }
        Ok(())
    }
}
