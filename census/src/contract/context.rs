//! What a solver is given for one shard.

use std::sync::Arc;

use gamesweep_shared::budget::Budget;

use super::{Advice, Caches, Hints, Malformed};

/// The output of a finished stage.
pub type Blob = Arc<Vec<u8>>;

/// One shard runs on one thread; a worker runs as many shards at once as it has threads.
pub struct Context<'a> {
    /// All shards and caches of a worker draw on the same memory. Inputs are already counted.
    pub budget: &'a Budget,
    /// Empty, and thrown away afterwards, when the shard is a check.
    pub caches: &'a Caches,
    /// There are none when the shard is a check.
    pub hints: &'a dyn Hints,
    pub advice: &'a Advice,
    /// The outputs of [`super::Stage::inputs`], in that order.
    pub inputs: &'a [Blob],
}

impl Context<'_> {
    pub fn input(&self, index: usize) -> Result<&Blob, Malformed> {
        self.inputs.get(index).ok_or_else(|| Malformed(format!("input {index} is missing")))
    }
}
