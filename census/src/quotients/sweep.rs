//! Games with checked limits.

use super::earlier::Earlier;
use super::stage::Attempt;
use crate::heap_games::GameList;

pub struct Quotients {
    pub(super) list: GameList,
    pub(super) attempts: Vec<Attempt>,
    pub(super) to: u64,
    pub(super) effort: u64,
    pub(super) earlier: Earlier,
}
