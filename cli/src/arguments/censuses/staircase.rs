use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::input::rules_file::RulesFile;

/// Count the misère classes of a heap game, heap by heap
///
/// Tables: steps, classes, and on request questions.
#[derive(Args, Serialize)]
#[command(after_help = "\
Examples:
  gamesweep run staircase dawson --to 40
  gamesweep run staircase 0.77 --to 12 --positions 4 --tests 2
  gamesweep run staircase dawson --to 13 --table questions")]
pub struct Arguments {
    /// A code such as 0.137, 4.7, 0.3F or '0.[3]', 'subtract(1,3,4)', or a name such as dawson
    #[arg(required_unless_present = "rules", conflicts_with = "rules")]
    game: Option<String>,
    #[command(flatten)]
    #[serde(skip)]
    table: RulesFile,
    /// The last heap
    #[arg(long, value_name = "H", allow_negative_numbers = true)]
    to: u64,
    /// The most heaps in a position
    #[arg(long, value_name = "A", default_value_t = 3)]
    positions: u64,
    /// The most heaps in a test
    #[arg(long, value_name = "B", default_value_t = 2)]
    tests: u64,
    /// search is an independent check, and doubles in cost with each heap
    #[arg(long, default_value = "diagram", value_parser = ["diagram", "search"])]
    method: String,
}

impl Arguments {
    pub fn parameters(&self) -> Result<Value, Failure> {
        let mut parameters = json!(self);
        parameters["game"] = self.table.game_before(self.game.clone())?.0.to_string().into();
        Ok(parameters)
    }
}
