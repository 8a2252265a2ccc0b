use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

use crate::failure::Failure;

/// Count numerical semigroups by genus or by Frobenius number, or search them
///
/// Tables: counts, multiplicity and frobenius, and on request invariants and found.
/// With --where, they are of the semigroups that meet it, and found and summary are printed.
/// With --frobenius: by-frobenius.
#[derive(Args, Serialize)]
#[command(after_help = "\
Examples:
  gamesweep run semigroups --genus 60 --table counts
  gamesweep run semigroups --frobenius 80
  gamesweep run semigroups --genus 30 --table invariants --format csv
  gamesweep run semigroups --genus 43 --where 'eliahou < 0' --table found")]
pub struct Arguments {
    /// The last genus, up to 100
    #[arg(long, value_name = "G", allow_negative_numbers = true, value_parser = parse_genus)]
    #[arg(required_unless_present = "frobenius")]
    genus: Option<u32>,
    /// Count by Frobenius number instead, as far as this one, up to 199
    #[arg(long, value_name = "F", allow_negative_numbers = true)]
    frobenius: Option<u32>,
    /// Search for those that meet a condition on genus, frobenius, conductor, multiplicity,
    /// embedding_dimension, type, depth, wilf or eliahou
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    #[serde(rename = "where")]
    condition: Option<String>,
    /// The most rows of found. The others are only counted [default: 100]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    list: Option<u64>,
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
