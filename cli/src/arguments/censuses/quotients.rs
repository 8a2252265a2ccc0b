use clap::Args;
use gamesweep_shared::octal::quotient::DEFAULT_EFFORT;
use serde_json::Value;

use crate::failure::Failure;
use crate::input::games::Games;

/// Find the misère quotients of heap games, and prove them periodic or infinite
///
/// Tables: summary, steps, monoids, families, and on request multiplication and certificates.
#[derive(Args)]
#[command(after_help = "\
Examples:
  gamesweep run quotients kayles 0.156 dawson --to 10000
  gamesweep run quotients dawson --to 40 --certificate dawson.json
  gamesweep run quotients --digits 3 --to 10000 --table summary
  gamesweep run quotients kayles --to 200 --table multiplication --format gap > kayles.g")]
pub struct Arguments {
    #[command(flatten)]
    games: Games,
    /// The last heap, unless a period is proved sooner
    #[arg(long, value_name = "H", allow_negative_numbers = true)]
    to: u64,
    /// The most work for each game, in millions of steps
    #[arg(long, value_name = "N", default_value_t = DEFAULT_EFFORT, allow_negative_numbers = true)]
    effort: u64,
}

impl Arguments {
    pub fn parameters(&self) -> Result<Value, Failure> {
        let mut parameters = self.games.parameters()?;
        (parameters["to"], parameters["effort"]) = (self.to.into(), self.effort.into());
        Ok(parameters)
    }
}
