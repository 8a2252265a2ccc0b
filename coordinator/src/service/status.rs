//! The state of sweeps and workers, as clients see it.

use std::time::{Duration, Instant};

use gamesweep_census::Foresight;
use gamesweep_proto::VERSION;
use gamesweep_proto::v1::{self as wire, SweepState};
use tonic::Status;

use super::Backend;
use crate::dispatcher::LiveState;
use crate::keeper::{SweepPlan, SweepView};
use crate::scheduler::{SweepStatus, WorkerState, WorkerStatus};
use crate::store::{End, Wish};

const LOG_INTERVAL: Duration = Duration::from_secs(1);
const LOG_LIMIT: usize = 600;

pub async fn report(backend: &Backend, name: &str) -> Result<wire::StatusReply, Status> {
    let live = backend.live_state().await?;
    let views = live.snapshot.named(name)?;
    let quarantined = live.snapshot.quarantined.iter().map(|author| wire::Worker {
        worker: author.to_string(),
        state: "quarantined".into(),
        ..Default::default()
    });
    let present = live.workers.iter().map(|status| worker(backend, status));
    let mut workers: Vec<_> = present.chain(quarantined).collect();
    workers.sort_by(|a, b| a.worker.cmp(&b.worker));
    let sweeps = views.iter().map(|view| sweep(backend, &live, view)).collect();
    Ok(wire::StatusReply { sweeps, workers, version: VERSION.into() })
}

fn worker(backend: &Backend, status: &WorkerStatus) -> wire::Worker {
    let state = match status.state {
        WorkerState::Working => "working",
        WorkerState::Idle => "idle",
        WorkerState::Silent => "silent",
        WorkerState::Quarantined => "quarantined",
    };
    wire::Worker {
        worker: status.profile.author.to_string(),
        state: state.into(),
        threads: status.profile.threads,
        memory: status.profile.memory,
        peak_memory: backend.peaks.lock().get(&status.id).copied().filter(|&bytes| bytes > 0),
        running_shards: status.running as u64,
        finished_shards: status.finished_shards,
        finished_units: status.finished_units,
    }
}

pub fn sweep(backend: &Backend, live: &LiveState, view: &SweepView) -> wire::Sweep {
    let status = live.statuses.get(&view.id).cloned().unwrap_or_default();
    let no_plan = SweepPlan::default();
    let plan = view.plan.as_ref().unwrap_or(&no_plan);
    let mut contributors = plan.contributors.clone();
    let (mut done, mut total) = (plan.finished_cost, plan.finished_cost + plan.later_cost);
    let mut open_stages = Vec::new();
    let running = std::collections::BTreeMap::from_iter(
        status.stages.iter().map(|it| (it.stage, it.running)),
    );
    for ready in &plan.ready {
        total += ready.cost;
        // The store's count, not the scheduler's: only what is stored is finished.
        let Some(open) = live.snapshot.open.get(&ready.fingerprint) else { continue };
        let progress = open.progress.lock();
        let finished_units = progress.done.iter().map(|units| units.end - units.start).sum();
        let units = ready.definition.units;
        done += ready.cost * finished_units as f64 / units as f64;
        contributors.merge(&progress.contributors);
        open_stages.push(wire::OpenStage {
            title: ready.definition.title.clone(),
            units,
            finished_units,
            running_shards: running.get(&ready.fingerprint).map_or(0, |&count| count as u64),
        });
    }
    let state = state(view, &status, !live.workers.is_empty());
    let progress = match done / total {
        _ if state == SweepState::Finished => 1.0,
        share if share.is_finite() => share.clamp(0.0, 1.0),
        _ => 0.0,
    };
    let all = contributors.total();
    let shortfall = (state == SweepState::Running).then(|| shortfall(live, view)).flatten();
    let ending = view.record.history.ending.as_ref().filter(|_| state.has_ended());
    let mut problems = problems(view, &status);
    if problems.is_empty() {
        problems.extend(ending.iter().flat_map(|ending| ending.problems.clone()));
    }
    let least_checked = |author| live.snapshot.finished.get(plan.least_checked.get(author)?.1);
    wire::Sweep {
        started_milliseconds: view.record.history.started,
        ended_milliseconds: ending.map(|ending| ending.time),
        id: view.id.to_string(),
        label: view.record.label.clone().unwrap_or_default(),
        census: view.record.census.clone(),
        parameters: view.record.parameters.to_string(),
        command: command(view),
        state: state.into(),
        problems: [problems, Vec::from_iter(shortfall)].concat(),
        progress,
        seconds_left: seconds_left(
            backend,
            view,
            (state == SweepState::Running).then_some(progress),
        ),
        finished_stages: plan.finished.len() as u64,
        open_stages,
        check: view.record.check,
        checked: all.checked_microseconds as f64 / all.microseconds.max(1) as f64,
        contributors: (contributors.0.iter())
            .map(|(author, tally)| wire::Contributor {
                worker: author.to_string(),
                shards: tally.shards,
                seconds: tally.microseconds as f64 / 1e6,
                checked_shards: tally.checked_shards,
                confirmed_shards: tally.confirmed_shards,
                checked_seconds: tally.checked_microseconds as f64 / 1e6,
                least_checked_stage: least_checked(author).map_or("", |file| file.title()).into(),
            })
            .collect(),
    }
}

