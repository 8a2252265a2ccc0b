//! The totals over all forms of a sweep.

use std::ops::ControlFlow;

use gamesweep_shared::memory::Map;
use gamesweep_shared::partizan::pool::Sample;
use gamesweep_shared::partizan::pool::{Distinct, Tally};
use serde::{Deserialize, Serialize};

use super::source::{self, Source};
use crate::contract::*;

pub struct Summary;

#[derive(Default, Serialize, Deserialize)]
pub struct Totals {
    pub tally: Tally,
    pub values: Distinct,
    /// Of a sample only: the sums of the squares of the tally's amounts, for their intervals.
    pub squares: [u128; 5],
}

stage_kind!(Summary(Source) = "forms-summary", version 1);

impl Folded for Summary {
    type Partial = Totals;

    fn compute(source: &Source, units: Units, context: &Context) -> Result<Totals, ShardError> {
        let mut totals = Totals::default();
        match source {
            Source::Whole(sides) => {
                (totals.tally, totals.values) =
                    sides.whole(context)?.count(units, context.budget)?;
            }
            Source::Sample { sides, seed, .. } => {
                let pool = source::pool(&sides.pool, context)?;
                let mut sample = Sample::new(&pool, sides.bounds(pool.len())?, *seed);
                totals.values = Distinct::unknown();
                for draw in units {
                    if draw.is_multiple_of(256) {
                        context.budget.advance(256)?;
                    }
                    let one = Tally::from(sample.draw(draw));
                    totals.tally.add(&one);
                    totals
                        .squares
                        .iter_mut()
                        .zip(one.amounts)
                        .for_each(|(sum, it)| *sum += it * it);
                }
            }
            Source::Game(game) => {
                let mut reserved = context.budget.reserve(0)?;
                let (mut digests, mut met) = (Map::default(), Map::default());
                game.each_form(units, context, |_, form, values| {
                    let (fate, value) = values.follow(form, &mut |_| {})?;
                    totals.tally.add(&fate.into());
                    if totals.values.is_known() && !met.contains_key(&value) {
                        reserved.insert(&mut met, value, ())?;
                        let digest = values.digest(value, &mut digests, &mut reserved)?;
                        let name = digest.as_chunks().0.iter().map(|&it| u16::from_le_bytes(it));
                        reserved.add(totals.values.insert(name.collect(), 1))?;
                    }
                    Ok(ControlFlow::Continue(()))
                })?;
            }
        }
        Ok(totals)
    }

    fn validate(source: &Source, units: Units, totals: &Totals) -> Result<(), Malformed> {
        let is_sample = matches!(source, Source::Sample { .. });
        let is_whole_sample = totals.tally.forms == u128::from(units.end - units.start);
        let is_sound = totals.tally.is_consistent() && (!is_sample || is_whole_sample);
        require(is_sound, "the counts of forms do not fit")
    }

    fn fold(total: &mut Totals, partial: Totals) {
        total.tally.add(&partial.tally);
        total.values.add(partial.values);
        for (sum, more) in total.squares.iter_mut().zip(partial.squares) {
            *sum = sum.saturating_add(more);
        }
    }
}
