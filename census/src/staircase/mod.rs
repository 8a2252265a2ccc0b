//! The `staircase` census: the classes of a misère closure, heap by heap.
//!
//! For each heap there is a layer of [`outcomes`], and then [`rows`] that sort the positions into
//! classes, and on request [`questions`]. [`genera`] and [`quotients`] cover blocks of heaps. None
//! of their keys holds the sweep's last heap, so a longer sweep uses all that a shorter one stored.
//! The outcomes are planned in [`tiers`], and far up they are read from stored [`sections`].

mod costs;
mod genera;
mod outcomes;
mod questions;
mod quotients;
mod retired;
mod rows;
mod sections;
mod surveys;
mod tables;
mod tiers;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::tiers::PlannedTier;
use super::{
    BadParameters, Census, Foresight, Kind, Malformed, Outputs, Plan, ReadError, RowSink,
    ShardError, Sweep, Table, read_parameters,
};
use gamesweep_shared::budget::Budget;
use gamesweep_shared::octal::closure::Bounds;
use gamesweep_shared::octal::misere::{self, Fixed, Scope, Search, Solver};
use gamesweep_shared::octal::rules::Heap;
use gamesweep_shared::octal::{self, Game};

pub struct Staircase;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Method {
    #[default]
    Diagram,
    Search,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Parameters {
    game: String,
    to: u64,
    positions: Option<u64>,
    tests: Option<u64>,
    method: Option<Method>,
}

/// The closure that is meant when none is named.
const CUT_CLOSURE: (usize, usize) = (3, 2);

impl Census for Staircase {
    fn name(&self) -> &'static str {
        "staircase"
    }

    fn sweep(&self, parameters: &Value) -> Result<Box<dyn Sweep>, BadParameters> {
        let Parameters { game, to, positions, tests, method } = read_parameters(parameters)?;
        let game = game.parse::<Game>().map_err(|error| BadParameters(error.to_string()))?;
        let positions = positions.unwrap_or(CUT_CLOSURE.0 as u64);
        let shape = Bounds::new(to, positions, tests.unwrap_or(CUT_CLOSURE.1 as u64));
        let shape = shape.map_err(|error| {
            BadParameters(format!("{error}. For example: --to 40 --positions 3 --tests 2"))
        })?;
        let tier = |heaps| PlannedTier::new(heaps, game.to_string(), shape.heaps());
        let tiers = misere::tiers(shape.heap).into_iter().map(tier).collect();
        Ok(Box::new(Steps { game, shape, method: method.unwrap_or_default(), tiers }))
    }

    fn kinds(&self) -> Vec<Kind> {
        vec![
            Kind::concatenated::<outcomes::Outcomes>(),
            Kind::folded::<surveys::Surveys>(),
            Kind::concatenated::<sections::Sections>(),
            Kind::folded::<rows::Rows>(),
            Kind::folded::<genera::Genera>(),
            Kind::folded::<quotients::Quotients>(),
            Kind::folded::<questions::Questions>(),
        ]
    }

    fn retired_kinds(&self) -> &'static [&'static str] {
        retired::KINDS
    }

    fn self_test(&self) -> Result<(), String> {
        let check = || -> Result<bool, Box<dyn std::error::Error>> {
            let (game, budget) = ("0.137".parse::<Game>()?, Budget::unlimited());
            let fixed = Fixed { levels: Some(5), middle_heaps: Some(2), ..Fixed::default() };
            let (mut solver, mut search) = (
                Solver::new(&Scope { game: game.clone(), count: 3, largest: 9 }, fixed, &budget)?,
                Search::new(&game, &budget)?,
            );
            let mut agree = true;
            for heap in 1..=9 {
                agree &= solver.layer(heap, &budget)? == search.layer(3, heap, &budget)?;
            }
            let order = octal::quotients(&game, 9, &budget)?.get(8).map(|quotient| quotient.order);
            Ok(agree
                && order == Some(12)
                && octal::genus(&game, 9, &budget)?.to_string() == "3^1431")
        };
        match check() {
            Ok(true) => Ok(()),
            Ok(false) => Err("Dawson's chess to heap 9 does not have its known values".into()),
            Err(error) => Err(error.to_string()),
        }
    }
}

/// A staircase with checked parameters.
struct Steps {
    game: Game,
    /// The closure at the last heap.
    shape: Bounds,
    method: Method,
    tiers: Vec<PlannedTier>,
}

