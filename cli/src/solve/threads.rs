//! The flag of the games whose search threads can share.

use clap::Args;

use crate::input::values::parse_threads;
use crate::machine;

#[derive(Args)]
pub struct Threads {
    /// How many threads search [default: one for each core]
    #[arg(long, value_name = "N", value_parser = parse_threads)]
    threads: Option<u32>,
}

impl Threads {
    pub fn count(&self) -> u32 {
        self.threads.unwrap_or_else(|| machine::usual_threads(1))
    }
}
