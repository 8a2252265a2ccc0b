//! The `nim-values` census: Grundy values and their periods, for a list of games or an atlas.
//!
//! A value rests on all the earlier ones, so a game is a [`chain`] of stages, each a [`span`] of
//! heaps that takes about a second. The chain ends with the last heap, or with the proof of a period.

mod chain;
mod plot;
mod reader;
mod span;
mod sweep;
mod tables;

use gamesweep_shared::budget::Budget;
use gamesweep_shared::octal::normal::{Period, Sequence};
use serde::Deserialize;
use serde_json::Value;

use self::span::Values;
pub use self::sweep::NimValues;
use crate::contract::plot::{Plot, Record};
use crate::contract::*;
use crate::heap_games::{GameList, Rules, plan_with_rules};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameters {
    #[serde(default)]
    games: Vec<String>,
    digits: Option<u64>,
    to: u64,
}

impl Census for NimValues {
    const NAME: &str = "nim-values";
    const KINDS: &[Kind] = &[Kind::concatenated::<Values>(), Kind::concatenated::<Rules>()];
    const TABLES: &[Table<Self>] = tables::TABLES;
    type Parameters = Parameters;

    fn new(Parameters { games, digits, to }: Parameters) -> Result<Self, BadParameters> {
        if !(1..=span::LAST_HEAP).contains(&to) {
            let cause = format!("--to must be from 1 to {}, not {to}", span::LAST_HEAP);
            return Err(bad(format!("{cause}. For example: kayles 0.16 --to 1000000")));
        }
        Ok(Self::of(GameList::new(games, digits, to)?, to))
    }

    fn parameters(&self) -> Value {
        let mut parameters = self.list.parameters();
        parameters["to"] = self.to.into();
        parameters
    }

    fn arguments(&self) -> Vec<String> {
        [self.list.arguments(), flag("--to", Some(self.to))].concat()
    }

    fn smaller(&self) -> &'static str {
        "a smaller --to, or fewer --threads"
    }

    /// A cost is a number of heaps.
    fn plan(&self, plan: &mut Plan) -> Result<(), ReadError> {
        plan_with_rules(&self.list.games, plan, |plan| {
            for (game, chain) in self.list.games.iter().zip(self.chains().iter_mut()) {
                chain.update(self.to, plan.outputs)?;
                plan.finished.extend(chain.spans.iter().map(|(_, key)| key.clone()));
                let done = if chain.is_finished(self.to) { self.to + 1 } else { chain.heaps() };
                plan.finished_cost += done as f64;
                let mut left = self.to + 1 - done;
                if left > 0 {
                    let (stage, heaps) = chain.next_stage(game, self.to);
                    plan.want(stage, heaps as f64);
                    left -= heaps;
                }
                plan.later(left as f64);
            }
            Ok(())
        })
    }

    fn plot(&self, rows: &[Record]) -> Plot {
        plot::plot(self, rows)
    }

    fn self_test() -> SelfTest {
        let budget = Budget::unlimited();
        for (game, start, length, saltus) in [("0.45", 498, 20, 0), ("0.3F", 1, 6, 3)] {
            let mut sequence = Sequence::new(&game.parse()?, &budget)?;
            sequence.extend(2000, &budget)?;
            let period = sequence.proof().map(|proof| proof.period);
            is_known(game, period, Some(Period { start, length, saltus }))?;
        }
        Ok(())
    }
}
