//! What the sweeps wait for, arranged so that a grant costs the same however many stages there are.

use std::collections::BTreeMap;

use super::stage::Stage;
use super::{Demand, Scheduler};
use crate::ids::{Fingerprint, SweepId};

/// A grant looks at a sweep's stages only until it has seen this many that are not begun.
const LOOK_AHEAD: usize = 128;

#[derive(Default)]
pub(super) struct Demands {
    pub all: Vec<Demand>,
    by_stage: BTreeMap<Fingerprint, Wanted>,
    /// For each active demand, the stages that were unfinished a moment ago. `None` until it is needed.
    queues: Option<Vec<(SweepId, Vec<Fingerprint>)>>,
}

/// A stage that several sweeps share runs if any does, and is checked as the strictest asks.
#[derive(Default)]
struct Wanted {
    is_active: bool,
    checks_all: bool,
}

/// The next stages of a sweep, those with the fewest running shards first.
pub(super) struct Queue<'a> {
    pub sweep: SweepId,
    pub stages: Vec<(Fingerprint, &'a Stage)>,
    pub running: usize,
}

impl Demands {
    pub fn new(all: Vec<Demand>) -> Self {
        let mut by_stage = BTreeMap::<_, Wanted>::new();
        for demand in &all {
            for &stage in &demand.stages {
                let wanted = by_stage.entry(stage).or_default();
                wanted.is_active |= demand.active;
                wanted.checks_all |= demand.checks_all;
            }
        }
        Self { all, by_stage, queues: None }
    }

    pub fn checks_all(&self, stage: Fingerprint) -> bool {
        self.by_stage.get(&stage).is_none_or(|wanted| wanted.checks_all)
    }

    pub fn is_paused(&self, stage: Fingerprint) -> bool {
        self.by_stage.get(&stage).is_some_and(|wanted| !wanted.is_active)
    }

    pub fn active(&self) -> impl Iterator<Item = &Demand> {
        self.all.iter().filter(|demand| demand.active)
    }

    pub fn forget_queues(&mut self) {
        self.queues = None;
    }

    pub fn make_queues(&mut self, stages: &BTreeMap<Fingerprint, Stage>) {
        if self.queues.is_none() {
            let is_unfinished =
                |id: &Fingerprint| stages.get(id).is_some_and(|it| !it.is_complete());
            let queue =
                |it: &Demand| (it.sweep, it.stages.iter().copied().filter(is_unfinished).collect());
            self.queues = Some(self.active().map(queue).collect());
        }
    }
}

impl Scheduler {
    /// Of the active sweeps that have work. The one with the fewest running shards comes first.
    pub(super) fn queues(&self) -> Vec<Queue<'_>> {
        let queues = self.demands.queues.iter().flatten().map(|(sweep, it)| self.queue(*sweep, it));
        let mut queues = Vec::from_iter(queues.filter(|queue| !queue.stages.is_empty()));
        queues.sort_by_key(|queue| (queue.running, self.last_served.get(&queue.sweep).copied()));
        queues
    }

    fn queue(&self, sweep: SweepId, ids: &[Fingerprint]) -> Queue<'_> {
        let open = ids.iter().filter_map(|id| Some((*id, self.stages.get(id)?)));
        let mut unbegun = 0;
        let near = open.filter(|(_, stage)| !stage.is_complete()).take_while(|(_, stage)| {
            unbegun += usize::from(stage.pieces.is_empty());
            unbegun <= LOOK_AHEAD
        });
        let mut stages = Vec::from_iter(near);
        stages.sort_by_key(|(_, stage)| stage.running);
        // A result with no majority stops the sweep. Only the stage in doubt may go on to settle it.
        if stages.iter().any(|(_, stage)| stage.is_undecided()) {
            stages.retain(|(_, stage)| stage.is_undecided());
        }
        Queue { sweep, running: stages.iter().map(|(_, stage)| stage.running).sum(), stages }
    }
}
