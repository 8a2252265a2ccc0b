//! Verifying the store, and having workers compute a sample of it again.

use std::sync::Arc;

use gamesweep_proto::v1 as wire;
use tonic::Status;

use super::backend::{Backend, run_blocking};
use crate::keeper::Command;
use crate::provenance::{Check, Record};
use crate::store::StageFile;

pub async fn verify(
    backend: &Arc<Backend>,
    name: &str,
    recompute: f64,
) -> Result<wire::VerifyReply, Status> {
    let snapshot = backend.live_state().await?.snapshot;
    let sweep = snapshot.named(name)?.first().map(|view| view.id).filter(|_| !name.is_empty());
    let mut reply = wire::VerifyReply::default();
    let mut checks = Vec::new();
    for file in snapshot.stages_of(name)? {
        let (for_reader, its_file) = (Arc::clone(backend), Arc::clone(&file));
        let is_retired = backend.catalog.is_retired(&file.summary.definition.key);
        let recompute = if is_retired { 0.0 } else { recompute };
        let read = move || {
            sample(&its_file, recompute).map_err(|error| for_reader.unreadable(its_file.id, error))
        };
        let chosen = match run_blocking(read).await {
            // The keeper has noted it among its findings.
            Err(status) if status.code() == tonic::Code::DataLoss => continue,
            outcome => outcome?,
        };
        reply.stages += 1;
        reply.shards += file.summary.contributors.total().shards;
        if !chosen.is_empty() && backend.catalog.kind(&file.summary.definition.key).is_err() {
            reply.problems.push(format!("{} is from another solver version", file.title()));
            continue;
        }
        let inputs = &file.summary.definition.inputs;
        if !is_retired && inputs.iter().any(|it| snapshot.finished.get(it.stage).is_none()) {
            reply.problems.push(format!("a stage that {} was computed from is gone", file.title()));
            continue;
        }
        let definition = Arc::new(file.summary.definition.clone());
        checks.extend(chosen.into_iter().map(|record| Check::of(&definition, record)));
    }
    let drawn = checks.len() as u64;
    let report = backend.ask(|to| Command::Audit(checks, to)).await?;
    reply.recomputed_shards = report.recomputed;
    reply.problems.extend(report.problems);
    reply.problems.extend(backend.ask(|to| Command::Inspect(sweep, to)).await?);
    if let left @ 1.. = drawn.saturating_sub(reply.recomputed_shards) {
        reply.problems.push(format!("{left} of the chosen shards were not settled"));
    }
    Ok(reply)
}

/// Verifies a file, and draws this share of its records, rounded up, without replacement.
fn sample(file: &StageFile, share: f64) -> Result<Vec<Record>, crate::store::StoreError> {
    let mut left = file.summary.contributors.total().shards;
    let mut wanted = (left as f64 * share).ceil() as u64;
    let mut chosen = Vec::new();
    file.verify(|record| {
        if left > 0 && fastrand::u64(..left) < wanted {
            wanted -= 1;
            chosen.push(record);
        }
        left = left.saturating_sub(1);
    })?;
    Ok(chosen)
}
