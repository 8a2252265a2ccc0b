//! How many semigroups there are of each genus.

use super::families::{Counts, parts};
use crate::budget::{Budget, Stop};

/// The largest genus that can be counted.
pub const MAX_GENUS: u32 = 100;

/// Why [`count_by_genus`] has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CountError {
    /// This genus is above [`MAX_GENUS`].
    #[error("genus {0} is too large: the limit is {MAX_GENUS}")]
    GenusTooLarge(u32),
    /// The budget was cancelled.
    #[error(transparent)]
    Stopped(#[from] Stop),
}

/// The number of numerical semigroups of each genus from 0 to `genus`, counted on this thread.
pub fn count_by_genus(genus: u32, budget: &Budget) -> Result<Vec<u128>, CountError> {
    if genus > MAX_GENUS {
        return Err(CountError::GenusTooLarge(genus));
    }
    Ok(Counts::of_parts(genus, 0..parts(genus), budget)?.by_genus())
}
