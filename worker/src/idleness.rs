//! Noticing that a worker is of no use, so that it can give its machine back.

use std::time::Duration;

use crate::state::Worker;

const POLL: Duration = Duration::from_millis(100);

/// Ready when the worker has been idle for as long as its settings allow.
///
/// Leases count as work only while they advance or a coordinator is there. A result that waits for
/// a coordinator that never returns would otherwise hold an allocation to its time limit.
pub async fn exhausted(worker: &Worker) {
    let Some(limit) = worker.settings.idle_exit else { return std::future::pending().await };
    // Polls are counted, so neither the self-test nor a suspension passes for idleness.
    let (mut idle, mut last) = (Duration::ZERO, None);
    while idle < limit {
        tokio::time::sleep(POLL).await;
        let idle_since = worker.shards.idle_since();
        let steps = worker.shards.progress().iter().fold(0, |sum, it| it.steps.wrapping_add(sum));
        let has_changed = last.replace((idle_since, steps)) != Some((idle_since, steps));
        let is_engaged = worker.shards.has_work() && worker.link.present_client().is_some();
        idle = if has_changed || is_engaged { Duration::ZERO } else { idle + POLL };
    }
    tracing::info!("leaving, after {} s without work", limit.as_secs());
}
