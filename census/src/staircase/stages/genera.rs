//! The genera of a range of 16 heaps.

use std::ops::RangeInclusive;

use gamesweep_shared::octal::misere;
use gamesweep_shared::octal::rules::{Game, Heap, MAX_HEAP};
use serde::{Deserialize, Serialize};

use crate::contract::*;
use crate::heap_games::read_game;

pub struct Genera;

#[derive(Serialize, Deserialize)]
pub struct HeapRange {
    game: String,
    from: Heap,
    to: Heap,
}

pub const COST: f64 = 2e4;
const HEAPS: Heap = 16;

pub fn range_of(heap: Heap) -> RangeInclusive<Heap> {
    let to = heap.next_multiple_of(HEAPS);
    to + 1 - HEAPS..=to.min(MAX_HEAP)
}

impl HeapRange {
    pub fn holding(game: &Game, heap: Heap) -> Self {
        let (from, to) = range_of(heap).into_inner();
        Self { game: game.name(), from, to }
    }

    fn heaps(&self) -> Result<RangeInclusive<Heap>, Malformed> {
        require(self.from <= self.to && self.to <= MAX_HEAP, "no such range of heaps")?;
        Ok(self.from..=self.to)
    }
}

pub fn stage(game: &Game, heap: Heap) -> Stage {
    let range = HeapRange::holding(game, heap);
    Stage::new::<Genera>(&range, format!("genus of heaps {} to {}", range.from, range.to), 1)
}

stage_kind!(Genera(HeapRange) = "staircase-genera", version 1);

/// Each heap's Grundy value and superscript.
type Found = Vec<(u32, Vec<u32>)>;

impl Undivided for Genera {
    type Output = Found;

    fn compute(range: &HeapRange, context: &Context) -> Result<Found, ShardError> {
        let game = read_game(&range.game, context)?;
        let genera = misere::genera(&game, range.heaps()?, context.budget)?;
        Ok(genera.into_iter().map(|genus| (genus.grundy, genus.superscript)).collect())
    }

    fn validate(range: &HeapRange, found: &Found) -> Result<(), Malformed> {
        require(found.len() == range.heaps()?.len(), "there is not one genus for each heap")?;
        let is_genus = |(grundy, superscript): &(u32, Vec<u32>)| {
            *grundy < 1 << 16 && matches!(superscript[..], [.., one, other] if one ^ other == 2)
        };
        require(found.iter().all(is_genus), "a genus is out of range or does not alternate")
    }
}
