//! The `quotients` census: misère quotients and their periods, for a list of games or an atlas.
//!
//! Each game is a [`stage`] of one unit. Its key holds the last heap and the effort, but a sweep
//! takes what [`earlier`] ones stored wherever its own stage would give the same, and solves only
//! one of the games that are [`shifts`] of one another. Where a game ends at its limit, a second
//! stage tries to prove the next quotient [`infinite`].

mod earlier;
mod infinite;
mod plot;
mod shifts;
mod stage;
mod sweep;
mod tables;

use gamesweep_shared::budget::Budget;
use gamesweep_shared::octal::quotient::{DEFAULT_EFFORT, Ending, LAST_HEAP, MAX_EFFORT, Solution};
use serde::Deserialize;
use serde_json::Value;

use self::earlier::{Earlier, Finished};
use self::infinite::{InfiniteQuotient, Question};
use self::stage::{Attempt, GameQuotient};
pub use self::sweep::Quotients;
use self::sweep::Source;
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
    effort: Option<u64>,
}

/// Against 1 for a game's first stage.
const PROOF_COST: f64 = 0.5;

fn refuse(cause: String) -> BadParameters {
    BadParameters(format!("{cause}. For example: kayles 0.156 --to 10000, or --digits 2 --to 200"))
}

fn within(name: &str, value: u64, most: u64) -> Result<u64, BadParameters> {
    match (1..=most).contains(&value) {
        true => Ok(value),
        false => Err(refuse(format!("--{name} must be from 1 to {most}, not {value}"))),
    }
}

impl Census for Quotients {
    const NAME: &str = "quotients";
    const KINDS: &[Kind] = &[
        Kind::folded::<GameQuotient>(),
        Kind::folded::<InfiniteQuotient>(),
        Kind::concatenated::<Rules>(),
    ];
    const TABLES: &[Table<Self>] = tables::TABLES;
    type Parameters = Parameters;

    fn new(Parameters { games, digits, to, effort }: Parameters) -> Result<Self, BadParameters> {
        let to = within("to", to, LAST_HEAP)?;
        let effort = within("effort", effort.unwrap_or(DEFAULT_EFFORT), MAX_EFFORT)?;
        let list = GameList::new(games, digits, to)?;
        let attempts =
            list.games.iter().map(|it| Attempt { game: it.name(), to, effort }).collect();
        let originals = shifts::originals(&list.games);
        Ok(Self { list, attempts, originals, to, effort, earlier: Earlier::default() })
    }

    fn parameters(&self) -> Value {
        let mut parameters = self.list.parameters();
        (parameters["to"], parameters["effort"]) = (self.to.into(), self.effort.into());
        parameters
    }

    fn arguments(&self) -> Vec<String> {
        // Even the default effort is named, since the tables depend on it.
        [self.list.arguments(), flag("--to", Some(self.to)), flag("--effort", Some(self.effort))]
            .concat()
    }

    fn plan(&self, plan: &mut Plan) -> Result<(), ReadError> {
        plan_with_rules(&self.list.games, plan, |plan| self.want_all(plan))
    }

    fn plot(&self, rows: &[Record]) -> Plot {
        plot::plot(rows)
    }

    fn self_test() -> SelfTest {
        let found = Solution::find(&"0.53".parse()?, 100, 1, &Budget::unlimited())?;
        let known = (Ending::Solved { period: 9, preperiod: 21 }, 16, 3);
        is_known("0.53", (found.ending, found.monoid.order(), found.monoid.p_portion()), known)
    }

    fn smaller(&self) -> &'static str {
        "a smaller --effort, or fewer --threads"
    }
}

impl Quotients {
    fn want_all(&self, plan: &mut Plan) -> Result<(), ReadError> {
        let sources = self.sources(plan.outputs)?;
        for (own, source) in self.attempts.iter().zip(&sources) {
            let attempt = match source {
                Source::Stored(Finished { attempt, .. }, None) => attempt,
                Source::Missing => own,
                Source::Stored(_, Some(_)) | Source::Waiting => continue,
            };
            let title = format!("quotient of {}", attempt.game);
            plan.want(Stage::new::<GameQuotient>(attempt, title, 1), 1.0);
            if let Source::Stored(Finished { verdict, .. }, _) = source
                && let Some(question) = Question::after(attempt, verdict)
            {
                let title = format!("whether {} is infinite at {}", question.game, question.heap);
                let stage = Stage::new::<InfiniteQuotient>(&question, title, 1);
                plan.want(stage, PROOF_COST);
            }
        }
        plan.only_adds = sources.iter().all(|source| matches!(source, Source::Stored(..)));
        Ok(())
    }
}
