//! Finding values: positions, the search for each kind of play, and the tables that threads share.

mod facts;
mod knowledge;
mod misere;
mod misere_table;
mod options;
mod position;
mod search;
mod table;
#[cfg(test)]
mod tests;

pub use facts::{Fact, Facts};
pub use position::Position;

use self::misere::MisereSearch;
use self::misere_table::MisereTable;
use self::search::Search;
use self::table::NimberTable;
use super::Play;
use crate::budget::{Budget, Stop};
use crate::cpu::with_best_cpu;
use crate::search::Monitor;

/// The facts that are learned between two refreshes of a view.
const BATCH: u64 = 1024;

/// Answers questions about positions in one kind of play. Any number of threads may ask at once.
pub struct Solver(Tables);

enum Tables {
    Normal(NimberTable),
    Misere(MisereTable),
}

impl Solver {
    pub fn new(play: Play, budget: &Budget) -> Result<Self, Stop> {
        Ok(Self(match play {
            Play::Normal => Tables::Normal(NimberTable::new(budget)?),
            Play::Misere => Tables::Misere(MisereTable::new(budget)?),
        }))
    }

    pub fn value(&self, position: &Position, monitor: &mut Monitor) -> Result<u32, Stop> {
        Ok(self.ask(position, None, monitor)?.expect("only a search for a wanted value gives none"))
    }

    pub fn has_value(
        &self,
        position: &Position,
        value: u32,
        monitor: &mut Monitor,
    ) -> Result<bool, Stop> {
        Ok(self.ask(position, Some(value), monitor)? == Some(value))
    }

    fn ask(
        &self,
        position: &Position,
        wanted: Option<u32>,
        monitor: &mut Monitor,
    ) -> Result<Option<u32>, Stop> {
        monitor.report()?;
        let value = match (&self.0, position.play) {
            (Tables::Normal(table), Play::Normal) => with_best_cpu!(cpu in [V4, V3] => {
                Search::run(&position.regions, wanted, table, monitor, cpu)
            }),
            (Tables::Misere(table), Play::Misere) => {
                MisereSearch::new(table, monitor).ask(position, wanted)
            }
            _ => unreachable!("a solver is asked about its own kind of play only"),
        }?;
        monitor.report()?;
        Ok(value)
    }

    /// Adds to the table what a solver of the same kind of play has noted.
    pub fn learn(&self, facts: &Facts, budget: &Budget) -> Result<(), Stop> {
        match &self.0 {
            Tables::Normal(table) => {
                let (mut view, mut area, mut count) = (table.view(0, budget)?, 0, 0);
                facts.read(|regions, knowledge, work| {
                    let &[region] = regions else { return Ok(()) };
                    count += 1;
                    if count % BATCH == 0 || region.area() > area {
                        table.refresh(&mut view, budget)?;
                        area = area.max(region.area());
                        view = table.view(area, budget)?;
                    }
                    view.put(region, knowledge, work);
                    Ok(())
                })?;
                table.refresh(&mut view, budget)
            }
            Tables::Misere(table) => {
                let mut key = Vec::new();
                facts.read(|regions, knowledge, work| {
                    table.put(MisereTable::key(regions, &mut key), knowledge, work, budget);
                    Ok(())
                })
            }
        }
    }
}
