//! Times a census of semigroups on one thread, with no engine, and prints its main table.
//!
//! `cargo bench -p gamesweep-census --bench semigroups -- sylver 36`

use std::error::Error;
use std::time::Instant;

use gamesweep_census::{MemoryStore, catalog};
use gamesweep_shared::budget::Budget;

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    match &words[..] {
        [] => time("semigroups", 60).and_then(|()| time("sylver", 31)),
        [census, genus] => time(census, genus.parse()?),
        _ => Err("give a census and a genus, such as: sylver 36".into()),
    }
}

fn time(census: &str, genus: u32) -> Result<(), Box<dyn Error>> {
    let (catalog, mut bare, start) = (catalog(), MemoryStore::default(), Instant::now());
    let sweep = catalog.sweep(census, &serde_json::json!({ "genus": genus }))?;
    bare.run(&catalog, &*sweep, &[], &Budget::unlimited(), |stage| stage.units)?;
    let seconds = start.elapsed().as_secs_f64();
    for row in bare.table(&*sweep, sweep.tables()[0].name)? {
        println!("{}", row.iter().map(ToString::to_string).collect::<Vec<_>>().join(","));
    }
    let bytes: usize = bare.outputs.values().map(|output| output.len()).sum();
    println!("{census} to genus {genus}: {seconds:.3} s, {bytes} bytes of outputs");
    Ok(())
}
