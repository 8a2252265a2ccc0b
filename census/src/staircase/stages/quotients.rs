//! The exact quotients from heap 1 to heap 16, 32, 64, ..., as far as their limit lets them go.
//!
//! Each stage starts from nothing, so where the limit falls does not depend on any cache.

use gamesweep_shared::octal::rules::{Heap, MAX_HEAP};
use gamesweep_shared::octal::{self, Game};
use serde::{Deserialize, Serialize};

use crate::contract::*;
use crate::heap_games::read_game;

pub struct Quotients;

#[derive(Serialize, Deserialize)]
pub struct Reach {
    game: String,
    pub to: Heap,
}

fn range_end(heap: Heap) -> Heap {
    heap.next_power_of_two().clamp(16, MAX_HEAP)
}

pub fn starts_range(heap: Heap) -> bool {
    heap == 1 || range_end(heap - 1) < heap
}

impl Reach {
    pub fn holding(game: &Game, heap: Heap) -> Self {
        Self { game: game.name(), to: range_end(heap) }
    }
}

/// Asks for the stage that covers a heap, and says whether it is known to have reached its end.
/// It is given no cost: how many there will be is not known, and progress would go backwards.
pub fn want(plan: &mut Plan, may_start: bool, game: &Game, heap: Heap) -> Result<bool, ReadError> {
    let reach = Reach::holding(game, heap);
    plan.want_if(
        may_start,
        Stage::new::<Quotients>(&reach, format!("quotients to heap {}", reach.to), 1),
        0.0,
    );
    Ok(plan
        .outputs
        .folded::<Quotients>(&reach)?
        .is_some_and(|sizes| sizes.len() == usize::from(reach.to)))
}

stage_kind!(Quotients(Reach) = "staircase-quotients", version 1);

/// The order and the size of the P-portion at each heap from 1 on.
pub type Sizes = Vec<(u64, u64)>;

impl Undivided for Quotients {
    type Output = Sizes;

    fn compute(reach: &Reach, context: &Context) -> Result<Sizes, ShardError> {
        let game = read_game(&reach.game, context)?;
        let quotients = octal::quotients(&game, reach.to.into(), context.budget)?;
        Ok(quotients.iter().map(|quotient| (quotient.order, quotient.p_portion)).collect())
    }

    fn validate(reach: &Reach, sizes: &Sizes) -> Result<(), Malformed> {
        require(sizes.len() <= reach.to.into(), "there are more quotients than heaps")?;
        require(
            sizes.is_sorted_by_key(|size| size.0),
            "a quotient is smaller than the one before",
        )?;
        require(sizes.iter().all(|(order, p_portion)| p_portion < order), "an identity is P")
    }
}
