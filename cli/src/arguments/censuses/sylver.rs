use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

use super::semigroups::parse_genus;
use crate::failure::Failure;

/// Solve Sylver Coinage on every numerical semigroup up to a genus, and score rules for moving
///
/// Tables: genera, rules, rules-by-genus, lengths, and on request striking, p-positions and paired.
#[derive(Args, Serialize)]
#[command(after_help = "\
Examples:
  gamesweep run sylver --genus 31 --table genera --table rules
  gamesweep run sylver --genus 20 --table p-positions --format csv
  gamesweep run sylver --genus 16 --table paired --list-from 1")]
pub struct Arguments {
    /// The last genus, up to 56
    #[arg(long, value_name = "G", allow_negative_numbers = true, value_parser = parse_genus)]
    genus: u32,
    /// The first genus in the tables p-positions and paired [default: the last]
    #[arg(long, value_name = "G", allow_negative_numbers = true, value_parser = parse_genus)]
    list_from: Option<u32>,
}

impl Arguments {
    pub fn parameters(&self) -> Result<Value, Failure> {
        Ok(json!(self))
    }
}
