//! `run --dry-run`: what a sweep would take on this machine.

use bytesize::ByteSize;
use gamesweep_census::MemoryStore;
use gamesweep_census::{Forecast, Foresight, Sweep, catalog};
use gamesweep_shared::budget::Budget;

use crate::failure::Failure;
use crate::presentation::output::{OutputArguments, SmallTable};
use crate::presentation::progress::duration;
use crate::process::local_workers::LocalWorkerArguments;
use crate::text::say;

pub fn dry_run(
    sweep: &dyn Sweep,
    workers: &LocalWorkerArguments,
    output: &OutputArguments,
) -> Result<(), Failure> {
    let (threads, memory) = (workers.threads() * workers.count().max(1), workers.memory());
    let forecast = foresee(sweep, memory)?;
    let Forecast { cpu_seconds, store_bytes, .. } = forecast;
    let seconds = forecast.seconds_on(threads);
    let columns = ["threads", "seconds", "cpu_seconds", "memory", "store_bytes", "fits"];
    let counts = [threads.into(), seconds.ceil() as u64, cpu_seconds.ceil() as u64];
    let mut row =
        Vec::from_iter(counts.into_iter().chain([forecast.memory, store_bytes]).map(Into::into));
    row.push(forecast.fitting.is_none().into());
    output.print_small(vec![SmallTable::new("forecast", &columns, vec![row])], true)?;
    say!(
        "From an empty store: about {}, at least {} of memory for each worker, and {} on disk.",
        duration(seconds),
        ByteSize(forecast.memory),
        ByteSize(store_bytes)
    );
    if let Some(shortfall) = forecast.shortfall(memory) {
        say!("It would not fit: {shortfall}.");
    }
    Ok(())
}

/// Computes the stages that the forecast rests on, here and in memory.
fn foresee(sweep: &dyn Sweep, memory: u64) -> Result<Forecast, Failure> {
    let (catalog, budget, mut stages) = (catalog(), Budget::unlimited(), MemoryStore::default());
    let failed = |cause: &dyn std::fmt::Display| Failure::failed(format!("no forecast: {cause}"));
    loop {
        match sweep.forecast(&stages, memory).map_err(|error| failed(&error))? {
            Foresight::Known(forecast) => return Ok(forecast),
            Foresight::Pending => {}
            Foresight::None => {
                return Err(Failure::bad_input(
                    "--dry-run forecasts only a staircase, by its default method",
                ));
            }
        }
        let step = stages.step(&catalog, sweep, &[], &budget, &mut |stage| stage.units);
        if !step.map_err(|error| failed(&error))? {
            return Err(failed(&"its stages do not give one"));
        }
    }
}
