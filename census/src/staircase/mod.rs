//! The `staircase` census: the classes of a misère closure, heap by heap.
//!
//! For each heap there is a layer of [`outcomes`], and then [`rows`] that sort the positions into
//! classes, and on request [`questions`]. [`genera`] and [`quotients`] cover ranges of heaps. The
//! outcomes are planned in [`tiers`], and far up they are read from stored [`sections`].

mod costs;
mod planning;
mod plot;
mod retired;
mod stages;
mod sweep;
mod tables;
mod tiers;

use gamesweep_shared::budget::Budget;
use gamesweep_shared::octal::closure::Bounds;
use gamesweep_shared::octal::misere::{self, Fixed, Scope, Search, Solver};
use gamesweep_shared::octal::{self, Game};
use serde::Deserialize;
use serde_json::{Value, json};

use self::stages::step::Method;
use self::stages::{genera, outcomes, questions, quotients, rows, sections, surveys};
pub use self::sweep::Staircase;
use self::tiers::PlannedTier;
use crate::contract::plot::{Plot, Record};
use crate::contract::*;
use crate::heap_games::{Rules, plan_with_rules};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameters {
    game: String,
    to: u64,
    positions: Option<u64>,
    tests: Option<u64>,
    method: Option<Method>,
}

/// The closure that is meant when none is named.
const CUT_CLOSURE: (usize, usize) = (3, 2);

impl Census for Staircase {
    const NAME: &str = "staircase";
    const KINDS: &[Kind] = &[
        Kind::concatenated::<outcomes::Outcomes>(),
        Kind::folded::<surveys::Surveys>(),
        Kind::concatenated::<sections::Sections>(),
        Kind::folded::<rows::Rows>(),
        Kind::folded::<genera::Genera>(),
        Kind::folded::<quotients::Quotients>(),
        Kind::folded::<questions::Questions>(),
        Kind::concatenated::<Rules>(),
    ];
    const RETIRED: &[Retired<Self>] = retired::RETIRED;
    const TABLES: &[Table<Self>] = tables::TABLES;
    type Parameters = Parameters;

    fn new(parameters: Parameters) -> Result<Self, BadParameters> {
        let Parameters { game, to, positions, tests, method } = parameters;
        let game = game.parse::<Game>().map_err(bad)?;
        let positions = positions.unwrap_or(CUT_CLOSURE.0 as u64);
        let bounds = Bounds::new(to, positions, tests.unwrap_or(CUT_CLOSURE.1 as u64));
        let bounds = bounds.map_err(|error| {
            BadParameters(format!("{error}. For example: --to 40 --positions 3 --tests 2"))
        })?;
        game.check_listable(to).map_err(|error| bad(format!("{error}. Give a smaller --to")))?;
        let tier = |heaps| PlannedTier::new(heaps, &game, bounds.heaps());
        let tiers = misere::tiers(bounds.heap).into_iter().map(tier).collect();
        Ok(Self { game, bounds, method: method.unwrap_or_default(), tiers })
    }

    fn parameters(&self) -> Value {
        json!({
            "game": self.game.to_string(),
            "to": self.bounds.heap,
            "positions": self.bounds.positions,
            "tests": self.bounds.tests,
            "method": self.method,
        })
    }

    fn arguments(&self) -> Vec<String> {
        let Bounds { heap, positions, tests } = self.bounds;
        let is_named = (positions, tests) != CUT_CLOSURE;
        let words = [
            texts([&self.game]),
            flag("--to", Some(heap)),
            flag("--positions", is_named.then_some(positions)),
            flag("--tests", is_named.then_some(tests)),
            flag("--method", (self.method == Method::Search).then_some("search")),
        ];
        words.concat()
    }

    fn plan(&self, plan: &mut Plan) -> Result<(), ReadError> {
        plan_with_rules(std::slice::from_ref(&self.game), plan, |plan| self.want_all(plan))
    }

    fn plot(&self, rows: &[Record]) -> Plot {
        plot::plot(self, rows)
    }

    fn self_test() -> SelfTest {
        let (game, budget) = ("0.137".parse::<Game>()?, Budget::unlimited());
        let fixed = Fixed { levels: Some(5), middle_heaps: Some(2), ..Fixed::default() };
        let mut solver =
            Solver::new(&Scope { game: game.clone(), count: 3, largest: 9 }, fixed, &budget)?;
        let mut search = Search::new(&game, &budget)?;
        for heap in 1..=9 {
            is_known("a layer", solver.layer(heap, &budget)?, search.layer(3, heap, &budget)?)?;
        }
        let order = octal::quotients(&game, 9, &budget)?.get(8).map(|quotient| quotient.order);
        is_known("the quotient at heap 9", order, Some(12))?;
        is_known("heap 9", octal::genus(&game, 9, &budget)?.to_string(), "3^1431")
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

impl Staircase {
    /// Costs are in microseconds.
    fn want_all(&self, plan: &mut Plan) -> Result<(), ReadError> {
        // Until the surveys are in, no outcomes start, and the work to come counts as endless.
        let is_surveyed = self.method == Method::Search || self.want_surveys(plan);
        plan.later(if is_surveyed { 0.0 } else { 1e30 });
        // What follows from finished layers comes first, so that the table grows as the sweep runs.
        let (mut layers, mut is_next, mut quotients_go_on) = (Vec::new(), true, true);
        for heap in 1..=self.bounds.heap {
            let (step, bounds) = (self.step(heap), self.bounds.at(heap));
            if genera::range_of(heap).start() == &heap {
                plan.want_if(is_next, genera::stage(&self.game, heap), genera::COST);
            }
            if quotients_go_on && quotients::starts_range(heap) {
                quotients_go_on = quotients::want(plan, is_next, &self.game, heap)?;
            }
            layers.push(outcomes::key(&step));
            if self.method == Method::Search {
                let layer = outcomes::stage(&step, self.bounds.heap, None);
                plan.want_if(is_next, layer, costs::of_search(bounds));
            }
            is_next &= plan.outputs.contains(&layers[layers.len() - 1]);
            let inputs = if is_next { &layers[..] } else { &[] };
            let rows = rows::stage(&step, bounds, inputs, plan.outputs);
            let rows_key = rows.key.clone();
            plan.want_if(is_next, rows, rows::cost(bounds));
            if plan.is_requested("questions") {
                let stage = questions::stage(&step, inputs, rows_key, plan.outputs);
                plan.want_if(is_next, stage, questions::COST);
            }
        }
        if self.method == Method::Diagram { self.want_outcomes(plan, is_surveyed) } else { Ok(()) }
    }
}
