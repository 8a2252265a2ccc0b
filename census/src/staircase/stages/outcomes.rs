//! A layer of outcomes: one bit, 1 for P, for each position of at most `heaps` heaps whose largest
//! is `heap`, in the order of ranks, from the lowest bit of the first byte on.
//!
//! The sections behind the bits depend on the tier, and so on the sweep's last heap. The bits do not.

use std::sync::Arc;

use gamesweep_shared::budget::Stop;
use gamesweep_shared::octal::closure::{Bounds, OutcomeTable, layer_length};
use gamesweep_shared::octal::misere::{Bits, Fixed, Scope, Search, Solver, tiers};
use gamesweep_shared::octal::rules::{Heap, MAX_HEAP};
use serde::{Deserialize, Serialize};

use super::sections;
use super::step::{Method, Step};
use super::surveys::TierKey;
use crate::contract::*;
use crate::heap_games::read_game;

pub struct Outcomes;

#[derive(Serialize, Deserialize)]
pub struct Layer {
    game: String,
    method: Method,
    heaps: u64,
    heap: u64,
}

impl Layer {
    fn bounds(&self) -> Result<Bounds, Malformed> {
        Bounds::new(self.heap, self.heaps, 0).map_err(malformed)
    }

    /// What the layers that one solver can give have in common.
    fn family(&self) -> String {
        format!("staircase {} {:?} {}", self.game, self.method, self.heaps)
    }
}

fn layer_of(step: &Step) -> Layer {
    let heaps = step.positions + step.tests;
    Layer { game: step.game.clone(), method: step.method, heaps, heap: step.heap }
}

/// How a layer is to be found.
#[derive(Default, Serialize, Deserialize)]
pub struct Route {
    /// The sweep's last heap.
    horizon: Heap,
    /// Set if the inputs are blocks of sections, with so many levels.
    levels: Option<Heap>,
}

pub fn key(step: &Step) -> StageKey {
    StageKey::of::<Outcomes>(&layer_of(step))
}

pub fn stage(step: &Step, horizon: Heap, levels: Option<Heap>) -> Stage {
    let layer = layer_of(step);
    let mut stage = Stage::new::<Outcomes>(&layer, format!("outcomes at heap {}", step.heap), 1);
    stage.advice = Advice::of::<Outcomes>(&Route { horizon, levels });
    stage.affinity = levels.is_none().then(|| layer.family());
    stage
}

stage_kind!(Outcomes(Layer) = "staircase-outcomes", version 1);

impl Advised for Outcomes {
    type Advice = Route;
}

/// Takes what the last layer left in the caches, or else makes it, and leaves it for the next.
fn with_warm<T: Send + 'static>(
    (name, edition): (&str, String),
    is_last: bool,
    context: &Context,
    make: impl FnOnce() -> Result<T, Stop>,
    task: impl FnOnce(&mut T) -> Result<Vec<u8>, Stop>,
) -> Result<Vec<u8>, ShardError> {
    let warm = context.caches.take::<(String, T)>(name).filter(|(held, _)| *held == edition);
    let mut solver = warm.map_or_else(make, |(_, solver)| Ok(solver))?;
    let bits = task(&mut solver)?;
    if !is_last {
        context.caches.keep(name, (edition, solver));
    }
    Ok(bits)
}

impl Concatenated for Outcomes {
    fn compute(layer: &Layer, _: Units, context: &Context) -> Result<Vec<u8>, ShardError> {
        let (bounds, budget) = (layer.bounds()?, context.budget);
        let (game, heaps, heap) = (read_game(&layer.game, context)?, bounds.heaps(), bounds.heap);
        let Route { horizon, levels } = context.advice.read::<Self>();
        let horizon = horizon.clamp(heap, MAX_HEAP);
        if layer.method == Method::Search {
            // One name for every game, so that a worker holds one search at a time.
            let (cache, make) =
                (("staircase search", layer.game.clone()), || Search::new(&game, budget));
            return with_warm(cache, heap == horizon, context, make, |it| {
                it.layer(heaps, heap, budget)
            });
        }
        let mut ends = tiers(horizon).into_iter().map(|tier| *tier.end());
        let end = ends.find(|&end| end >= heap).unwrap_or(heap);
        let Some(levels) = levels else {
            let scope = Scope { game: game.clone(), count: heaps, largest: end };
            let make = || Solver::new(&scope, Fixed::default(), budget);
            let cache = (&*layer.family(), end.to_string());
            return with_warm(cache, heap == end, context, make, |it| it.layer(heap, budget));
        };
        let tier_key = TierKey { game: layer.game.clone(), heaps: layer.heaps, heap: end };
        let tier = sections::tier(&tier_key, levels, context)?;
        let bits =
            tier.layer(heap, &sections::inputs(&tier.blocks.below(heap), context)?, budget)?;
        if heap == end {
            context.caches.release(&sections::cache_name(&tier_key));
        }
        Ok(bits)
    }

    fn validate(layer: &Layer, _: Units, bytes: &[u8]) -> Result<(), Malformed> {
        let bounds = layer.bounds()?;
        let length = layer_length(bounds.heaps(), bounds.heap);
        require(Bits::is_encoding(bytes, length), "the layer has not one bit for each position")
    }
}

/// The table of a stage whose first inputs are the layers of the heaps 1 to its own.
pub fn table(step: &Step, context: &Context) -> Result<Arc<OutcomeTable>, ShardError> {
    let bounds = step.bounds()?;
    let edition = serde_json::json!(step).to_string();
    context.caches.share("staircase outcomes", &edition, context.budget, || {
        let mut table = OutcomeTable::new(bounds, context.budget)?;
        for heap in 1..=bounds.heap {
            context.budget.advance(1)?;
            let bytes = context.input(usize::from(heap) - 1)?;
            Outcomes::validate(&Layer { heap: heap.into(), ..layer_of(step) }, 0..1, bytes)?;
            table.add_layer(bytes)?;
        }
        Ok(table)
    })
}
