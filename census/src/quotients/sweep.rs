//! Games with checked limits.

use super::earlier::Earlier;
use super::stage::Attempt;

pub struct Quotients {
    pub(super) attempts: Vec<Attempt>,
    pub(super) digits: Option<u64>,
    pub(super) to: u64,
    pub(super) effort: u64,
    pub(super) earlier: Earlier,
}

impl Quotients {
    pub(super) fn games(&self) -> Vec<String> {
        self.attempts.iter().map(|attempt| attempt.game.clone()).collect()
    }
}
