//! Games with a checked last heap.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::chain::Chain;
use crate::heap_games::GameList;

pub struct NimValues {
    pub(super) list: GameList,
    pub(super) to: u64,
    /// For each game, as the last plan found it. Plans are made often, and outputs are large.
    chains: Mutex<Vec<Chain>>,
}

impl NimValues {
    pub(super) fn of(list: GameList, to: u64) -> Self {
        Self { chains: Mutex::new(list.games.iter().map(Chain::new).collect()), list, to }
    }

    pub(super) fn chains(&self) -> MutexGuard<'_, Vec<Chain>> {
        self.chains.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
