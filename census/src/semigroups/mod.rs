//! The `semigroups` census: how many numerical semigroups there are of each genus.

use gamesweep_shared::budget::Budget;
use gamesweep_shared::semigroup::MAX_GENUS;
use gamesweep_shared::semigroup::families::{Counts, Family, parts};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::contract::plot::*;
use crate::contract::*;

/// The sweep, and its one stage: the search is pruned by the genus, so each genus starts afresh.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Semigroups {
    genus: u32,
}

impl Semigroups {
    /// A finished count that goes at least as far holds these tables too.
    fn source(self, outputs: &dyn Outputs) -> Self {
        let mut further = (self.genus..=MAX_GENUS).map(|genus| Self { genus });
        further.find(|count| outputs.contains(&count.stage().key)).unwrap_or(self)
    }

    fn stage(self) -> Stage {
        let title = format!("semigroups to genus {}", self.genus);
        Stage::new::<Self>(&self, title, parts(self.genus))
    }

    fn check(self, units: &Units) -> Result<(), Malformed> {
        let exist = self.genus <= MAX_GENUS && units.end <= parts(self.genus);
        require(exist, format_args!("genus {} has no units {units:?}", self.genus))
    }

    /// The counts by genus and by an invariant whose least value is `first`.
    fn cells(
        self,
        by_invariant: fn(Counts) -> Vec<Vec<u128>>,
        first: i64,
        outputs: &dyn Outputs,
        sink: &mut RowSink,
    ) -> Result<(), ReadError> {
        let counts = outputs.folded::<Self>(&self.source(outputs))?;
        for (genus, counts) in (0..=self.genus).zip(counts.into_iter().flat_map(by_invariant)) {
            for (number, count) in (first..).zip(counts).filter(|(_, count)| *count > 0) {
                sink(row![genus, number, Cell::count(count)])?;
            }
        }
        Ok(())
    }
}

impl Census for Semigroups {
    const NAME: &str = "semigroups";
    const KINDS: &[Kind] = &[Kind::folded::<Self>()];
    const TABLES: &[Table<Self>] = tables! {
        "counts" (genus: Count, count: Count) => by_genus,
        "multiplicity" (genus: Count, multiplicity: Integer, count: Count)
            => |it, from, to| it.cells(|counts| counts.by_multiplicity, 1, from, to),
        "frobenius" (genus: Count, frobenius: Integer, count: Count)
            => |it, from, to| it.cells(|counts| counts.by_frobenius, -1, from, to),
    };
    type Parameters = Self;

    fn new(Self { genus }: Self) -> Result<Self, BadParameters> {
        if genus > MAX_GENUS {
            return Err(bad(format!(
                "genus {genus} is too large: the limit is {MAX_GENUS}. For example: --genus 50"
            )));
        }
        Ok(Self { genus })
    }

    fn parameters(&self) -> Value {
        json!(self)
    }

    fn arguments(&self) -> Vec<String> {
        flag("--genus", Some(self.genus))
    }

    fn smaller(&self) -> &'static str {
        "a smaller --genus"
    }

    fn plan(&self, plan: &mut Plan) -> Result<(), ReadError> {
        plan.want(self.source(plan.outputs).stage(), 1.0);
        Ok(())
    }

    fn plot(&self, rows: &[Record]) -> Plot {
        let chart = |y, height, series| {
            Part::Chart(Chart { x: ("genus", Spacing::Cells), y, height, series, marked: None })
        };
        let counts = points(rows, "genus", "count");
        let ratios =
            Vec::from_iter(counts.windows(2).map(|two| [two[1][0], two[1][1] / two[0][1]]));
        let golden = counts.iter().map(|&[genus, _]| [genus, (1.0 + 5f64.sqrt()) / 2.0]).collect();
        let growth = (!ratios.is_empty()).then(|| {
            let golden = Mark::Dashes.series("the golden ratio", FAINT, golden);
            let ratios = Mark::Line.series("each count divided by the one before", BLUE, ratios);
            chart(("growth", Spacing::Even), 140.0, vec![golden, ratios])
        });
        let series = vec![Mark::Line.series("", BLUE, counts)];
        let counts = chart(("semigroups", Spacing::Logarithmic), 270.0, series);
        let parts = [counts].into_iter().chain(growth).collect();
        Plot::new("Numerical semigroups", "How many there are of each genus", parts)
    }

    fn self_test() -> SelfTest {
        let budget = Budget::unlimited();
        let counts = Counts::of_parts(22, 0..parts(22), &budget);
        let mut found = vec![counts?.by_genus()[22]];
        // One family for each wider mask. The values are those of a plain walk of the tree.
        for (multiplicity, frobenius, genus) in
            [(9, 65, 36), (6, 125, 68), (5, 131, 80), (5, 151, 90)]
        {
            let counts = Family { multiplicity, frobenius }.count(genus, &budget);
            found.push(counts?[genus as usize]);
        }
        is_known("counting", found, [103_246, 1317, 864, 165, 200])
    }
}

