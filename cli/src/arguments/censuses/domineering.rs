use clap::Args;
use gamesweep_shared::partizan::domineering::Board;
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::input::list_file::ListFile;

/// Find the values of Domineering boards, score rules of thumb, and hunt for hot positions
///
/// Tables: boards, and on request margins, thresholds, wrong-pairs, rules and hottest.
#[derive(Args)]
#[command(after_help = "\
Examples:
  gamesweep run domineering 5x5 2x2..12
  gamesweep run domineering 3x4 3x5 --table margins
  gamesweep run domineering '..#|...|...' --table wrong-pairs
  gamesweep run domineering 4x5 --table thresholds --rule best-difference
  gamesweep run domineering 5x5 --table hottest --list 20")]
pub struct Arguments {
    /// Rows by columns such as 3x4, a range such as 3x4..9, or a grid such as '..#|...'
    #[arg(value_name = "BOARD", required_unless_present = "from")]
    boards: Vec<String>,
    #[command(flatten)]
    file: ListFile,
    /// For margins, thresholds and wrong-pairs: fewest-replies, most-own-moves, best-difference or
    /// weighted-replies [default: fewest-replies]
    #[arg(long)]
    rule: Option<String>,
    /// The rows of hottest for each board, with all that tie with the last [default: 10]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    list: Option<u64>,
    /// Leave the table boards empty. It is implied if hottest is the only table named
    #[arg(long)]
    pub(super) no_values: bool,
}

impl Arguments {
    pub fn parameters(&self) -> Result<Value, Failure> {
        let Self { boards, file, rule, list, no_values } = self;
        let boards = file.boards(boards, Board::range)?;
        Ok(json!({"boards": boards, "rule": rule, "list": list, "no_values": no_values}))
    }
}
