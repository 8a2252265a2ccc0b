//! The `sylver` census: Sylver Coinage on every numerical semigroup up to a genus.

mod stages;
mod sweep;
mod tables;
#[cfg(test)]
mod tests;

use gamesweep_shared::budget::Budget;
use gamesweep_shared::sylver::genera::MAX_GENUS;
use serde_json::{Value, json};

use self::stages::{Genus, PPositions, PairedList, Savings, Sizes, Summary};
pub use self::sweep::Sylver;
use crate::contract::plot::*;
use crate::contract::*;

impl Census for Sylver {
    const NAME: &str = "sylver";
    const KINDS: &[Kind] = &[
        Kind::folded::<Sizes>(),
        Kind::concatenated::<PPositions>(),
        Kind::folded::<Summary>(),
        Kind::concatenated::<PairedList>(),
        Kind::folded::<Savings>(),
    ];
    const TABLES: &[Table<Self>] = tables::TABLES;
    type Parameters = Self;

    fn new(Self { genus, list_from }: Self) -> Result<Self, BadParameters> {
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
        Ok(Self { genus, list_from: list_from.filter(|&first| first != genus) })
    }

    fn parameters(&self) -> Value {
        json!(self)
    }

    fn arguments(&self) -> Vec<String> {
        [flag("--genus", Some(self.genus)), flag("--list-from", self.list_from)].concat()
    }

    fn plan(&self, plan: &mut Plan) -> Result<(), ReadError> {
        let (mut sizes, mut tables) = (None, Vec::new());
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
            tables.push((Summary::stage(genus), 100.0 * paired));
            if plan.is_requested("paired") && self.listed().contains(&genus.genus) {
                tables.push((PairedList::stage(genus), 10.0 * paired));
            }
            if plan.is_requested("striking") {
                tables.push((Savings::stage(genus, &layout), savings));
            }
        }
        // Nothing waits for these, so they come last.
        tables.into_iter().for_each(|(stage, cost)| _ = plan.want(stage, cost));
        Ok(())
    }

    fn plot(&self, rows: &[Record]) -> Plot {
        let chart = |y, height, series| {
            Part::Chart(Chart { x: ("genus", Spacing::Cells), y, height, series, marked: None })
        };
        let counts = [
            ("paired positions", "paired", GREEN),
            ("P-positions", "p_positions", RED),
            ("all positions", "positions", BLUE),
        ];
        let counts = counts
            .map(|(name, it, colour)| Mark::Line.series(name, colour, points(rows, "genus", it)));
        let share = |row: &Record| {
            Some([
                row.number("genus")?,
                100.0 * row.number("p_positions")? / row.number("positions")?,
            ])
        };
        let shares = Mark::Line.series("", RED, rows.iter().filter_map(share).collect());
        let parts = vec![
            chart(("positions", Spacing::Logarithmic), 270.0, counts.into()),
            chart(("P-positions, %", Spacing::Even), 140.0, vec![shares]),
        ];
        let subtitle = "Positions of each genus, and those that the player to move loses";
        Plot::new("Sylver Coinage", subtitle, parts)
    }

    fn self_test() -> SelfTest {
        let (catalog, mut store) = (Catalog::default().with::<Self>(), MemoryStore::default());
        let sweep = catalog.sweep(Self::NAME, &json!({"genus": 12}))?;
        store.run(&catalog, &*sweep, &[], &Budget::unlimited(), |stage| stage.units)?;
        let found = Cell::list(store.table(&*sweep, "genera")?.pop().unwrap_or_default());
        is_known("genus 12", found.to_string(), "12 592 46 36 20 56 616 452 67 1")
    }

    fn smaller(&self) -> &'static str {
        "a smaller --genus"
    }
}
