//! What a partizan game must say about itself.

use std::hash::Hash;

use crate::budget::{Budget, Stop};
use crate::memory::{Map, Metered};
use crate::partizan::Side;

/// The rules of a partizan game on one board. Play must end, and whoever cannot move loses.
pub trait Ruleset {
    /// All that changes during play. Keep it small, since each is stored.
    type Position: Clone + Eq + Hash;

    /// The position before the first move.
    fn start(&self) -> Self::Position;

    /// The positions to which a side can move.
    fn options(&self, position: &Self::Position, side: Side) -> Vec<Self::Position>;

    /// Positions whose values add up to this one's. Each is solved once, by its options.
    ///
    /// This serves only speed: split a position into parts that do not affect one another, and
    /// give one image for all parts that are alike.
    fn components(&self, position: &Self::Position) -> Vec<Self::Position> {
        vec![position.clone()]
    }
}

/// The start and every position that moves of either side reach, in any order of turns.
///
/// Each comes once, and those that take fewer moves come first.
#[doc(hidden)]
pub fn positions<R: Ruleset>(ruleset: &R, budget: &Budget) -> Result<Metered<R::Position>, Stop> {
    let (mut seen, mut reserved) = (Map::default(), budget.reserve(0)?);
    let (mut positions, mut next) = (Metered::new(budget)?, 0);
    positions.push(ruleset.start())?;
    while let Some(position) = positions.get(next).cloned() {
        budget.advance(1)?;
        for option in Side::BOTH.into_iter().flat_map(|side| ruleset.options(&position, side)) {
            if !seen.contains_key(&option) {
                reserved.insert(&mut seen, option.clone(), ())?;
                positions.push(option)?;
            }
        }
        next += 1;
    }
    Ok(positions)
}
