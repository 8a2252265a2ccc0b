//! The `semigroups` census: how many numerical semigroups there are of each genus.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    BadParameters, Cell, Census, Context, Folded, Kind, Malformed, Outputs, Plan, ReadError,
    RowSink, ShardError, Stage, StageKind, Sweep, Table, read_parameters,
};
use gamesweep_shared::budget::Budget;
use gamesweep_shared::semigroup::MAX_GENUS;
use gamesweep_shared::semigroup::families::{Counts, Family, parts};

const TABLES: &[Table] = &[
    Table { name: "counts", columns: &["genus", "count"], on_request: false },
    Table { name: "multiplicity", columns: &["genus", "multiplicity", "count"], on_request: false },
    Table { name: "frobenius", columns: &["genus", "frobenius", "count"], on_request: false },
];

pub struct Semigroups;

impl Census for Semigroups {
    fn name(&self) -> &'static str {
        "semigroups"
    }

    fn sweep(&self, parameters: &Value) -> Result<Box<dyn Sweep>, BadParameters> {
        let count: CountTo = read_parameters(parameters)?;
        if count.genus > MAX_GENUS {
            return Err(BadParameters(format!(
                "genus {} is too large: the limit is {MAX_GENUS}. For example: --genus 50",
                count.genus
            )));
        }
        Ok(Box::new(count))
    }

    fn kinds(&self) -> Vec<Kind> {
        vec![Kind::folded::<CountTo>()]
    }

    fn self_test(&self) -> Result<(), String> {
        let budget = Budget::unlimited();
        let counts = Counts::of_parts(22, 0..parts(22), &budget);
        let mut found = vec![counts.map_err(|stop| stop.to_string())?.by_genus()[22]];
        // One family for each wider mask. The values are those of a plain walk of the tree.
        for (multiplicity, frobenius, genus) in
            [(9, 65, 36), (6, 125, 68), (5, 131, 80), (5, 151, 90)]
        {
            let counts = Family { multiplicity, frobenius }.count(genus, &budget);
            found.push(counts.map_err(|stop| stop.to_string())?[genus as usize]);
        }
        let expected = [103_246, 1317, 864, 165, 200];
        if found == expected { Ok(()) } else { Err(format!("counted {found:?}, not {expected:?}")) }
    }
}

/// The sweep, and its one stage: the search is pruned by the genus, so each genus starts afresh.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct CountTo {
    genus: u32,
}

impl CountTo {
    /// A finished count that goes at least as far holds these tables too.
    fn source(self, outputs: &dyn Outputs) -> Self {
        let mut further = (self.genus..=MAX_GENUS).map(|genus| Self { genus });
        further.find(|count| outputs.contains(&count.stage().key)).unwrap_or(self)
    }

    fn stage(self) -> Stage {
        let title = format!("semigroups to genus {}", self.genus);
        Stage::new::<Self>(&self, title, parts(self.genus))
    }

    fn check(self, units: &Range<u64>) -> Result<(), Malformed> {
        if self.genus > MAX_GENUS || units.end > parts(self.genus) {
            return Err(Malformed(format!("genus {} has no units {units:?}", self.genus)));
        }
        Ok(())
    }
}

impl Sweep for CountTo {
    fn parameters(&self) -> Value {
        json!(self)
    }

    fn arguments(&self) -> Vec<String> {
        vec!["semigroups".into(), "--genus".into(), self.genus.to_string()]
    }

    fn tables(&self) -> &'static [Table] {
        TABLES
    }

    fn plan(&self, plan: &mut Plan) -> Result<(), ReadError> {
        plan.want(self.source(plan.outputs).stage(), 1.0);
        Ok(())
    }

    fn rows(
        &self,
        table: &str,
        outputs: &dyn Outputs,
        sink: &mut RowSink,
    ) -> Result<(), ReadError> {
        let Some(counts) = outputs.folded::<Self>(&self.source(outputs))? else { return Ok(()) };
        let (rows, first) = match table {
            "counts" => {
                let mut rows = (0..=self.genus).zip(counts.by_genus());
                return rows.try_for_each(|(genus, count)| sink(vec![genus.into(), cell(count)]));
            }
            "multiplicity" => (counts.by_multiplicity, 1i64),
            "frobenius" => (counts.by_frobenius, -1),
            _ => return Err(ReadError::Failed(format!("there is no table {table:?}"))),
        };
        for (genus, row) in (0..=self.genus).zip(rows) {
            for (number, count) in (first..).zip(row).filter(|(_, count)| *count > 0) {
                sink(vec![genus.into(), number.into(), cell(count)])?;
            }
        }
        Ok(())
    }

    fn smaller(&self) -> &'static str {
        "a smaller --genus"
    }
}

