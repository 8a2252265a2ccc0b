//! The `sylver` census: Sylver Coinage on every numerical semigroup up to a genus.

mod stages;
mod tables;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::stages::{Genus, PPositions, PairedList, Savings, Sizes, Summary};
use super::bare::Bare;
use super::{
    BadParameters, Catalog, Census, Kind, Outputs, Plan, ReadError, RowSink, Sweep, Table,
    read_parameters,
};
use gamesweep_shared::budget::Budget;
use gamesweep_shared::sylver::genera::MAX_GENUS;

pub struct Sylver;

impl Census for Sylver {
    fn name(&self) -> &'static str {
        "sylver"
    }

    fn sweep(&self, parameters: &Value) -> Result<Box<dyn Sweep>, BadParameters> {
        let SylverSweep { genus, list_from } = read_parameters(parameters)?;
        if !(1..=MAX_GENUS).contains(&genus) {
            return Err(BadParameters(format!(
                "genus {genus} is out of range: the census goes from 1 to {MAX_GENUS}. \
                 For example: --genus 30"
            )));
        }
        if let Some(first) = list_from.filter(|first| !(1..=genus).contains(first)) {
            return Err(BadParameters(format!(
                "--list-from {first} is out of range: it goes from 1 to the genus, {genus}. \
                 For example: --genus 16 --list-from 1"
            )));
        }
        Ok(Box::new(SylverSweep { genus, list_from: list_from.filter(|&first| first != genus) }))
    }

    fn kinds(&self) -> Vec<Kind> {
        vec![
            Kind::folded::<Sizes>(),
            Kind::concatenated::<PPositions>(),
            Kind::folded::<Summary>(),
            Kind::concatenated::<PairedList>(),
            Kind::folded::<Savings>(),
        ]
    }

    fn self_test(&self) -> Result<(), String> {
        let (sweep, mut bare) = (SylverSweep { genus: 12, list_from: None }, Bare::default());
        let catalog = Catalog::new(vec![Box::new(Self)]);
        bare.run(&catalog, &sweep, &[], &Budget::unlimited(), |stage| stage.units)
            .map_err(|error| error.to_string())?;
        let rows = bare.table(&sweep, "genera").map_err(|error| error.to_string())?;
        let found = rows.last().into_iter().flatten().map(ToString::to_string).collect::<Vec<_>>();
        let (found, expected) = (found.join(" "), "12 592 46 36 20 56 616 452 67 1");
        if found == expected { Ok(()) } else { Err(format!("found {found}, not {expected}")) }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SylverSweep {
    genus: u32,
    /// The first genus in the lists of positions, if that is not the last.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    list_from: Option<u32>,
}

impl SylverSweep {
    fn listed(&self) -> RangeInclusive<u32> {
        self.list_from.unwrap_or(self.genus)..=self.genus
    }
}

impl Sweep for SylverSweep {
    fn parameters(&self) -> Value {
        json!(self)
    }

    fn arguments(&self) -> Vec<String> {
        let mut words = vec!["sylver".into(), "--genus".into(), self.genus.to_string()];
        words.extend(
            self.list_from.into_iter().flat_map(|first| ["--list-from".into(), first.to_string()]),
        );
        words
    }

    fn tables(&self) -> &'static [Table] {
        tables::TABLES
    }

    fn plan(&self, plan: &mut Plan) -> Result<(), ReadError> {
        let mut sizes = None;
        for genus in (1..=self.genus).map(|genus| Genus { genus }) {
            // Positions grow about 1.63 times with each genus, and paired ones 1.3 times.
            let (all, paired) = (1.63f64.powi(genus.genus as i32), 1.3f64.powi(genus.genus as i32));
            if genus.genus % Sizes::STEP == 1 {
                plan.want(Sizes::stage(genus), paired);
                sizes = plan.outputs.folded::<Sizes>(&Sizes::covering(genus))?;
            }
            let savings = if plan.is_requested("striking") { 5.0 * all } else { 0.0 };
            let Some(layout) = sizes.as_ref().map(|sizes| sizes.layout(genus)) else {
                plan.later(all + savings);
                continue;
            };
            plan.want(PPositions::stage(genus, &layout), all);
            plan.want(Summary::stage(genus), 100.0 * paired);
            if plan.is_requested("paired") && self.listed().contains(&genus.genus) {
                plan.want(PairedList::stage(genus), 10.0 * paired);
            }
            if plan.is_requested("striking") {
                plan.want(Savings::stage(genus, &layout), savings);
            }
        }
        Ok(())
    }

    fn rows(
        &self,
        table: &str,
        outputs: &dyn Outputs,
        sink: &mut RowSink,
    ) -> Result<(), ReadError> {
        tables::rows(self, table, outputs, sink)
    }

    fn smaller(&self) -> &'static str {
        "a smaller --genus"
    }
}
