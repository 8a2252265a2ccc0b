//! The count by Frobenius number. Each number is a stage, so a longer table extends a shorter one.

use gamesweep_shared::budget::Budget;
use gamesweep_shared::semigroup::families::{FrobeniusCount, MAX_FROBENIUS};
use serde::{Deserialize, Serialize};

use crate::contract::*;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct OfFrobenius {
    frobenius: u32,
}

stage_kind!(OfFrobenius(Self) = "semigroups-by-frobenius", version 1);

pub fn plan(last: u32, plan: &mut Plan) {
    for frobenius in 1..=last {
        let title = format!("semigroups with Frobenius number {frobenius}");
        let units = FrobeniusCount::parts(frobenius);
        let stage = Stage::new::<OfFrobenius>(&OfFrobenius { frobenius }, title, units);
        plan.want(stage, 1.14f64.powi(frobenius as i32));
    }
}

pub fn rows(last: u32, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    for frobenius in 1..=last {
        if let Some(count) = outputs.folded::<OfFrobenius>(&OfFrobenius { frobenius })? {
            sink(row![frobenius, Cell::count(count.all), count.irreducible])?;
        }
    }
    Ok(())
}

impl OfFrobenius {
    fn check(self, units: &Units) -> Result<(), Malformed> {
        let Self { frobenius } = self;
        let exist = (1..=MAX_FROBENIUS).contains(&frobenius)
            && units.end <= FrobeniusCount::parts(frobenius);
        require(exist, format_args!("Frobenius number {frobenius} has no units {units:?}"))
    }
}

impl Folded for OfFrobenius {
    type Partial = FrobeniusCount;

    fn compute(of: &Self, units: Units, context: &Context) -> Result<FrobeniusCount, ShardError> {
        of.check(&units)?;
        Ok(FrobeniusCount::of_parts(of.frobenius, units, context.budget)?)
    }

    fn validate(of: &Self, units: Units, count: &FrobeniusCount) -> Result<(), Malformed> {
        of.check(&units)?;
        // Backelin's bound.
        let fits = count.all <= 4 << ((of.frobenius - 1) / 2);
        require(fits && u128::from(count.irreducible) <= count.all, "the counts are too large")
    }

    fn fold(total: &mut FrobeniusCount, part: FrobeniusCount) {
        total.all += part.all;
        total.irreducible = total.irreducible.saturating_add(part.irreducible);
    }
}

pub fn self_test() -> SelfTest {
    let count = FrobeniusCount::of_parts(39, 0..1, &Budget::unlimited())?;
    is_known("Frobenius number 39", (count.all, count.irreducible), (1_156_012, 227))
}
