//! The `companies` census: the finite groups that a pool generates, and what each can tell apart.

mod stages;

use gamesweep_shared::budget::Budget;
use gamesweep_shared::partizan::companies::{self, Company, MAX_COMPANIES};
use gamesweep_shared::partizan::pool::Members;
use serde::Deserialize;
use serde_json::{Value, json};

use self::stages::{Describe, FindGroups, Generated};
use crate::contract::plot::*;
use crate::contract::*;
use crate::forms::checked_pool;

pub struct Companies {
    of: Generated,
    /// The size of the pool.
    values: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameters {
    pool: String,
    generators: Option<u64>,
}

const USUAL_GENERATORS: u64 = 2;
/// A group that needs more has more subgroups than are listed.
const MAX_GENERATORS: u64 = 64;

impl Census for Companies {
    const NAME: &str = "companies";
    const KINDS: &[Kind] = &[Kind::folded::<FindGroups>(), Kind::folded::<Describe>()];
    const TABLES: &[Table<Self>] = tables! {
        "companies" (generators: List, order: Count, closed_under_options: Truth, classes: Count)
            => Self::companies,
        "summary" (
            values: Count, finite_order: Count, undecided: Count, companies: Count,
            closed_under_options: Count, counterexamples: Count,
        ) => Self::summary,
    };
    type Parameters = Parameters;

    fn new(Parameters { pool, generators }: Parameters) -> Result<Self, BadParameters> {
        let generators = generators.unwrap_or(USUAL_GENERATORS);
        if !(1..=MAX_GENERATORS).contains(&generators) {
            return Err(bad(format!(
                "--generators {generators} is not from 1 to {MAX_GENERATORS}. For example: --generators 3"
            )));
        }
        let Members { name: pool, list, .. } = checked_pool(&pool)?;
        Ok(Self { of: Generated { pool, generators }, values: list.len() as u64 })
    }

    fn parameters(&self) -> Value {
        json!(self.of)
    }

    fn arguments(&self) -> Vec<String> {
        [flag("--pool", Some(&self.of.pool)), flag("--generators", Some(self.of.generators))]
            .concat()
    }

    fn smaller(&self) -> &'static str {
        "fewer --generators, or a smaller pool"
    }

    fn plan(&self, plan: &mut Plan) -> Result<(), ReadError> {
        let find = Stage::new::<FindGroups>(&self.of, "groups".into(), 1);
        let inputs = vec![find.key.clone()];
        plan.want(find, 1.0);
        let Some(groups) = plan.outputs.folded::<FindGroups>(&self.of)? else {
            plan.later(3.0);
            return Ok(());
        };
        if groups.is_cut {
            plan.limit = Some(format!(
                "only the first {MAX_COMPANIES} companies are listed; ask for {}",
                self.smaller()
            ));
        }
        let stage =
            Stage::new::<Describe>(&self.of, "classes".into(), groups.generators.len() as u64);
        plan.want(Stage { grain: 64, inputs, ..stage }, 3.0);
        Ok(())
    }

    fn plot(&self, rows: &[Record]) -> Plot {
        let dots = |is_open, name, colour| {
            let rows = rows.iter().filter(|row| row.is_false("closed_under_options") == is_open);
            Mark::Dots.series(
                name,
                colour,
                points(&Vec::from_iter(rows.copied()), "order", "classes"),
            )
        };
        let chart = Chart {
            x: ("order of the company", Spacing::Logarithmic),
            y: ("classes", Spacing::Even),
            height: 320.0,
            series: vec![
                dots(true, "not closed", BLUE),
                dots(false, "closed under options", ORANGE),
            ],
            marked: None,
        };
        let subtitle =
            format!("How many of {} values each can tell apart", count(self.values as f64));
        Plot::new("Companies", subtitle, vec![Part::Chart(chart)])
    }

    fn self_test() -> SelfTest {
        let mut companies =
            companies::Companies::new(Members::read("day2", &Budget::unlimited())?)?;
        let groups = companies.groups(3)?.generators;
        is_known("day2", (groups.len(), companies.describe(&groups[1])?.classes), (8, 9))
    }
}

impl Companies {
    fn companies(&self, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
        let companies = outputs.folded::<Describe>(&self.of)?.unwrap_or_default();
        companies.into_values().try_for_each(|it| {
            let generators = if it.order == 1 { "0".into() } else { Cell::list(it.generators) };
            sink(row![generators, it.order, it.is_closed_under_options, it.classes])
        })
    }

    /// The claim is that the companies closed under options are the nimbers below a power of two.
    fn summary(&self, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
        let (Some(groups), Some(companies)) =
            (outputs.folded::<FindGroups>(&self.of)?, outputs.folded::<Describe>(&self.of)?)
        else {
            return Ok(());
        };
        let count = |holds: fn(&&Company) -> bool| companies.values().filter(holds).count() as u64;
        sink(row![
            self.values,
            groups.finite,
            groups.undecided,
            companies.len() as u64,
            count(|it| it.is_closed_under_options),
            count(|it| it.is_closed_under_options != it.is_nimbers),
        ])
    }
}
