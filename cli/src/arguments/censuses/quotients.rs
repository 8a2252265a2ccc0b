use clap::Args;
use gamesweep_shared::octal::Game;
use gamesweep_shared::octal::quotient::DEFAULT_EFFORT;
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::input::list_file::ListFile;
use crate::input::list_header::GAMES;

/// Find the misère quotients of octal games, and prove their periods
///
/// Tables: summary, steps, monoids, and on request multiplication.
#[derive(Args)]
#[command(after_help = "\
Examples:
  gamesweep run quotients kayles 0.156 dawson --to 10000
  gamesweep run quotients --digits 3 --to 10000 --table summary
  gamesweep run quotients kayles --to 200 --table multiplication --format gap > kayles.g")]
pub struct Arguments {
    /// Octal codes such as 0.137 or 4.7, or names such as dawson or kayles
    #[arg(value_name = "GAME", required_unless_present_any = ["from", "digits"])]
    games: Vec<String>,
    #[command(flatten)]
    file: ListFile,
    /// Take every code 0.d1...dN instead
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    digits: Option<u64>,
    /// The last heap, unless a period is proved sooner
    #[arg(long, value_name = "H", allow_negative_numbers = true)]
    to: u64,
    /// The most work for each game, in millions of steps
    #[arg(long, value_name = "N", default_value_t = DEFAULT_EFFORT, allow_negative_numbers = true)]
    effort: u64,
}

impl Arguments {
    pub fn parameters(&self) -> Result<Value, Failure> {
        let Self { games, file, digits, to, effort } = self;
        let games = file.items(games, GAMES, str::parse::<Game>)?;
        let games: Vec<_> = games.iter().map(Game::to_string).collect();
        Ok(json!({"games": games, "digits": digits, "to": to, "effort": effort}))
    }
}
