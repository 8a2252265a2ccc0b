use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

use crate::failure::Failure;

/// Count numerical semigroups by genus, by multiplicity and by Frobenius number
///
/// Tables: counts, multiplicity, frobenius.
#[derive(Args, Serialize)]
#[command(after_help = "\
Examples:
  gamesweep run semigroups --genus 60 --table counts
  gamesweep run semigroups --genus 30 --table multiplicity --format csv")]
pub struct Arguments {
    /// The last genus, up to 100
    #[arg(long, value_name = "G", allow_negative_numbers = true, value_parser = parse_genus)]
    genus: u32,
}

impl Arguments {
    pub fn parameters(&self) -> Result<Value, Failure> {
        Ok(json!(self))
    }
}

/// The census checks its own limit.
pub fn parse_genus(text: &str) -> Result<u32, &'static str> {
    text.trim().parse().map_err(|_| "a genus is a small whole number, such as 30")
}
