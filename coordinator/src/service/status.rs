//! The state of sweeps and workers, as clients see it.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use gamesweep_census::Foresight;
use gamesweep_proto::VERSION;
use gamesweep_proto::v1::{self as wire, SweepState};
use tonic::Status;

use super::Shared;
use crate::hub::Survey;
use crate::keeper::{Outlook, SweepView};
use crate::lock;
use crate::scheduler::{Standing, WorkerStanding, WorkerState};
use crate::store::{End, Wish};

const SAMPLE_INTERVAL: Duration = Duration::from_secs(1);
const SAMPLES_LIMIT: usize = 600;

/// A running sweep's progress at the times that somebody asked.
pub type Samples = VecDeque<(Instant, f64)>;

pub async fn report(shared: &Shared, name: &str) -> Result<wire::StatusReply, Status> {
    let survey = shared.survey().await?;
    let views = survey.snapshot.named(name)?;
    let quarantined = survey.snapshot.quarantined.iter().map(|author| wire::Worker {
        worker: author.to_string(),
        state: "quarantined".into(),
        ..Default::default()
    });
    let present = survey.workers.iter().map(|standing| worker(shared, standing));
    let mut workers: Vec<_> = present.chain(quarantined).collect();
    workers.sort_by(|a, b| a.worker.cmp(&b.worker));
    let sweeps = views.iter().map(|view| sweep(shared, &survey, view)).collect();
    Ok(wire::StatusReply { sweeps, workers, version: VERSION.into() })
}

fn worker(shared: &Shared, standing: &WorkerStanding) -> wire::Worker {
    let state = match standing.state {
        WorkerState::Working => "working",
        WorkerState::Idle => "idle",
        WorkerState::Silent => "silent",
        WorkerState::Quarantined => "quarantined",
    };
    wire::Worker {
        worker: standing.profile.author.to_string(),
        state: state.into(),
        threads: standing.profile.threads,
        memory: standing.profile.memory,
        peak_memory: lock(&shared.peaks).get(&standing.id).copied().filter(|&bytes| bytes > 0),
        running_shards: standing.running as u64,
        finished_shards: standing.finished_shards,
        finished_units: standing.finished_units,
    }
}

pub fn sweep(shared: &Shared, survey: &Survey, view: &SweepView) -> wire::Sweep {
    let standing = survey.standings.get(&view.id).cloned().unwrap_or_default();
    let no_outlook = Outlook::default();
    let outlook = view.outlook.as_ref().unwrap_or(&no_outlook);
    let mut contributors = outlook.contributors.clone();
    let (mut done, mut total) = (outlook.finished_cost, outlook.finished_cost + outlook.later_cost);
    let mut open_stages = Vec::new();
    for ready in &outlook.ready {
        total += ready.cost;
        // The store's count, not the scheduler's: only what is stored is finished.
        let Some(open) = survey.snapshot.open.get(&ready.fingerprint) else { continue };
        let progress = lock(&open.progress);
        let finished_units = progress.done.iter().map(|units| units.end - units.start).sum();
        let units = ready.definition.units;
        done += ready.cost * finished_units as f64 / units as f64;
        contributors.merge(&progress.contributors);
        let running = standing.stages.iter().find(|stage| stage.stage == ready.fingerprint);
        open_stages.push(wire::OpenStage {
            title: ready.definition.title.clone(),
            units,
            finished_units,
            running_shards: running.map_or(0, |stage| stage.running as u64),
        });
    }
    let state = state(view, &standing, !survey.workers.is_empty());
    let progress = match done / total {
        _ if state == SweepState::Finished => 1.0,
        share if share.is_finite() => share.clamp(0.0, 1.0),
        _ => 0.0,
    };
    let all = contributors.total();
    let shortfall = (state == SweepState::Running).then(|| shortfall(survey, view)).flatten();
    let has_ended =
        !matches!(state, SweepState::Running | SweepState::Waiting | SweepState::Paused);
    let ending = view.record.history.ending.as_ref().filter(|_| has_ended);
    let mut problems = problems(view, &standing);
    if problems.is_empty() {
        problems.extend(ending.iter().flat_map(|ending| ending.problems.clone()));
    }
    let least_checked = |author| survey.snapshot.shelf.get(outlook.least_checked.get(author)?.1);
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
            shared,
            view,
            (state == SweepState::Running).then_some(progress),
        ),
        finished_stages: outlook.finished.len() as u64,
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

fn state(view: &SweepView, standing: &Standing, has_workers: bool) -> SweepState {
    match (&view.outlook, view.record.wish) {
        (Err(_), _) => SweepState::Failed,
        (Ok(outlook), _) if view.has_ended() && outlook.limit.is_some() => SweepState::Limit,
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
        _ if !standing.stopped => SweepState::Running,
        _ if standing.lacks_only_memory() => SweepState::Limit,
        _ => SweepState::Failed,
    }
}

fn problems(view: &SweepView, standing: &Standing) -> Vec<String> {
    let smaller = view.sweep.as_ref().ok().map(|sweep| sweep.smaller());
    let mut problems = standing.problems(smaller);
    match &view.outlook {
        Ok(outlook) => problems.extend(outlook.limit.clone()),
        Err(cause) => problems.push(cause.clone()),
    }
    problems
}

/// Says so if the sweep is not expected to fit into any worker that is here.
fn shortfall(survey: &Survey, view: &SweepView) -> Option<String> {
    let memory = survey.workers.iter().map(|worker| worker.profile.memory).max()?;
    match view.sweep.as_ref().ok()?.forecast(&survey.snapshot.shelf, memory) {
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

/// From the pace since the oldest sample. `progress` is `None` for a sweep that is not running.
fn seconds_left(shared: &Shared, view: &SweepView, progress: Option<f64>) -> Option<f64> {
    let mut paces = lock(&shared.paces);
    let Some(progress) = progress else {
        paces.remove(&view.id);
        return None;
    };
    let (samples, now) = (paces.entry(view.id).or_default(), Instant::now());
    if samples.back().is_none_or(|&(time, _)| now >= time + SAMPLE_INTERVAL) {
        samples.push_back((now, progress));
    }
    if samples.len() > SAMPLES_LIMIT {
        samples.pop_front();
    }
    let &(then, before) = samples.front()?;
    (progress > before && now >= then + SAMPLE_INTERVAL)
        .then(|| (now - then).as_secs_f64() * (1.0 - progress) / (progress - before))
}
