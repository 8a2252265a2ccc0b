//! A floor for the search. A hot position mostly stays hot with a cell more or less, so a climb
//! from neighbour to neighbour soon finds enough of them.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::list::HottestList;
use super::search::Search;
use super::sets::ConnectedSets;
use super::shape::Shape;
use crate::partizan::{Dyadic, Error};

/// The climb keeps this many positions more than are wanted, so that it can cross dips.
const SPARE: u64 = 100;
/// Every worker climbs, so it looks around at most this many positions.
const MAX_STEPS: usize = 3000;

impl Search {
    /// A temperature that at least `length` positions of the board reach, if the climb meets so many.
    /// There is none either if the search has no bounds, and so no use for it.
    pub fn floor(&mut self, sets: &ConnectedSets, length: u64) -> Result<Option<Dyadic>, Error> {
        if !self.has_bounds() {
            return Ok(None);
        }
        let (mut wanted, mut kept) = (HottestList::new(length), HottestList::new(length + SPARE));
        let (mut seen, mut found, mut waiting) = (HashSet::new(), Vec::new(), BinaryHeap::new());
        let (mut around, mut reserved) = (vec![Shape::of(1, 1)], self.budget().reserve(0)?);
        for _ in 0..MAX_STEPS {
            for shape in around.into_iter().filter(|shape| shape.may_fit(sets)) {
                let name = shape.name(sets.is_tall);
                if seen.insert(name)
                    && let Some(cells) = shape.place(sets)
                    && let Some(temperature) = self.temperature(cells, kept.floor().into())?
                {
                    wanted.insert(temperature, &name);
                    kept.insert(temperature, &name);
                    waiting.push((temperature, Reverse((name.free_cells(), found.len()))));
                    found.push(cells[0]);
                }
            }
            reserved.resize((seen.len() + 2 * found.len()) as u64 * HottestList::POSITION_BYTES)?;
            let next = waiting.pop().filter(|hottest| Some(hottest.0) >= kept.floor());
            let Some((_, Reverse((_, next)))) = next else { break };
            around = Shape::of(found[next], sets.widths[0]).neighbours().collect();
        }
        Ok(wanted.floor())
    }
}
