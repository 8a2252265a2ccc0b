//! The coordinator's status, as the page shows it.

use axum::body::Bytes;
use gamesweep_census::Schema;
use gamesweep_proto::v1::{Contributor, OpenStage, StatusReply, Sweep, SweepState};
use serde_json::{Value, json};
use tonic::Status;

use super::workers::Worker;
use crate::process::warnings;
use crate::text::elided;

/// A command may list thousands of boards.
const LISTED_COMMAND_CHARACTERS: usize = 120;
const COMMAND_CHARACTERS: usize = 2000;
const STAGES_SHOWN: usize = 8;

pub struct Overview {
    pub version: String,
    pub sweeps: Vec<Sweep>,
    pub workers: Vec<Worker>,
    pub warnings: u64,
    /// What the page asks for each second.
    pub json: Bytes,
}

impl Overview {
    pub fn new(StatusReply { sweeps, version, .. }: StatusReply, workers: Vec<Worker>) -> Self {
        let latest = warnings::latest();
        let json = json!({
            "version": version,
            "sweeps": sweeps.iter().map(summary).collect::<Value>(),
            "workers": workers,
            "warnings": latest.warnings,
        });
        Self { version, sweeps, workers, warnings: latest.total, json: json.to_string().into() }
    }

    pub fn is_busy(&self) -> bool {
        self.sweeps.iter().any(|sweep| sweep.state() == SweepState::Running)
    }

    /// By its label or the start of its id, as on the command line.
    pub fn sweep(&self, name: &str) -> Result<&Sweep, Status> {
        let labelled = self.sweeps.iter().find(|sweep| sweep.label == name);
        let mut begun = self.sweeps.iter().filter(|sweep| sweep.id.starts_with(name));
        match (labelled, begun.next(), begun.next()) {
            (Some(sweep), ..) | (None, Some(sweep), None) => Ok(sweep),
            (None, None, _) => Err(Status::not_found(format!("there is no sweep {name:?}"))),
            _ => Err(Status::not_found(format!("the ids of several sweeps begin with {name:?}"))),
        }
    }
}

/// Changes when the sweep's tables may have. They are made from finished stages only.
pub fn revision(sweep: &Sweep) -> String {
    format!("{}-{}", sweep.finished_stages, sweep.state().name())
}

fn summary(sweep: &Sweep) -> Value {
    let question = sweep.command.strip_prefix("gamesweep run ").unwrap_or(&sweep.census);
    json!({
        "id": sweep.id,
        "label": sweep.label,
        "question": elided(question, LISTED_COMMAND_CHARACTERS),
        "state": sweep.state().name(),
        "progress": sweep.progress,
        "seconds_left": sweep.seconds_left,
        "problems": sweep.problems,
    })
}

/// What the page shows of the one sweep that is chosen.
pub fn details(sweep: &Sweep, tables: &[Schema]) -> Value {
    let mut stages: Vec<&OpenStage> = sweep.open_stages.iter().collect();
    stages.sort_by_key(|stage| stage.running_shards == 0);
    let stage = |it: &OpenStage| {
        json!({
            "title": elided(&it.title, LISTED_COMMAND_CHARACTERS),
            "units": it.units,
            "finished_units": it.finished_units,
            "running_shards": it.running_shards,
        })
    };
    let contributor = |it: &Contributor| {
        json!({
            "worker": it.worker,
            "shards": it.shards,
            "seconds": it.seconds,
            "checked_shards": it.checked_shards,
        })
    };
    let table = |it: &Schema| json!({"name": it.name, "on_request": it.on_request});
    json!({
        "id": sweep.id,
        "command": elided(&sweep.command, COMMAND_CHARACTERS),
        "revision": revision(sweep),
        "checked": sweep.checked,
        "finished_stages": sweep.finished_stages,
        "open_stages": stages.len(),
        "stages": stages.into_iter().take(STAGES_SHOWN).map(stage).collect::<Value>(),
        "contributors": sweep.contributors.iter().map(contributor).collect::<Value>(),
        "tables": tables.iter().map(table).collect::<Value>(),
    })
}
