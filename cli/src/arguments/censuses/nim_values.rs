use clap::Args;
use serde_json::Value;

use crate::failure::Failure;
use crate::input::games::Games;

/// List the Grundy values of heap games, and prove their periods
///
/// Tables: summary, values, and on request sample.
#[derive(Args)]
#[command(after_help = "\
Examples:
  gamesweep run nim-values kayles 0.16 0.3F --to 1000000 --table summary
  gamesweep run nim-values grundy --to 20000 --plot grundy.svg
  gamesweep run nim-values --digits 2 --to 1000 --table values --format csv")]
pub struct Arguments {
    #[command(flatten)]
    games: Games,
    /// The last heap. The search ends sooner if a period is proved
    #[arg(long, value_name = "H", allow_negative_numbers = true)]
    to: u64,
}

impl Arguments {
    pub fn parameters(&self) -> Result<Value, Failure> {
        let mut parameters = self.games.parameters()?;
        parameters["to"] = self.to.into();
        Ok(parameters)
    }
}
