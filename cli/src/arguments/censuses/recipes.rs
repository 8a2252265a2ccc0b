use clap::Args;
use gamesweep_shared::sums::Ruleset;
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::input::list_file::ListFile;
use crate::input::list_header::Spelling;

/// Test when a sum may be solved one component at a time
///
/// Tables: rulesets, witnesses.
#[derive(Args)]
#[command(after_help = "\
Examples:
  gamesweep run recipes
  gamesweep run recipes held-pass fibonacci-heap --heaps 4 --to 15")]
pub struct Arguments {
    /// nim, fibonacci-pair, fibonacci-heap, fibonacci-board-cap, top-entails, free-pass, held-pass
    /// or capture [default: all]
    #[arg(value_name = "RULESET")]
    rulesets: Vec<String>,
    #[command(flatten)]
    file: ListFile,
    /// The most heaps in a sum [default: each ruleset's own]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    heaps: Option<u64>,
    /// The largest heap [default: each ruleset's own]
    #[arg(long, value_name = "H", allow_negative_numbers = true)]
    to: Option<u64>,
}

impl Arguments {
    pub fn parameters(&self) -> Result<Value, Failure> {
        let Self { rulesets, file, heaps, to } = self;
        let known = Vec::from_iter(Ruleset::all().map(|ruleset| ruleset.to_string()));
        let first_words = Vec::from_iter(known.iter().filter_map(|name| name.split('-').next()));
        let rulesets =
            file.items(rulesets, Spelling::Names(&first_words), str::parse::<Ruleset>)?;
        let names: Vec<_> = rulesets.iter().map(Ruleset::to_string).collect();
        Ok(json!({"rulesets": names, "heaps": heaps, "to": to}))
    }
}