fn state(view: &SweepView, status: &SweepStatus, has_workers: bool) -> SweepState {
    match (&view.plan, view.record.wish) {
        (Err(_), _) => SweepState::Failed,
        (Ok(plan), _) if view.has_ended() && plan.limit.is_some() => SweepState::Limit,
        _ if view.has_ended() => SweepState::Finished,
        (_, Wish::Pause) => SweepState::Paused,
        (_, Wish::Cancel) => SweepState::Cancelled,
        _ if !has_workers || !view.in_scope => {
            match view.record.history.ending.as_ref().map(|ending| ending.end) {
                Some(End::Memory) => SweepState::Limit,
                Some(End::Failed) => SweepState::Failed,
                _ => SweepState::Waiting,
            }
        }
        _ if !status.stopped => SweepState::Running,
        _ if status.lacks_only_memory() => SweepState::Limit,
        _ => SweepState::Failed,
    }
}

fn problems(view: &SweepView, status: &SweepStatus) -> Vec<String> {
    let smaller = view.sweep.as_ref().ok().map(|sweep| sweep.smaller());
    let mut problems = status.problems(smaller);
    match &view.plan {
        Ok(plan) => problems.extend(plan.limit.clone()),
        Err(cause) => problems.push(cause.clone()),
    }
    problems
}

/// Says so if the sweep is not expected to fit into any worker that is here.
fn shortfall(live: &LiveState, view: &SweepView) -> Option<String> {
    let memory = live.workers.iter().map(|worker| worker.profile.memory).max()?;
    match view.sweep.as_ref().ok()?.forecast(&live.snapshot.finished, memory) {
        Ok(Foresight::Known(forecast)) => forecast.shortfall(memory),
        _ => None,
    }
}

/// The command line, quoted for a POSIX shell.
fn command(view: &SweepView) -> String {
    let Ok(sweep) = &view.sweep else { return String::new() };
    let quote = |word: String| {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "+,-./:=_".contains(c);
        if !word.is_empty() && word.chars().all(is_plain) {
            word
        } else {
            format!("'{}'", word.replace('\'', r"'\''"))
        }
    };
    format!(
        "gamesweep run {}",
        sweep.arguments().into_iter().map(quote).collect::<Vec<_>>().join(" ")
    )
}

/// From the pace since the oldest entry of its log. `progress` is `None` for a sweep that is not running.
fn seconds_left(backend: &Backend, view: &SweepView, progress: Option<f64>) -> Option<f64> {
    let mut paces = backend.paces.lock();
    let Some(progress) = progress else {
        paces.remove(&view.id);
        return None;
    };
    let (log, now) = (paces.entry(view.id).or_default(), Instant::now());
    if log.back().is_none_or(|&(time, _)| now >= time + LOG_INTERVAL) {
        log.push_back((now, progress));
    }
    if log.len() > LOG_LIMIT {
        log.pop_front();
    }
    let &(then, before) = log.front()?;
    (progress > before && now >= then + LOG_INTERVAL)
        .then(|| (now - then).as_secs_f64() * (1.0 - progress) / (progress - before))
}
