//! Which stages a sweep wants, given the outputs that exist.

use std::collections::BTreeMap;

use super::{Outputs, Stage, StageKey};

/// Filled by [`super::Census::plan`] whenever a stage finishes, so planning must be cheap.
/// The sweep is over when no stage is ready.
pub struct Plan<'a> {
    pub outputs: &'a dyn Outputs,
    /// The finished stages that the sweep rests on. They are kept, exported and verified with it.
    pub finished: Vec<StageKey>,
    /// Those of them that are retired and only gave hints, each with the stage whose check would repeat its work.
    pub hinting: BTreeMap<StageKey, StageKey>,
    /// The stages that can run now, most urgent first, with their costs.
    pub ready: Vec<(Stage, f64)>,
    pub finished_cost: f64,
    /// The cost of what cannot start yet.
    pub later_cost: f64,
    /// Set if the sweep ends short of what was asked: why, and what would help.
    pub limit: Option<String>,
    /// Set if all the ready stages only add to tables that an earlier release called finished. A
    /// finished sweep is then reopened, and has not lost stages.
    pub only_adds: bool,
    on_request: &'a [String],
}

impl<'a> Plan<'a> {
    /// `on_request` names the tables of that sort which somebody has asked for.
    pub fn new(outputs: &'a dyn Outputs, on_request: &'a [String]) -> Self {
        Self {
            outputs,
            finished: Vec::new(),
            hinting: BTreeMap::new(),
            ready: Vec::new(),
            finished_cost: 0.0,
            later_cost: 0.0,
            limit: None,
            only_adds: false,
            on_request,
        }
    }

    /// Asks for a stage, and says whether it is finished. It waits for its inputs by itself.
    ///
    /// Ask for every stage that the sweep reads, finished or not. `cost` is a guess at its work,
    /// in any unit that the whole sweep shares; it serves only for progress and time left.
    pub fn want(&mut self, stage: Stage, cost: f64) -> bool {
        if self.outputs.contains(&stage.key) {
            self.finished.push(stage.key);
            self.finished_cost += cost;
            return true;
        }
        if stage.inputs.iter().all(|input| self.outputs.contains(input)) {
            self.ready.push((stage, cost));
        } else {
            self.later(cost);
        }
        false
    }

    /// As [`Plan::want`], but a stage that may not start yet only counts as work to come.
    pub fn want_if(&mut self, may_start: bool, stage: Stage, cost: f64) -> bool {
        if may_start || self.outputs.contains(&stage.key) {
            return self.want(stage, cost);
        }
        self.later(cost);
        false
    }

    /// Counts work whose stages cannot be described yet.
    pub fn later(&mut self, cost: f64) {
        self.later_cost += cost;
    }

    /// Whether a table that is computed only on request is wanted.
    pub fn is_requested(&self, table: &str) -> bool {
        self.on_request.iter().any(|name| name == table)
    }
}
