//! Grundy values, and their period.
//!
//! A heap's value is the least that none of its options has, and a sum's is the nim-sum. A
//! [`Sequence`] lists the values, by the `sparse` method where it can and else by the `dense` one,
//! until they prove a `period`, or a period with a `saltus`.

mod dense;
mod method;
mod period;
mod saltus;
mod sequence;
mod sparse;

pub use period::{Period, Proof};
pub(super) use period::{Theorem, common_multiple};
pub use sequence::Sequence;

use super::Error;
use super::rules::Game;
use crate::budget::Budget;

/// The most values that are computed one by one.
const MAX_VALUES: u64 = 1 << 26;
/// The most steps that are taken in search of a period. A step looks at about one option.
const MAX_STEPS: u64 = 1 << 33;

/// The Grundy values of the heaps of 0 to `to` counters.
///
/// It is refused if `to` is 2^26 or more, or if 2^33 steps give neither the values nor a period.
pub fn grundy_values(game: &Game, to: u64, budget: &Budget) -> Result<Vec<u32>, Error> {
    if to >= MAX_VALUES {
        return Err(Error::Refused(format!("at most {MAX_VALUES} Grundy values can be listed")));
    }
    let mut kept = None;
    let sequence = reaching(game, &mut kept, to, budget)?;
    let _reserved = budget.reserve(4 * (to + 1))?;
    let too_large = |_| Error::Refused("a Grundy value passes 32 bits".into());
    (0..=to).map(|heap| sequence.value(heap).try_into().map_err(too_large)).collect()
}

/// A sequence that gives a value to every heap up to `to`. It extends the one that is `kept`.
pub(super) fn reaching<'a>(
    game: &Game,
    kept: &'a mut Option<Sequence>,
    to: u64,
    budget: &Budget,
) -> Result<&'a Sequence, Error> {
    game.check_heap(to)?;
    let mut sequence = kept.take().map_or_else(|| Sequence::new(game, budget), Ok)?;
    while sequence.proof().is_none() && sequence.heaps() <= to {
        let known = sequence.heaps();
        if known >= MAX_VALUES || sequence.steps() > MAX_STEPS {
            *kept = Some(sequence);
            return Err(Error::Refused(format!(
                "heap {to} is out of reach: the Grundy values of {} prove no period below heap \
                 {known}, where the search for one ends. Smaller heaps can be solved, and `run \
                 nim-values` goes further",
                game.name()
            )));
        }
        sequence.extend(to.min(known + known / 8 + 64), budget)?;
    }
    Ok(kept.insert(sequence))
}

/// About what one more heap takes, where so many of the earlier ones are rare.
pub fn nanoseconds_for_a_heap(game: &Game, heap: u64, rare_heaps: Option<u64>) -> u64 {
    100 + match (game.code(), rare_heaps) {
        (None, _) => 0,
        (Some(code), Some(rare)) => code.digits.len() as u64 + (2 * rare).min(heap / 4),
        (Some(code), None) => heap * [1, 100, 1000][code.most_parts() as usize - 1] / 50,
    }
}
