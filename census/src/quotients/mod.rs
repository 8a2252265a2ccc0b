//! The `quotients` census: misère quotients and their periods, for a list of games or an atlas.
//!
//! Each game is a [`stage`] of one unit. Its key holds the last heap and the effort, but a sweep
//! takes what [`earlier`] ones stored wherever its own stage would give the same.

mod earlier;
mod plot;
mod stage;
mod sweep;
mod tables;

use std::collections::HashSet;

use gamesweep_shared::budget::Budget;
use gamesweep_shared::octal::Game;
use gamesweep_shared::octal::quotient::{DEFAULT_EFFORT, Ending, LAST_HEAP, MAX_EFFORT, Solution};
use serde::Deserialize;
use serde_json::{Value, json};

use self::earlier::Earlier;
use self::stage::{Attempt, GameQuotient};
pub use self::sweep::Quotients;
use crate::contract::plot::{Plot, Record};
use crate::contract::*;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameters {
    #[serde(default)]
    games: Vec<String>,
    digits: Option<u64>,
    to: u64,
    effort: Option<u64>,
}

const MAX_DIGITS: u64 = 5;
const MAX_GAMES: usize = 1 << (3 * MAX_DIGITS);
/// The coordinator looks at every ready stage whenever one ends, so a large atlas offers a part.
const READY_AT_ONCE: usize = 1024;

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
    const KINDS: &[Kind] = &[Kind::folded::<GameQuotient>()];
    const TABLES: &[Table<Self>] = tables::TABLES;
    type Parameters = Parameters;

    fn new(Parameters { games, digits, to, effort }: Parameters) -> Result<Self, BadParameters> {
        let to = within("to", to, LAST_HEAP)?;
        let effort = within("effort", effort.unwrap_or(DEFAULT_EFFORT), MAX_EFFORT)?;
        let texts = match digits {
            None => games,
            Some(_) if !games.is_empty() => {
                return Err(refuse("give games or --digits, not both".into()));
            }
            Some(digits) => {
                let width = within("digits", digits, MAX_DIGITS)? as usize;
                (0..1 << (3 * width)).map(|code| format!("0.{code:0width$o}")).collect()
            }
        };
        let (mut attempts, mut seen) = (Vec::new(), HashSet::new());
        for text in &texts {
            let game = text.parse::<Game>().map_err(bad)?;
            let attempt = Attempt { game: game.to_string(), to, effort };
            attempts.extend(seen.insert(game).then_some(attempt));
        }
        if !(1..=MAX_GAMES).contains(&attempts.len()) {
            let count = attempts.len();
            return Err(refuse(format!("a sweep takes 1 to {MAX_GAMES} games, not {count}")));
        }
        Ok(Self { attempts, digits, to, effort, earlier: Earlier::default() })
    }

    fn parameters(&self) -> Value {
        let Self { to, effort, .. } = self;
        match self.digits {
            Some(digits) => json!({"digits": digits, "to": to, "effort": effort}),
            None => json!({"games": self.games(), "to": to, "effort": effort}),
        }
    }

    fn arguments(&self) -> Vec<String> {
        let games =
            if self.digits.is_some() { flag("--digits", self.digits) } else { self.games() };
        // Even the default effort is named, since the tables depend on it.
        [games, flag("--to", Some(self.to)), flag("--effort", Some(self.effort))].concat()
    }

    fn plan(&self, plan: &mut Plan) -> Result<(), ReadError> {
        let stored = self.earlier.serving(&self.attempts, plan.outputs)?;
        for (own, stored) in self.attempts.iter().zip(stored) {
            if stored.is_none() && plan.ready.len() >= READY_AT_ONCE {
                plan.later(1.0);
                continue;
            }
            let attempt = stored.as_ref().unwrap_or(own);
            let title = format!("quotient of {}", attempt.game);
            plan.want(Stage::new::<GameQuotient>(attempt, title, 1), 1.0);
        }
        Ok(())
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
