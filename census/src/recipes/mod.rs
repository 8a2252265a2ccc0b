//! The `recipes` census: for each ruleset, the three clauses and the sums that the recipe gets wrong.

mod stage;
mod tables;

use gamesweep_shared::budget::Budget;
use gamesweep_shared::sums::{Report, Ruleset, Sums};
use serde::Deserialize;
use serde_json::{Value, json};

use self::stage::{Asked, Check};
use crate::contract::*;

pub struct Recipes {
    rulesets: Vec<(Ruleset, Sums)>,
    heaps: Option<u64>,
    to: Option<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameters {
    #[serde(default)]
    rulesets: Vec<String>,
    heaps: Option<u64>,
    to: Option<u64>,
}

impl Census for Recipes {
    const NAME: &str = "recipes";
    const KINDS: &[Kind] = &[Kind::folded::<Check>()];
    const TABLES: &[Table<Self>] = tables! {
        "rulesets" (
            ruleset: Text, locality: Truth, isolation: Truth, passes_turn: Truth, missing: Text,
            sums: Count, wrong: Count, smallest: Position, wrong_outcomes: Count,
            wrong_values: Count,
        ) => |it, from, to| it.rows(tables::ruleset, from, to),
        "witnesses" (ruleset: Text, clause: Text, sum: Position, witness: Text)
            => |it, from, to| it.rows(tables::witnesses, from, to),
    };
    type Parameters = Parameters;

    fn new(Parameters { rulesets, heaps, to }: Parameters) -> Result<Self, BadParameters> {
        let named = rulesets.iter().map(|name| name.parse().map_err(bad));
        let (named, mut rulesets) = (named.collect::<Result<Vec<Ruleset>, _>>()?, Vec::new());
        for ruleset in Ruleset::all().filter(|it| named.is_empty() || named.contains(it)) {
            let [fewest, most, largest] = ruleset.default_sums().bounds();
            let (fewest, most) = heaps.map_or((fewest, most), |heaps| (0, heaps));
            let sums = Sums::new(fewest, most, to.unwrap_or(largest)).map_err(|error| {
                bad(format!("for {ruleset}, {error}. For example: --heaps 3 --to 20"))
            })?;
            rulesets.push((ruleset, sums));
        }
        Ok(Self { rulesets, heaps, to })
    }

    fn parameters(&self) -> Value {
        let mut parameters = json!({"rulesets": self.names()});
        for (name, bound) in [("heaps", self.heaps), ("to", self.to)] {
            bound.into_iter().for_each(|bound| parameters[name] = bound.into());
        }
        parameters
    }

    fn arguments(&self) -> Vec<String> {
        [self.names(), flag("--heaps", self.heaps), flag("--to", self.to)].concat()
    }

    fn smaller(&self) -> &'static str {
        "a smaller --heaps or --to, or other rulesets than top-entails"
    }

    fn plan(&self, plan: &mut Plan) -> Result<(), ReadError> {
        // Splitting makes by far the most positions, so that ruleset waits for the others.
        let (splitting, others): (Vec<_>, Vec<_>) =
            self.rulesets.iter().partition(|(ruleset, _)| *ruleset == Ruleset::TopEntails);
        for &(ruleset, sums) in others.into_iter().chain(splitting) {
            let stage = Stage::new::<Check>(&Asked::new(ruleset, sums), ruleset.to_string(), 1);
            plan.want(stage, sums.count() as f64);
        }
        Ok(())
    }

    fn plot(&self, rows: &[plot::Record]) -> plot::Plot {
        tables::plot(rows)
    }

    fn self_test() -> SelfTest {
        let ruleset = Ruleset::FibonacciBoardCap;
        let report = ruleset.check(ruleset.default_sums(), &Budget::unlimited())?;
        is_known("fibonacci-board-cap", (report.wrong_outcomes.count, report.sums), (12, 66))
    }
}

impl Recipes {
    fn names(&self) -> Vec<String> {
        texts(self.rulesets.iter().map(|(ruleset, _)| ruleset))
    }

    fn rows(
        &self,
        rows: fn(Ruleset, &Report) -> Vec<Row>,
        outputs: &dyn Outputs,
        sink: &mut RowSink,
    ) -> Result<(), ReadError> {
        self.rulesets.iter().try_for_each(|&(ruleset, sums)| {
            let report = outputs.folded::<Check>(&Asked::new(ruleset, sums))?;
            report.iter().flat_map(|report| rows(ruleset, report)).try_for_each(&mut *sink)
        })
    }
}
