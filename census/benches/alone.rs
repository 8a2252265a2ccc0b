//! Times any sweep on one thread, without the engine, and prints one of its tables. For a profiler.
//!
//! `cargo bench --bench alone -- sylver '{"genus": 36}' [TABLE]`

use std::error::Error;
use std::time::Instant;

use gamesweep_census::{MemoryStore, catalog};
use gamesweep_shared::budget::Budget;

fn main() -> Result<(), Box<dyn Error>> {
    let mut words = std::env::args().skip(1).filter(|word| word != "--bench");
    let census = words.next().unwrap_or("sylver".into());
    let parameters = words.next().unwrap_or(r#"{"genus": 31}"#.into());
    let (start, catalog, budget) = (Instant::now(), catalog(), Budget::with_memory(4 << 30));
    let (sweep, mut store) =
        (catalog.sweep(&census, &parameters.parse()?)?, MemoryStore::default());
    let tables = [words.next().unwrap_or(sweep.tables()[0].name.into())];
    store.run(&catalog, &*sweep, &tables, &budget, |stage| stage.grain.max(stage.units / 8))?;
    let (time, steps) = (start.elapsed(), budget.progress());
    store.texts(&*sweep, &tables[0])?.iter().for_each(|row| println!("{:.200}", row.join(",")));
    println!(
        "{census} {parameters}: {time:.3?}, {steps} steps, {} MiB",
        budget.memory_used() >> 20
    );
    Ok(())
}
