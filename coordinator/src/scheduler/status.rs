//! The status of sweeps and workers, and why work is stuck.

use super::piece::{Obstacle, Piece, Trouble};
use super::stage::Stage;
use super::state::Worker;
use super::{Profile, Scheduler};
use crate::ids::{Fingerprint, SweepId, WorkerId};

const PROBLEMS_LIMIT: usize = 20;

#[derive(Clone, Debug)]
pub struct StageStatus {
    pub stage: Fingerprint,
    pub title: String,
    pub units: u64,
    pub done_units: u64,
    pub running: usize,
    pub troubles: Vec<Trouble>,
}

#[derive(Clone, Debug, Default)]
pub struct SweepStatus {
    pub stages: Vec<StageStatus>,
    /// The sweep will get no further with the workers that are here.
    pub stopped: bool,
}

impl SweepStatus {
    pub fn lacks_only_memory(&self) -> bool {
        self.stages.iter().flat_map(|stage| &stage.troubles).all(Trouble::is_of_memory)
    }

    /// A line for each piece that is stuck, but one for a whole stage that is out of memory.
    pub fn problems(&self, smaller: Option<&str>) -> Vec<String> {
        let or_less = smaller.map(|smaller| format!(", or ask for {smaller}")).unwrap_or_default();
        let lines = |StageStatus { title, troubles, .. }: &StageStatus| {
            let (memory, others): (Vec<_>, Vec<_>) =
                troubles.iter().partition(|it| it.is_of_memory());
            let advised = |it| format!("{title}: {it}; give a worker more --memory{or_less}");
            let others = others.into_iter().map(|trouble| format!("{title}: {trouble}"));
            others.chain(memory.first().map(advised)).collect::<Vec<_>>()
        };
        self.stages.iter().flat_map(lines).take(PROBLEMS_LIMIT).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorkerState {
    Working,
    Idle,
    Silent,
    Quarantined,
}

#[derive(Clone, Debug)]
pub struct WorkerStatus {
    pub id: WorkerId,
    pub profile: Profile,
    pub state: WorkerState,
    pub running: usize,
    pub finished_shards: u64,
    pub finished_units: u64,
}

impl Scheduler {
    pub fn status(&self, sweep: SweepId) -> SweepStatus {
        let demands = self.demands.all.iter().filter(|demand| demand.sweep == sweep);
        let stages: Vec<_> = (demands.flat_map(|demand| &demand.stages))
            .filter_map(|&id| Some((id, self.stages.get(&id)?)))
            .collect();
        let stopped = stages.iter().any(|(_, stage)| stage.is_undecided())
            || (!stages.is_empty() && stages.iter().all(|(_, stage)| stage.blocked));
        let stages = stages.into_iter().map(|(id, stage)| StageStatus {
            stage: id,
            title: stage.definition.title.clone(),
            units: stage.definition.units,
            done_units: stage.done_units,
            running: if self.demands.is_paused(id) { 0 } else { stage.running },
            troubles: stage.troubles.clone(),
        });
        SweepStatus { stages: stages.collect(), stopped }
    }

    /// The active demands that will get no further with the workers that are here.
    pub fn stopped(&self) -> Vec<(SweepId, SweepStatus)> {
        let is_troubled = |id| self.stages.get(id).is_some_and(|it| !it.troubles.is_empty());
        let demands = self.demands.active().filter(|it| it.stages.iter().any(is_troubled));
        let statuses = demands.map(|demand| (demand.sweep, self.status(demand.sweep)));
        statuses.filter(|(_, status)| status.stopped).collect()
    }

    pub fn worker_statuses(&self) -> Vec<WorkerStatus> {
        let status = |(&id, worker): (&WorkerId, &Worker)| WorkerStatus {
            id,
            profile: worker.profile.clone(),
            state: match worker.running() {
                _ if self.is_quarantined(worker) => WorkerState::Quarantined,
                _ if self.is_silent(worker) => WorkerState::Silent,
                0 => WorkerState::Idle,
                _ => WorkerState::Working,
            },
            running: worker.running(),
            finished_shards: worker.finished_shards,
            finished_units: worker.finished_units,
        };
        self.workers.iter().map(status).collect()
    }

    pub(super) fn review_stages(&mut self) {
        let is_settled = self.now >= self.expecting_until;
        // A worker in quarantine will be back, so it counts.
        let workers: Vec<&Profile> = self.workers.values().map(|worker| &worker.profile).collect();
        for stage in self.stages.values_mut() {
            (stage.troubles, stage.blocked) =
                if is_settled { review(stage, &workers) } else { Default::default() };
        }
    }
}

fn review(stage: &Stage, workers: &[&Profile]) -> (Vec<Trouble>, bool) {
    let stuck = |(&start, piece): (&u64, &Piece)| trouble(start, piece, workers);
    let troubles: Vec<_> = stage.pieces.iter().filter_map(stuck).collect();
    let blocked = !troubles.is_empty()
        && troubles.len() == stage.pieces.len()
        && !workers.iter().any(|worker| Scheduler::may_cut(stage, worker));
    (troubles, blocked)
}

fn trouble(start: u64, piece: &Piece, workers: &[&Profile]) -> Option<Trouble> {
    if !piece.leases.is_empty() {
        return None;
    }
    let obstacles: Vec<_> = workers.iter().map(|w| piece.obstacle(w)).collect::<Option<_>>()?;
    let units = start..piece.end;
    if obstacles.contains(&Obstacle::Spoken) {
        let mut authors: Vec<_> = piece.opinions.iter().map(|o| o.author.clone()).collect();
        authors.sort();
        authors.dedup();
        Some(Trouble::NoMajority { units, authors })
    } else if obstacles.contains(&Obstacle::Failures) {
        Some(Trouble::Failing { units, error: piece.failures.error.clone() })
    } else {
        let (budget, needed) = piece.failures.shortage.filter(|_| !obstacles.is_empty())?;
        Some(Trouble::OutOfMemory { budget, needed })
    }
}
