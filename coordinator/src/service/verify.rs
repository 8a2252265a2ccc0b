//! Verifying the store, and having workers compute a sample of it again.

use std::sync::Arc;
use std::time::Duration;

use gamesweep_proto::v1 as wire;
use tonic::Status;

use super::{Shared, run_blocking, status};
use crate::ids::SweepId;
use crate::keeper::{Audit, Command};
use crate::provenance::Record;
use crate::store::StageFile;

/// The scheduler holds this many shards of an audit at a time.
const SHARDS_PER_ROUND: usize = 200;
const POLL: Duration = Duration::from_millis(200);

pub async fn verify(
    shared: &Arc<Shared>,
    name: &str,
    recompute: f64,
) -> Result<wire::VerifyReply, Status> {
    let snapshot = shared.survey(None).await?.snapshot;
    let sweep = snapshot.named(name)?.first().map(|view| view.id).filter(|_| !name.is_empty());
    let mut reply = wire::VerifyReply::default();
    let (mut round, mut in_round, mut drawn) = (Vec::new(), 0, 0);
    for file in snapshot.stages_of(name)? {
        let (for_reader, its_file) = (Arc::clone(shared), Arc::clone(&file));
        let is_retired = shared.catalog.is_retired(&file.summary.definition.key);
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
        if !chosen.is_empty() && shared.catalog.kind(&file.summary.definition.key).is_err() {
            reply.problems.push(format!("{} is from another solver version", file.title()));
            continue;
        }
        let inputs = &file.summary.definition.inputs;
        if !is_retired && inputs.iter().any(|it| snapshot.shelf.get(it.stage).is_none()) {
            reply.problems.push(format!("a stage that {} was computed from is gone", file.title()));
            continue;
        }
        drawn += chosen.len() as u64;
        for records in chosen.chunks(SHARDS_PER_ROUND) {
            in_round += records.len();
            round.push((Arc::clone(&file), records.to_vec()));
            if in_round >= SHARDS_PER_ROUND {
                in_round = 0;
                audit(shared, std::mem::take(&mut round), &mut reply).await?;
            }
        }
    }
    if !round.is_empty() {
        audit(shared, round, &mut reply).await?;
    }
    reply.problems.extend(shared.ask(|to| Command::Inspect(sweep, to)).await?);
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

async fn audit(
    shared: &Shared,
    stages: Vec<(Arc<StageFile>, Vec<Record>)>,
    reply: &mut wire::VerifyReply,
) -> Result<(), Status> {
    let id = SweepId(fastrand::u64(..).to_le_bytes());
    let mut report = std::pin::pin!(shared.ask(|to| Command::Audit(Audit { id, stages }, to)));
    loop {
        if let Ok(report) = tokio::time::timeout(POLL, &mut report).await {
            reply.recomputed_shards += report?.recomputed;
            return Ok(());
        }
        let survey = shared.survey(Some(id)).await?;
        if let Some(standing) = survey.standings.get(&id).filter(|standing| standing.stopped) {
            reply.problems.extend(status::troubles(standing, None));
            return Ok(());
        }
    }
}
