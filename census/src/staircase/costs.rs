//! What a staircase is expected to take. Times are in microseconds of one thread.
//!
//! The numbers are fitted to Dawson's chess on the machine of docs/performance.md. No result
//! depends on them.

use std::ops::{Range, RangeInclusive};

use gamesweep_shared::octal::closure::{Bounds, layer_length};
use gamesweep_shared::octal::misere::{BlockId, Blocks, Scope};
use gamesweep_shared::octal::rules::{Heap, multisets};

use super::stages::surveys::Survey;

/// No game has many multisets with fewer counters than this in a sum.
pub const WORTH_A_SURVEY: u64 = 100;
/// With fewer multisets one thread is done in a second or two. With more, no lab would finish.
pub const WORTH_SHARING: Range<f64> = 5e5..1e14;

const STAGE: f64 = 5e3;
const STEP: f64 = 0.5;

/// Of a tier that is left to one thread.
pub fn alone(scope: &Scope, survey: Survey) -> f64 {
    STEP * scope.expect(survey.levels, survey.steps).steps()
}

/// The part of that which falls to one heap. Each costs about a third more than the last.
pub fn share(heap: Heap, tier: &RangeInclusive<Heap>) -> f64 {
    let part = |heap: Heap| 0.75f64.powi((tier.end() - heap).into());
    part(heap) / tier.clone().map(part).sum::<f64>()
}

pub fn of_blocks(blocks: &Blocks, survey: Survey) -> Vec<f64> {
    let cost = |block: usize| {
        let size = blocks.size(BlockId(block));
        // New sections, and so the work on nodes, grow much more slowly than the multisets.
        let nodes = survey.steps as f64 * size.multisets.sqrt() / 500.0;
        STAGE + 0.65 * size.multisets + 0.09 * size.moves + nodes
    };
    (0..blocks.all.len()).map(cost).collect()
}

/// What the blocks of a tier may fill before fewer levels are the better course. The steps on nodes
/// depend on each worker's caches, but about one in four of them ends as a byte of some block.
pub fn patience(scope: &Scope, survey: Survey) -> u64 {
    scope.expect(survey.levels, survey.steps).patience() / 4
}

/// Of reading a layer from its sections.
pub fn of_layer(bounds: Bounds) -> f64 {
    STAGE + 0.3 * layer_length(bounds.heaps(), bounds.heap) as f64
}

/// Of a layer by plain search.
pub fn of_search(bounds: Bounds) -> f64 {
    let positions = layer_length(bounds.heaps(), bounds.heap) as f64;
    STAGE + positions * 1.5f64.powi(bounds.heap.min(100).into()) / 10.0
}

#[derive(Clone, Copy)]
pub struct Bytes {
    /// The least that a worker needs for the outcomes of a tier.
    pub memory: f64,
    /// What its sections take in the store.
    pub stored: f64,
}

pub fn bytes(scope: &Scope, levels: Heap) -> Bytes {
    let multisets = scope.multisets(levels);
    let outcomes = multisets::count(scope.count, scope.largest) as f64 / 4.0;
    let nodes = 200.0 * multisets.powf(0.75).min(4e6);
    Bytes { memory: 4e6 + outcomes + nodes + 0.4 * multisets, stored: 0.17 * multisets }
}