fn by_genus(sweep: &Semigroups, from: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    let counts = from.folded::<Semigroups>(&sweep.source(from))?;
    let mut rows = (0..=sweep.genus).zip(counts.iter().flat_map(Counts::by_genus));
    rows.try_for_each(|(genus, count)| sink(row![genus, Cell::count(count)]))
}

stage_kind!(Semigroups(Self) = "semigroup-counts", version 1);

impl Folded for Semigroups {
    type Partial = Counts;

    fn compute(count: &Self, units: Units, context: &Context) -> Result<Counts, ShardError> {
        count.check(&units)?;
        Ok(Counts::of_parts(count.genus, units, context.budget)?)
    }

    fn validate(count: &Self, units: Units, counts: &Counts) -> Result<(), Malformed> {
        count.check(&units)?;
        // A semigroup of genus g is fixed by g yes-or-no choices, so no sum of these can overflow.
        let fits = |rows: &[Vec<u128>], slope: usize| {
            rows.len() == count.genus as usize + 1
                && rows.iter().enumerate().all(|(genus, row)| {
                    row.len() == slope * genus + 1 && row.iter().all(|&it| it <= 1 << genus.min(90))
                })
        };
        let by_genus = counts.by_frobenius.iter().map(|row| row.iter().sum::<u128>());
        let is_sound = fits(&counts.by_multiplicity, 1)
            && fits(&counts.by_frobenius, 2)
            && by_genus.eq(counts.by_genus());
        require(is_sound, format_args!("these are not counts to genus {}", count.genus))
    }

    fn fold(total: &mut Counts, part: Counts) {
        let totals = total.by_multiplicity.iter_mut().chain(&mut total.by_frobenius).flatten();
        let counts = part.by_multiplicity.into_iter().chain(part.by_frobenius).flatten();
        totals.zip(counts).for_each(|(total, count)| *total += count);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog;

    fn tables(
        store: &mut MemoryStore,
        genus: u32,
        cut: impl FnMut(&Stage) -> u64,
    ) -> [Vec<String>; 3] {
        let sweep = catalog().sweep("semigroups", &json!({ "genus": genus })).unwrap();
        store.run(&catalog(), &*sweep, &[], &Budget::unlimited(), cut).unwrap();
        let line = |row: Vec<Cell>| row.iter().map(Cell::to_string).collect::<Vec<_>>().join(",");
        [0, 1, 2].map(|table| {
            store
                .table(&*sweep, Semigroups::TABLES[table].schema.name)
                .unwrap()
                .into_iter()
                .map(line)
                .collect()
        })
    }

    #[test]
    fn the_tables_start_with_the_natural_numbers() {
        let [counts, multiplicity, frobenius] = tables(&mut MemoryStore::default(), 2, |_| 1);
        assert_eq!(counts, ["0,1", "1,1", "2,2"]);
        assert_eq!(multiplicity, ["0,1,1", "1,2,1", "2,2,1", "2,3,1"]);
        assert_eq!(frobenius, ["0,-1,1", "1,1,1", "2,2,1", "2,3,1"]);
    }

    #[test]
    fn the_tables_depend_neither_on_the_cut_nor_on_a_larger_count() {
        let whole = tables(&mut MemoryStore::default(), 40, |stage| stage.units);
        let mut store = MemoryStore::default();
        tables(&mut store, 43, |_| 3);
        assert_eq!(tables(&mut store, 40, |_| panic!("nothing is left to compute")), whole);
    }

    #[test]
    fn parameters_and_partials_are_checked() {
        assert!(catalog().sweep("semigroups", &json!({ "genus": 100 })).is_ok());
        for parameters in [json!({ "genus": 101 }), json!({ "genus": 5, "to": 1 }), json!({})] {
            assert!(catalog().sweep("semigroups", &parameters).is_err());
        }
        let key = Semigroups { genus: 5 }.stage().key;
        let accepts = |counts: &Counts| {
            Kind::folded::<Semigroups>().validate(&key, 0..1, &encode(counts)).is_ok()
        };
        let mut counts = Counts::zero(5);
        assert!(accepts(&counts) && !accepts(&Counts::zero(6)));
        counts.by_frobenius[5][9] = 1;
        assert!(!accepts(&counts));
    }
}
