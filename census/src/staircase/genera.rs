//! The genera of a block of 16 heaps.

use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

use super::{malformed, require};
use crate::{Context, Folded, Malformed, ShardError, Stage, StageKind};
use gamesweep_shared::octal::misere;
use gamesweep_shared::octal::rules::{Game, Heap, MAX_HEAP};

pub struct Genera;

#[derive(Serialize, Deserialize)]
pub struct Block {
    game: String,
    from: Heap,
    to: Heap,
}

pub const COST: f64 = 2e4;
const BLOCK: Heap = 16;

pub fn block_of(heap: Heap) -> RangeInclusive<Heap> {
    let to = heap.next_multiple_of(BLOCK);
    to + 1 - BLOCK..=to.min(MAX_HEAP)
}

impl Block {
    pub fn holding(game: &Game, heap: Heap) -> Self {
        let (from, to) = block_of(heap).into_inner();
        Self { game: game.to_string(), from, to }
    }

    fn heaps(&self) -> Result<RangeInclusive<Heap>, Malformed> {
        require(self.from <= self.to && self.to <= MAX_HEAP, "no such block of heaps")?;
        Ok(self.from..=self.to)
    }
}

pub fn stage(game: &Game, heap: Heap) -> Stage {
    let block = Block::holding(game, heap);
    Stage::new::<Genera>(&block, format!("genus of heaps {} to {}", block.from, block.to), 1)
}

impl StageKind for Genera {
    const NAME: &'static str = "staircase-genera";
    const VERSION: u32 = 1;
    type Parameters = Block;
}

/// Each heap's Grundy value and superscript.
type Values = Vec<(u32, Vec<u32>)>;

impl Folded for Genera {
    type Partial = Values;

    fn compute(block: &Block, _: Range<u64>, context: &Context) -> Result<Values, ShardError> {
        let game = block.game.parse().map_err(malformed)?;
        let genera = misere::genera(&game, block.heaps()?, context.budget)?;
        Ok(genera.into_iter().map(|genus| (genus.grundy, genus.superscript)).collect())
    }

    fn validate(block: &Block, _: Range<u64>, values: &Values) -> Result<(), Malformed> {
        require(values.len() == block.heaps()?.len(), "there is not one genus for each heap")?;
        let is_genus = |(grundy, superscript): &(u32, Vec<u32>)| {
            *grundy < 1 << 16 && matches!(superscript[..], [.., one, other] if one ^ other == 2)
        };
        require(values.iter().all(is_genus), "a genus is out of range or does not alternate")
    }

    /// There is one unit, so nothing is ever folded in.
    fn fold(total: &mut Values, partial: Values) {
        *total = std::mem::take(total).min(partial);
    }
}
