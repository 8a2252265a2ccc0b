//! The `recipes` census: for each ruleset, the three clauses and the sums that the recipe gets wrong.
//!
//! All sums of a ruleset share one table of positions, so a ruleset is one stage of one unit.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    BadParameters, Census, Context, Folded, Kind, Malformed, Outputs, Plan, ReadError, RowSink,
    ShardError, Stage, StageKind, Sweep, Table, read_parameters,
};
use gamesweep_shared::budget::Budget;
use gamesweep_shared::sums::{self, Report, Ruleset, Sums};

pub struct Recipes;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Parameters {
    #[serde(default)]
    rulesets: Vec<String>,
    heaps: Option<u64>,
    to: Option<u64>,
}

impl Census for Recipes {
    fn name(&self) -> &'static str {
        "recipes"
    }

    fn sweep(&self, parameters: &Value) -> Result<Box<dyn Sweep>, BadParameters> {
        let Parameters { rulesets, heaps, to } = read_parameters(parameters)?;
        let rulesets: Result<Vec<Ruleset>, _> = rulesets.iter().map(|name| name.parse()).collect();
        let named = rulesets.map_err(|error| BadParameters(error.to_string()))?;
        let mut rulesets = Vec::new();
        for ruleset in Ruleset::all().filter(|it| named.is_empty() || named.contains(it)) {
            let [fewest, most, largest] = ruleset.default_sums().bounds();
            let (fewest, most) = heaps.map_or((fewest, most), |heaps| (0, heaps));
            let sums = Sums::new(fewest, most, to.unwrap_or(largest)).map_err(|error| {
                BadParameters(format!("for {ruleset}, {error}. For example: --heaps 3 --to 20"))
            })?;
            rulesets.push((ruleset, sums));
        }
        Ok(Box::new(Proposals { rulesets, heaps, to }))
    }

    fn kinds(&self) -> Vec<Kind> {
        vec![Kind::folded::<Check>()]
    }

    fn self_test(&self) -> Result<(), String> {
        let ruleset = Ruleset::FibonacciBoardCap;
        let report = ruleset.check(ruleset.default_sums(), &Budget::unlimited());
        match report.map_err(|error| error.to_string())? {
            Report { sums: 66, wrong_outcomes, .. } if wrong_outcomes.count == 12 => Ok(()),
            _ => Err(format!("{ruleset} is not wrong on 12 of 66 sums")),
        }
    }
}

struct Proposals {
    rulesets: Vec<(Ruleset, Sums)>,
    heaps: Option<u64>,
    to: Option<u64>,
}

const TABLES: &[Table] = &[
    Table {
        name: "rulesets",
        columns: &[
            "ruleset",
            "locality",
            "isolation",
            "passes_turn",
            "missing",
            "sums",
            "wrong",
            "smallest",
            "wrong_outcomes",
            "wrong_values",
        ],
        on_request: false,
    },
    Table {
        name: "witnesses",
        columns: &["ruleset", "clause", "sum", "witness"],
        on_request: false,
    },
];

/// `1+2`, or `0` for the empty sum.
fn written(heaps: &[u32]) -> String {
    let heaps: Vec<String> = heaps.iter().map(u32::to_string).collect();
    if heaps.is_empty() { "0".into() } else { heaps.join("+") }
}

impl Sweep for Proposals {
    fn parameters(&self) -> Value {
        let names: Vec<_> = self.rulesets.iter().map(|(ruleset, _)| ruleset.to_string()).collect();
        let mut parameters = json!({"rulesets": names});
        for (name, bound) in [("heaps", self.heaps), ("to", self.to)] {
            bound.into_iter().for_each(|bound| parameters[name] = bound.into());
        }
        parameters
    }

    fn arguments(&self) -> Vec<String> {
        let mut words = vec!["recipes".to_owned()];
        words.extend(self.rulesets.iter().map(|(ruleset, _)| ruleset.to_string()));
        for (flag, bound) in [("--heaps", self.heaps), ("--to", self.to)] {
            words.extend(bound.into_iter().flat_map(|bound| [flag.into(), bound.to_string()]));
        }
        words
    }

