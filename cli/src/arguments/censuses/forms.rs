use std::path::PathBuf;

use clap::{ArgGroup, Args};
use gamesweep_shared::budget::Budget;
use gamesweep_shared::partizan::Values;
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::input::list_file;
use crate::input::list_header::Spelling;

/// Count how much of the reduction to canonical form is done by deleting alone
///
/// Tables: summary, measures, and on request order, bypassed, reduced, temperatures and gift-horses.
#[derive(Args)]
#[command(group = ArgGroup::new("source").required(true).args(["pool", "from", "from_game"]))]
#[command(after_help = "\
Examples:
  gamesweep run forms --pool day2
  gamesweep run forms --pool day3 --left 2 --right 1
  gamesweep run forms --pool day3 --left 8 --right 8 --sample 1000000 --seed 1
  gamesweep run forms --pool '0,-1,*,1/2,{1|0}' --table bypassed
  gamesweep run forms --from-game domineering 4x4
  gamesweep run forms --from-game toads-and-frogs ttt..fff --table temperatures")]
pub struct Arguments {
    #[command(flatten)]
    pool: Pool,
    /// Take as forms the positions of a game: domineering, col, clobber or toads-and-frogs, and its start
    #[arg(long, num_args = 2, value_names = ["GAME", "BOARD"], action = clap::ArgAction::Set)]
    #[arg(allow_hyphen_values = true)]
    from_game: Vec<String>,
    /// The most Left options [default: all]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    left: Option<u64>,
    /// The most Right options [default: all]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    right: Option<u64>,
    /// Draw this many forms at random, instead of counting all
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    sample: Option<u64>,
    /// The seed of the sample [default: 0]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// The most rows of the table bypassed [default: 1000]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    list: Option<u64>,
}

impl Arguments {
    pub fn parameters(&self) -> Result<Value, Failure> {
        let Self { pool, from_game, left, right, sample, seed, list } = self;
        Ok(json!({
            "pool": pool.text()?, "game": from_game.first(), "board": from_game.get(1),
            "left": left, "right": right, "sample": sample, "seed": seed, "list": list,
        }))
    }
}

#[derive(Args)]
pub struct Pool {
    /// day1, day2, day3, or values with commas between them
    #[arg(long, allow_hyphen_values = true)]
    pool: Option<String>,
    /// Read the pool from a file: one value a line, or a column saved from a spreadsheet
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
}

impl Pool {
    pub fn text(&self) -> Result<Option<String>, Failure> {
        let Some(file) = &self.from else { return Ok(self.pool.clone()) };
        let check = |text: &str| -> Result<String, Box<dyn std::error::Error>> {
            Values::new(&Budget::unlimited())?.parse(text)?;
            // Within brackets, `1 -1` stays the one value that its line made it.
            Ok(format!("({text})"))
        };
        Ok(Some(list_file::read(file, Spelling::Names(&["tiny", "miny"]), check)?.join(",")))
    }
}