/// Counts pass 64 bits near genus 90, and are then given as their digits.
fn cell(count: u128) -> Cell {
    u64::try_from(count).map_or_else(|_| Cell::Text(count.to_string()), Cell::Count)
}

impl StageKind for CountTo {
    const NAME: &'static str = "semigroup-counts";
    const VERSION: u32 = 1;
    type Parameters = Self;
}

impl Folded for CountTo {
    type Partial = Counts;

    fn compute(count: &Self, units: Range<u64>, context: &Context) -> Result<Counts, ShardError> {
        count.check(&units)?;
        Ok(Counts::of_parts(count.genus, units, context.budget)?)
    }

    fn validate(count: &Self, units: Range<u64>, counts: &Counts) -> Result<(), Malformed> {
        count.check(&units)?;
        // A semigroup of genus g is fixed by g yes-or-no choices, so no sum of these can overflow.
        let fits = |rows: &[Vec<u128>], slope: usize| {
            rows.len() == count.genus as usize + 1
                && rows.iter().enumerate().all(|(genus, row)| {
                    row.len() == slope * genus + 1 && row.iter().all(|&it| it <= 1 << genus.min(90))
                })
        };
        let by_genus = counts.by_frobenius.iter().map(|row| row.iter().sum::<u128>());
        if fits(&counts.by_multiplicity, 1)
            && fits(&counts.by_frobenius, 2)
            && by_genus.eq(counts.by_genus())
        {
            return Ok(());
        }
        Err(Malformed(format!("these are not counts to genus {}", count.genus)))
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
    use crate::bare::Bare;
    use crate::{catalog, encode};

    fn tables(bare: &mut Bare, genus: u32, cut: impl FnMut(&Stage) -> u64) -> [Vec<String>; 3] {
        let sweep = Semigroups.sweep(&json!({ "genus": genus })).unwrap();
        bare.run(&catalog(), &*sweep, &[], &Budget::unlimited(), cut).unwrap();
        let line = |row: Vec<Cell>| row.iter().map(Cell::to_string).collect::<Vec<_>>().join(",");
        [0, 1, 2].map(|table| {
            bare.table(&*sweep, TABLES[table].name).unwrap().into_iter().map(line).collect()
        })
    }

    #[test]
    fn the_tables_start_with_the_natural_numbers() {
        let [counts, multiplicity, frobenius] = tables(&mut Bare::default(), 2, |_| 1);
        assert_eq!(counts, ["0,1", "1,1", "2,2"]);
        assert_eq!(multiplicity, ["0,1,1", "1,2,1", "2,2,1", "2,3,1"]);
        assert_eq!(frobenius, ["0,-1,1", "1,1,1", "2,2,1", "2,3,1"]);
    }

    #[test]
    fn the_tables_depend_neither_on_the_cut_nor_on_a_larger_count() {
        let whole = tables(&mut Bare::default(), 40, |stage| stage.units);
        let mut bare = Bare::default();
        tables(&mut bare, 43, |_| 3);
        assert_eq!(tables(&mut bare, 40, |_| panic!("nothing is left to compute")), whole);
    }

    #[test]
    fn counts_above_64_bits_keep_every_digit() {
        assert_eq!(cell(1 << 70).to_string(), "1180591620717411303424");
    }

    #[test]
    fn parameters_and_partials_are_checked() {
        assert!(Semigroups.sweep(&json!({ "genus": 100 })).is_ok());
        for parameters in [json!({ "genus": 101 }), json!({ "genus": 5, "to": 1 }), json!({})] {
            assert!(Semigroups.sweep(&parameters).is_err());
        }
        let key = CountTo { genus: 5 }.stage().key;
        let accepts = |counts: &Counts| {
            Kind::folded::<CountTo>().validate(&key, 0..1, &encode(counts)).is_ok()
        };
        let mut counts = Counts::zero(5);
        assert!(accepts(&counts) && !accepts(&Counts::zero(6)));
        counts.by_frobenius[5][9] = 1;
        assert!(!accepts(&counts));
    }

    #[test]
    fn the_self_test_passes() {
        assert_eq!(Semigroups.self_test(), Ok(()));
    }
}
