use clap::Args;
use gamesweep_shared::partizan::domineering::Board;
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::input::list_file::ListFile;

/// Find the values of Domineering boards, and score the rule "leave the fewest replies"
///
/// Tables: boards, and on request margins, thresholds and wrong-pairs.
#[derive(Args)]
#[command(after_help = "\
Examples:
  gamesweep run domineering 5x5 2x2..12
  gamesweep run domineering 3x4 3x5 --table margins
  gamesweep run domineering '..#|...|...' --table wrong-pairs")]
pub struct Arguments {
    /// Rows by columns such as 3x4, a range such as 3x4..9, or a grid such as '..#|...'
    #[arg(value_name = "BOARD", required_unless_present = "from")]
    boards: Vec<String>,
    #[command(flatten)]
    file: ListFile,
}

impl Arguments {
    pub fn parameters(&self) -> Result<Value, Failure> {
        Ok(json!({"boards": self.file.boards(&self.boards, Board::range)?}))
    }
}
