//! The total width of the reduced canonical forms of a sweep's forms.

use std::ops::ControlFlow;

use gamesweep_shared::partizan::measures::ReducedForms;
use gamesweep_shared::partizan::pool::{ReducedWidths, Sample};

use super::source::{self, Sides, Source};
use crate::contract::*;

pub struct ReducedWidth;

stage_kind!(ReducedWidth(Source) = "forms-reduced", version 1);

/// The units are those of the summary, but a whole sweep has its own.
pub fn stage(source: &Source, units: u64, grain: u64) -> Stage {
    let (units, grain) = match source {
        Source::Whole(_) => (ReducedWidths::UNITS, 8),
        _ => (units, grain),
    };
    Stage { grain, ..Stage::new::<ReducedWidth>(source, "reduced forms".into(), units) }
}

impl Folded for ReducedWidth {
    /// The number of forms, and the width.
    type Partial = [u128; 2];

    fn compute(source: &Source, units: Units, context: &Context) -> Result<[u128; 2], ShardError> {
        let (mut forms, mut totals) = (ReducedForms::new(context.budget)?, [0; 2]);
        let mut add = |width: usize| Self::fold(&mut totals, [1, width as u128]);
        match source {
            Source::Whole(sides) => return of_whole(sides, units, context),
            Source::Sample { sides, seed, .. } => {
                let mut members = source::members(&sides.pool, context.budget)?;
                let pool = source::pool(&sides.pool, context)?;
                let mut sample = Sample::new(&pool, sides.bounds(pool.len())?, *seed);
                for draw in units {
                    sample.draw(draw);
                    let form = members.form(sample.after_deletion());
                    add(forms.width(&mut members.values, &form)?);
                }
            }
            Source::Game(game) => game.each_form(units, context, |_, form, values| {
                let value = values.value(form)?;
                let reduced = forms.of(values, value)?;
                add(values.form(reduced)?.width());
                Ok(ControlFlow::Continue(()))
            })?,
        }
        Ok(totals)
    }

    /// The table compares the number of forms with the summary's.
    fn validate(_: &Source, _: Units, &[forms, width]: &[u128; 2]) -> Result<(), Malformed> {
        require(forms > 0 || width == 0, "there are options but no forms")
    }

    fn fold(total: &mut [u128; 2], partial: [u128; 2]) {
        *total = [0, 1].map(|it| total[it].saturating_add(partial[it]));
    }
}

fn of_whole(sides: &Sides, units: Units, context: &Context) -> Result<[u128; 2], ShardError> {
    let (Sides { pool, left, right }, Context { caches, budget, .. }) = (sides, context);
    let build = || {
        let members = source::members(pool, budget)?;
        let bounds = sides.bounds(members.list.len())?;
        Ok(ReducedWidths::new(members, bounds)?)
    };
    caches.lend("forms-reduced", &format!("{left} {right} {pool}"), budget, build, |widths| {
        widths.report_to(budget);
        Ok(widths.count(units)?)
    })
}