/// A closure at one heap, as it stands in the keys of rows and of questions.
#[derive(Serialize, Deserialize)]
pub struct Step {
    game: String,
    method: Method,
    positions: u64,
    tests: u64,
    heap: u64,
}

impl Step {
    fn shape(&self) -> Result<Bounds, Malformed> {
        Bounds::new(self.heap, self.positions, self.tests).map_err(malformed)
    }
}

fn malformed(cause: impl ToString) -> Malformed {
    Malformed(cause.to_string())
}

fn require(holds: bool, otherwise: &str) -> Result<(), Malformed> {
    if holds { Ok(()) } else { Err(malformed(otherwise)) }
}

impl From<octal::Error> for ShardError {
    fn from(error: octal::Error) -> Self {
        match error {
            octal::Error::Stopped(stop) => Self::Stopped(stop),
            refusal => Self::Failed(refusal.to_string()),
        }
    }
}

impl Steps {
    fn step(&self, heap: Heap) -> Step {
        Step {
            game: self.game.to_string(),
            method: self.method,
            positions: self.shape.positions as u64,
            tests: self.shape.tests as u64,
            heap: heap.into(),
        }
    }
}

impl Sweep for Steps {
    fn parameters(&self) -> Value {
        json!({
            "game": self.game.to_string(),
            "to": self.shape.heap,
            "positions": self.shape.positions,
            "tests": self.shape.tests,
            "method": self.method,
        })
    }

    fn arguments(&self) -> Vec<String> {
        let Bounds { heap, positions, tests } = self.shape;
        let mut words = format!("staircase {} --to {heap}", self.game);
        if (positions, tests) != CUT_CLOSURE {
            words += &format!(" --positions {positions} --tests {tests}");
        }
        if self.method == Method::Search {
            words += " --method search";
        }
        words.split(' ').map(String::from).collect()
    }

    fn tables(&self) -> &'static [Table] {
        tables::TABLES
    }

    /// Costs are in microseconds.
    fn plan(&self, plan: &mut Plan) -> Result<(), ReadError> {
        if self.method == Method::Diagram {
            retired::keep(plan, self);
        }
        // Until the surveys are in, no outcomes start, and the work to come counts as endless.
        let is_surveyed = self.method == Method::Search || self.want_surveys(plan);
        plan.later(if is_surveyed { 0.0 } else { 1e30 });
        // What follows from finished layers comes first, so that the table grows as the sweep runs.
        let (mut layers, mut is_next, mut quotients_go_on) = (Vec::new(), true, true);
        for heap in 1..=self.shape.heap {
            let (step, shape) = (self.step(heap), self.shape.at(heap));
            if genera::block_of(heap).start() == &heap {
                plan.want_if(is_next, genera::stage(&self.game, heap), genera::COST);
            }
            if quotients_go_on && quotients::starts_block(heap) {
                quotients_go_on = quotients::want(plan, is_next, &self.game, heap)?;
            }
            layers.push(outcomes::key(&step));
            if self.method == Method::Search {
                let layer = outcomes::stage(&step, self.shape.heap, None);
                plan.want_if(is_next, layer, costs::of_search(shape));
            }
            is_next &= plan.outputs.contains(&layers[layers.len() - 1]);
            let inputs = if is_next { &layers[..] } else { &[] };
            let rows = rows::stage(&step, shape, inputs, plan.outputs);
            let rows_key = rows.key.clone();
            plan.want_if(is_next, rows, rows::cost(shape));
            if plan.is_requested("questions") {
                let stage = questions::stage(&step, inputs, rows_key, plan.outputs);
                plan.want_if(is_next, stage, questions::COST);
            }
        }
        if self.method == Method::Diagram { self.want_outcomes(plan, is_surveyed) } else { Ok(()) }
    }

    fn rows(
        &self,
        table: &str,
        outputs: &dyn Outputs,
        sink: &mut RowSink,
    ) -> Result<(), ReadError> {
        match table {
            "steps" => tables::steps(self, outputs, sink),
            "classes" => tables::classes(self, outputs, sink),
            "questions" => tables::questions(self, outputs, sink),
            _ => Err(ReadError::Failed(format!("a staircase has no table {table:?}"))),
        }
    }

    fn forecast(&self, outputs: &dyn Outputs, memory: u64) -> Result<Foresight, ReadError> {
        self.foresee(outputs, memory)
    }

    fn smaller(&self) -> &'static str {
        match self.method {
            Method::Diagram => "a smaller --to, --positions or --tests",
            Method::Search => "--method diagram, or a smaller --to, --positions or --tests",
        }
    }
}
