//! The check of one ruleset. All its sums share one table of positions, so it is one unit.

use gamesweep_shared::sums::{self, Report, Ruleset, Sums};
use serde::{Deserialize, Serialize};

use crate::contract::*;

pub struct Check;

#[derive(Serialize, Deserialize)]
pub struct Asked {
    ruleset: String,
    fewest_heaps: u64,
    most_heaps: u64,
    to: u64,
}

impl Asked {
    pub fn new(ruleset: Ruleset, sums: Sums) -> Self {
        let [fewest_heaps, most_heaps, to] = sums.bounds();
        Self { ruleset: ruleset.to_string(), fewest_heaps, most_heaps, to }
    }

    fn read(&self) -> Result<(Ruleset, Sums), Malformed> {
        let sums = Sums::new(self.fewest_heaps, self.most_heaps, self.to);
        let read = self.ruleset.parse::<Ruleset>().and_then(|ruleset| Ok((ruleset, sums?)));
        read.map_err(malformed)
    }
}

stage_kind!(Check(Asked) = "recipes-check", version 1);

impl Undivided for Check {
    type Output = Report;

    fn compute(asked: &Asked, context: &Context) -> Result<Report, ShardError> {
        let (ruleset, sums) = asked.read()?;
        ruleset.check(sums, context.budget).map_err(|error| match error {
            sums::Error::Stopped(stop) => stop.into(),
            error => ShardError::Failed(format!("{ruleset}: {error}")),
        })
    }

    fn validate(asked: &Asked, report: &Report) -> Result<(), Malformed> {
        let mut counts = report.wrong_values.iter().chain([&report.wrong_outcomes]);
        let is_sound = report.sums == asked.read()?.1.count()
            && counts.all(|it| it.count <= report.sums && (it.count > 0) == it.smallest.is_some());
        require(is_sound, "the counts of sums do not fit")
    }
}
