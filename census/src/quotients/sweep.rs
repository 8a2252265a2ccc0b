//! Games with checked limits, and the stages that give their rows.

use gamesweep_shared::octal::quotient::Shift;

use super::earlier::{Earlier, Finished};
use super::shifts::Original;
use super::stage::Attempt;
use crate::contract::{Outputs, ReadError};
use crate::heap_games::GameList;

pub struct Quotients {
    pub(super) list: GameList,
    pub(super) attempts: Vec<Attempt>,
    pub(super) originals: Vec<Option<Original>>,
    pub(super) to: u64,
    pub(super) effort: u64,
    pub(super) earlier: Earlier,
}

/// Where a game's rows come from.
pub enum Source {
    /// An attempt at the game itself, or with a shift at its original.
    Stored(Finished, Option<Shift>),
    /// Its original is not solved yet.
    Waiting,
    /// Its own attempt has to be made.
    Missing,
}

impl Quotients {
    /// For each game.
    pub(super) fn sources(&self, outputs: &dyn Outputs) -> Result<Vec<Source>, ReadError> {
        let stored = self.earlier.serving(&self.attempts, outputs)?;
        let source = |(own, original): (&Option<Finished>, &Option<Original>)| match (own, original)
        {
            (Some(own), _) => Source::Stored(own.clone(), None),
            (None, None) => Source::Missing,
            (None, Some(Original { place, shift })) => match &stored[*place] {
                None => Source::Waiting,
                Some(it) if shift.carries_over(it.verdict.ending, it.verdict.heap, self.to) => {
                    Source::Stored(it.clone(), Some(*shift))
                }
                Some(_) => Source::Missing,
            },
        };
        Ok(stored.iter().zip(&self.originals).map(source).collect())
    }
}
