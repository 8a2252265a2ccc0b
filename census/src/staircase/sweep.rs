//! A staircase with checked parameters.

use gamesweep_shared::octal::Game;
use gamesweep_shared::octal::closure::Bounds;
use gamesweep_shared::octal::rules::Heap;

use super::stages::step::{Method, Step};
use super::tiers::PlannedTier;

pub struct Staircase {
    pub(super) game: Game,
    /// The closure at the last heap.
    pub(super) bounds: Bounds,
    pub(super) method: Method,
    pub(super) tiers: Vec<PlannedTier>,
}

impl Staircase {
    pub(super) fn step(&self, heap: Heap) -> Step {
        Step {
            game: self.game.name(),
            method: self.method,
            positions: self.bounds.positions as u64,
            tests: self.bounds.tests as u64,
            heap: heap.into(),
        }
    }
}
