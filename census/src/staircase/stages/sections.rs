//! The sections of a tier, where they are many: a stage for each block of heads.
//!
//! A block's inputs are the blocks that its moves lead to, so it starts as soon as those are done.

use std::sync::Arc;

use gamesweep_shared::octal::misere::{BlockId, Blocks, Fixed, Tier, is_block};
use gamesweep_shared::octal::rules::Heap;
use serde::{Deserialize, Serialize};

use super::surveys::TierKey;
use crate::contract::*;

pub struct Sections;

#[derive(Serialize, Deserialize)]
pub struct BlockKey {
    tier: TierKey,
    levels: Heap,
    bands: Vec<Heap>,
}

pub fn key(tier: &TierKey, levels: Heap, blocks: &Blocks, BlockId(block): BlockId) -> StageKey {
    let bands = blocks.all[block].bands.clone();
    StageKey::of::<Sections>(&BlockKey { tier: tier.clone(), levels, bands })
}

/// `keys` are those of all the blocks.
pub fn stage(tier: &TierKey, blocks: &Blocks, block: BlockId, keys: &[StageKey]) -> Stage {
    let ranges = blocks.ranges(block).map(|range| match range.into_inner() {
        (least, most) if least == most => least.to_string(),
        (least, most) => format!("{least}..{most}"),
    });
    let head = Some(Vec::from_iter(ranges).join("+")).filter(|head| !head.is_empty());
    let title = format!("sections of {} to heap {}", head.as_deref().unwrap_or("0"), tier.heap);
    let mut stage = Stage::with_key(keys[block.0].clone(), title, 1);
    stage.inputs = blocks.inputs(block).iter().map(|input| keys[input.0].clone()).collect();
    stage
}

/// The one diagram and set of strips that a worker has for a tier.
pub fn tier(tier_key: &TierKey, levels: Heap, context: &Context) -> Result<Arc<Tier>, ShardError> {
    context.caches.share(&cache_name(tier_key), &levels.to_string(), context.budget, || {
        let tier = Tier::new(&tier_key.scope(context)?, levels, Fixed::default(), context.budget)?;
        Ok(tier.ok_or_else(|| malformed("this tier has no blocks"))?)
    })
}

pub fn cache_name(TierKey { game, heaps, heap }: &TierKey) -> String {
    format!("staircase tier {game} {heaps} {heap}")
}

/// Pairs the inputs of a stage with the blocks that they are. A table of rules may follow those.
pub fn inputs<'a>(
    blocks: &[BlockId],
    context: &Context<'a>,
) -> Result<foldhash::HashMap<BlockId, &'a [u8]>, Malformed> {
    let is_as_long = (blocks.len()..=blocks.len() + 1).contains(&context.inputs.len());
    require(is_as_long, "its inputs are not the blocks below it")?;
    Ok(blocks.iter().copied().zip(context.inputs.iter().map(|blob| &blob[..])).collect())
}

stage_kind!(Sections(BlockKey) = "staircase-sections", version 3);

impl Concatenated for Sections {
    fn compute(block: &BlockKey, _: Units, context: &Context) -> Result<Vec<u8>, ShardError> {
        let tier = tier(&block.tier, block.levels, context)?;
        let id = tier.blocks.with_bands(&block.bands).ok_or_else(|| malformed("no such block"))?;
        Ok(tier.solve(id, &inputs(tier.blocks.inputs(id), context)?, context.budget)?)
    }

    fn validate(_: &BlockKey, _: Units, bytes: &[u8]) -> Result<(), Malformed> {
        require(is_block(bytes), "these are not the sections of a block")
    }
}
