//! Times sweeps of forms, Domineering and recipes on one thread, without the engine.
//!
//! `cargo bench -p gamesweep-census --bench partizan [-- CENSUS PARAMETERS [TABLE]]`

use std::error::Error;
use std::time::Instant;

use gamesweep_census::MemoryStore;
use gamesweep_census::catalog;
use gamesweep_shared::budget::Budget;

const USUAL: [[&str; 3]; 8] = [
    ["forms", r#"{"pool":"day2"}"#, "summary"],
    ["forms", r#"{"pool":"day3","left":2,"right":1}"#, "summary"],
    ["forms", r#"{"pool":"day3","left":4,"right":4,"sample":1000000}"#, "summary"],
    ["domineering", r#"{"boards":["5x5"]}"#, "boards"],
    ["domineering", r#"{"boards":["5x6"]}"#, "boards"],
    ["domineering", r#"{"boards":["3x9"]}"#, "boards"],
    ["domineering", r#"{"boards":["5x5"]}"#, "thresholds"],
    ["recipes", r#"{"heaps":3,"to":12}"#, "rulesets"],
];

fn time(census: &str, parameters: &str, table: Option<&str>) -> Result<(), Box<dyn Error>> {
    let (start, catalog, budget) = (Instant::now(), catalog(), Budget::unlimited());
    let sweep = catalog.sweep(census, &parameters.parse()?)?;
    let (table, mut store) = (table.unwrap_or(sweep.tables()[0].name), MemoryStore::default());
    store.run(&catalog, &*sweep, &[table.into()], &budget, |stage| {
        stage.grain.max(stage.units / 8)
    })?;
    let (seconds, mebibytes) = (start.elapsed().as_secs_f64(), budget.memory_used() >> 20);
    println!("{census} {parameters}: {seconds:.3} s, {mebibytes} MiB");
    for row in store.table(&*sweep, table)? {
        let cells: Vec<String> =
            row.iter().map(|cell| format!("{:.100}", cell.to_string())).collect();
        println!("    {}", cells.join(" "));
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    match &words[..] {
        [census, parameters, table @ ..] => time(census, parameters, table.first().map(|it| &**it)),
        _ => {
            USUAL.iter().try_for_each(|[census, parameters, it]| time(census, parameters, Some(it)))
        }
    }
}
