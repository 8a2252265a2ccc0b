//! Times the Cram solver on one thread: `cargo bench --bench cram -- 5x9 misere:5x6`.

use std::error::Error;
use std::time::Instant;

use bytesize::ByteSize;
use gamesweep_shared::budget::Budget;
use gamesweep_shared::cram::{self, Play};

fn main() -> Result<(), Box<dyn Error>> {
    let mut positions: Vec<_> =
        std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    if positions.is_empty() {
        positions = ["5x7", "5x8", "3x17", "misere:5x6"].map(String::from).into();
    }
    for position in positions {
        let (sum, play) = match position.strip_prefix("misere:") {
            Some(sum) => (sum.parse()?, Play::Misere),
            None => (position.parse()?, Play::Normal),
        };
        let (budget, start) = (Budget::with_memory(ByteSize::gib(4).as_u64()), Instant::now());
        let value = cram::value(&sum, play, &budget)?;
        println!("{position}: {value}, {} visits, {:.2?}", budget.progress(), start.elapsed());
    }
    Ok(())
}
