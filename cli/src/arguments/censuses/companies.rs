use clap::{ArgGroup, Args};
use serde_json::{Value, json};

use super::forms::Pool;
use crate::failure::Failure;

/// List the finite groups that a pool's values generate, and how many values each tells apart
///
/// Tables: companies and summary.
#[derive(Args)]
#[command(group = ArgGroup::new("source").required(true).args(["pool", "from"]))]
#[command(after_help = "\
Examples:
  gamesweep run companies --pool day2 --generators 3
  gamesweep run companies --pool '0,*,*2,^,+-1,{1*|-1}'")]
pub struct Arguments {
    #[command(flatten)]
    pool: Pool,
    /// The most values that generate a company [default: 2]
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    generators: Option<u64>,
}

impl Arguments {
    pub fn parameters(&self) -> Result<Value, Failure> {
        Ok(json!({"pool": self.pool.text()?, "generators": self.generators}))
    }
}