    fn tables(&self) -> &'static [Table] {
        TABLES
    }

    fn plan(&self, plan: &mut Plan) -> Result<(), ReadError> {
        // Splitting makes by far the most positions, so that ruleset waits for the others.
        let (splitting, others): (Vec<_>, Vec<_>) =
            self.rulesets.iter().partition(|(ruleset, _)| *ruleset == Ruleset::TopEntails);
        for &(ruleset, sums) in others.into_iter().chain(splitting) {
            let stage = Stage::new::<Check>(&Question::new(ruleset, sums), ruleset.to_string(), 1);
            plan.want(stage, sums.count() as f64);
        }
        Ok(())
    }

    fn rows(
        &self,
        table: &str,
        outputs: &dyn Outputs,
        sink: &mut RowSink,
    ) -> Result<(), ReadError> {
        for &(ruleset, sums) in &self.rulesets {
            let Some(report) = outputs.folded::<Check>(&Question::new(ruleset, sums))? else {
                continue;
            };
            let Report { locality, isolation, passes_turn, wrong_outcomes, wrong_values, .. } =
                &report;
            if table == "witnesses" {
                let clauses = [
                    ("locality", locality),
                    ("isolation", isolation),
                    ("passes_turn", passes_turn),
                ];
                for (clause, witness) in clauses {
                    let Some(witness) = witness else { continue };
                    let (sum, account) = (written(&witness.sum), witness.account.as_str());
                    sink(vec![
                        ruleset.to_string().into(),
                        clause.into(),
                        sum.into(),
                        account.into(),
                    ])?;
                }
                continue;
            }
            let by_value = wrong_values.as_ref().filter(|_| ruleset.is_scored_by_value());
            let wrong = by_value.unwrap_or(wrong_outcomes);
            sink(vec![
                ruleset.to_string().into(),
                locality.is_none().into(),
                isolation.is_none().into(),
                passes_turn.is_none().into(),
                report.missing.map(|missing| missing.to_string()).into(),
                report.sums.into(),
                wrong.count.into(),
                wrong.smallest.as_deref().map(written).into(),
                wrong_outcomes.count.into(),
                wrong_values.as_ref().map(|wrong| wrong.count).into(),
            ])?;
        }
        Ok(())
    }

    fn smaller(&self) -> &'static str {
        "a smaller --heaps or --to, or other rulesets than top-entails"
    }
}

struct Check;

#[derive(Serialize, Deserialize)]
struct Question {
    ruleset: String,
    fewest_heaps: u64,
    most_heaps: u64,
    to: u64,
}

impl Question {
    fn new(ruleset: Ruleset, sums: Sums) -> Self {
        let [fewest_heaps, most_heaps, to] = sums.bounds();
        Self { ruleset: ruleset.to_string(), fewest_heaps, most_heaps, to }
    }

    fn read(&self) -> Result<(Ruleset, Sums), Malformed> {
        let sums = Sums::new(self.fewest_heaps, self.most_heaps, self.to);
        let read = self.ruleset.parse::<Ruleset>().and_then(|ruleset| Ok((ruleset, sums?)));
        read.map_err(|error| Malformed(error.to_string()))
    }
}

impl StageKind for Check {
    const NAME: &'static str = "recipes-check";
    const VERSION: u32 = 1;
    type Parameters = Question;
}

impl Folded for Check {
    type Partial = Report;

    fn compute(
        question: &Question,
        _: Range<u64>,
        context: &Context,
    ) -> Result<Report, ShardError> {
        let (ruleset, sums) = question.read()?;
        ruleset.check(sums, context.budget).map_err(|error| match error {
            sums::Error::Stopped(stop) => stop.into(),
            error => ShardError::Failed(format!("{ruleset}: {error}")),
        })
    }

    fn validate(question: &Question, _: Range<u64>, report: &Report) -> Result<(), Malformed> {
        let mut counts = report.wrong_values.iter().chain([&report.wrong_outcomes]);
        let is_sound = report.sums == question.read()?.1.count()
            && counts.all(|it| it.count <= report.sums && (it.count > 0) == it.smallest.is_some());
        if is_sound { Ok(()) } else { Err(Malformed("the counts of sums do not fit".into())) }
    }

    /// There is one unit, so nothing is ever folded in.
    fn fold(_: &mut Report, _: Report) {}
}
