//! The temperatures of sets, where they reach a floor.

use std::ops::Range;

use super::bands::Exact;
use super::bounds::Bounds;
use super::list::HottestList;
use super::sets::{ConnectedSets, Packed};
use super::shape::Shape;
use super::walls::{PLACES, Score};
use crate::budget::Budget;
use crate::partizan::{Dyadic, Error};

/// One thread's tables for one board. What they hold changes its speed, and never its answers.
pub struct Search {
    exact: Exact,
    bounds: Option<Bounds>,
    widths: [u32; 2],
}

/// The least temperature of interest, if there is one.
#[derive(Clone, Copy)]
pub(super) struct Floor {
    temperature: Option<Dyadic>,
    /// Twice that, rounded down. Bounds serve only if it is positive.
    spread: Score,
}

impl From<Option<Dyadic>> for Floor {
    fn from(temperature: Option<Dyadic>) -> Self {
        let spread = temperature.map_or(0, |it| it.floor(PLACES + 1).clamp(0, 1 << 13) as Score);
        Self { temperature, spread }
    }
}

impl Search {
    /// It serves all boards of the same size.
    pub fn new(sets: &ConnectedSets, budget: &Budget) -> Result<Self, Error> {
        let widths = sets.widths;
        Ok(Self { exact: Exact::new(budget)?, bounds: Bounds::new(widths, budget)?, widths })
    }

    /// Hands a cached search to another shard, whose budget shares the first one's memory.
    pub fn report_to(&mut self, budget: &Budget) {
        self.exact.solver.values().report_to(budget);
    }

    pub(super) fn has_bounds(&self) -> bool {
        self.bounds.is_some()
    }

    pub(super) fn budget(&mut self) -> Budget {
        self.exact.solver.values().budget.clone()
    }

    /// The temperature of a set, unless it is below the floor.
    #[inline]
    pub(super) fn temperature(
        &mut self,
        cells: Packed,
        floor: Floor,
    ) -> Result<Option<Dyadic>, Error> {
        self.exact.solver.values().step()?;
        if let Some(bounds) = &mut self.bounds
            && floor.spread > 0
            && bounds.is_colder(cells, floor.spread, &mut self.exact)?
        {
            return Ok(None);
        }
        let temperature = self.exact.thermograph(cells[0], self.widths[0])?.temperature();
        Ok(Some(temperature).filter(|&it| Some(it) >= floor.temperature))
    }

    /// The hottest sets of some units, among those that reach the floor.
    pub fn hottest(
        &mut self,
        sets: &ConnectedSets,
        units: Range<u64>,
        length: u64,
        floor: Option<Dyadic>,
    ) -> Result<HottestList, Error> {
        let (mut list, mut floor) = (HottestList::new(length), Floor::from(floor));
        let mut reserved = self.budget().reserve(0)?;
        sets.each(units, &mut |cells| {
            if let Some(temperature) = self.temperature(cells, floor)? {
                list.insert(temperature, &Shape::of(cells[0], sets.widths[0]).name(sets.is_tall));
                reserved.resize(list.count() * HottestList::POSITION_BYTES)?;
                floor = floor.temperature.max(list.floor()).into();
            }
            Ok::<_, Error>(())
        })?;
        Ok(list)
    }
}
