use clap::Args;
use gamesweep_shared::semigroup::Semigroup;
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::input::list_file::ListFile;
use crate::input::list_header::Spelling;

/// Solve hard positions of Sylver Coinage, with every worker on each
///
/// Tables: positions.
#[derive(Args)]
#[command(after_help = "\
Examples:
  gamesweep run sylver-positions 16,23,36 16,21,156
  gamesweep run sylver-positions 16,19 --first --certificate strategy.json")]
pub struct Arguments {
    /// The numbers named so far, with commas and no spaces, such as 5,7. Their gcd must be 1
    #[arg(value_name = "POSITION", required_unless_present = "from")]
    positions: Vec<String>,
    #[command(flatten)]
    file: ListFile,
    /// Stop at the least winning move of each
    #[arg(long)]
    first: bool,
}

impl Arguments {
    pub fn parameters(&self) -> Result<Value, Failure> {
        let read = |text: &str| text.parse::<Semigroup>().map(|it| it.to_string());
        let positions = self.file.items(&self.positions, Spelling::Numbers, read)?;
        Ok(json!({"positions": positions, "first": self.first}))
    }
}
