//! The count by genus. It is cut off by the genus, so each genus starts afresh.

use gamesweep_shared::budget::Budget;
use gamesweep_shared::semigroup::MAX_GENUS;
use gamesweep_shared::semigroup::families::{Counts, Family, parts};
use serde::{Deserialize, Serialize};

use crate::contract::*;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ToGenus {
    pub genus: u32,
}

stage_kind!(ToGenus(Self) = "semigroup-counts", version 1);

impl ToGenus {
    /// A finished count that goes at least as far holds these tables too.
    fn source(self, outputs: &dyn Outputs) -> Self {
        let mut further = (self.genus..=MAX_GENUS).map(|genus| Self { genus });
        further.find(|count| outputs.contains(&count.stage().key)).unwrap_or(self)
    }

    fn stage(self) -> Stage {
        let title = format!("semigroups to genus {}", self.genus);
        Stage::new::<Self>(&self, title, parts(self.genus))
    }

    pub fn plan(self, plan: &mut Plan) {
        plan.want(self.source(plan.outputs).stage(), 1.0);
    }

    fn check(self, units: &Units) -> Result<(), Malformed> {
        let exist = self.genus <= MAX_GENUS && units.end <= parts(self.genus);
        require(exist, format_args!("genus {} has no units {units:?}", self.genus))
    }

    pub fn by_genus(self, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
        let counts = outputs.folded::<Self>(&self.source(outputs))?;
        let mut rows = (0..=self.genus).zip(counts.iter().flat_map(Counts::by_genus));
        rows.try_for_each(|(genus, count)| sink(row![genus, Cell::count(count)]))
    }

    /// The counts by genus and by an invariant whose least value is `first`.
    pub fn cells(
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

impl Folded for ToGenus {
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

pub fn self_test() -> SelfTest {
    let budget = Budget::unlimited();
    let counts = Counts::of_parts(22, 0..parts(22), &budget);
    let mut found = vec![counts?.by_genus()[22]];
    // One family for each wider mask. The values are those of a plain walk of the tree.
    for (multiplicity, frobenius, genus) in [(9, 65, 36), (6, 125, 68), (5, 131, 80), (5, 151, 90)]
    {
        let counts = Family { multiplicity, frobenius }.count(genus, &budget);
        found.push(counts?[genus as usize]);
    }
    is_known("counting", found, [103_246, 1317, 864, 165, 200])
}
