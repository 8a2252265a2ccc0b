//! Stored attempts that give just what another would.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, PoisonError};

use gamesweep_shared::octal::quotient::Ending;

use super::stage::{Attempt, GameQuotient, Verdict};
use crate::contract::*;

/// What one sweep has learned about the attempts of others.
#[derive(Default)]
pub struct Earlier {
    /// Those that do not serve. They tend to be large, and plans are made often.
    useless: Mutex<HashSet<StageKey>>,
}

impl Earlier {
    /// For each attempt, a finished one with the same output: itself, if it is finished.
    pub fn serving(
        &self,
        attempts: &[Attempt],
        outputs: &dyn Outputs,
    ) -> Result<Vec<Option<Attempt>>, ReadError> {
        let mut by_game: HashMap<String, Vec<(StageKey, Attempt)>> = HashMap::new();
        for key in outputs.keys_of(GameQuotient::NAME, GameQuotient::VERSION) {
            if let Ok(stored) = key.parameters::<GameQuotient>() {
                by_game.entry(stored.game.clone()).or_default().push((key, stored));
            }
        }
        let mut useless = self.useless.lock().unwrap_or_else(PoisonError::into_inner);
        let serving = |wanted: &Attempt| {
            let all = by_game.remove(&wanted.game).unwrap_or_default();
            if all.iter().any(|(_, it)| (it.to, it.effort) == (wanted.to, wanted.effort)) {
                return Ok(Some(wanted.clone()));
            }
            for (key, stored) in all {
                if stored.effort > wanted.effort || useless.contains(&key) {
                    continue;
                }
                if verdict(&key, outputs)?.is_some_and(|it| serves(&stored, &it, wanted)) {
                    return Ok(Some(stored));
                }
                useless.insert(key);
            }
            Ok(None)
        };
        attempts.iter().map(serving).collect()
    }
}

fn verdict(key: &StageKey, outputs: &dyn Outputs) -> Result<Option<Verdict>, ReadError> {
    let Some(bytes) = outputs.bytes(key)? else { return Ok(None) };
    postcard::from_bytes(&bytes).map(Some).map_err(|error| ReadError::damaged(key, error))
}

/// The limits only say where a search stops, and the stored one had no more effort.
fn serves(stored: &Attempt, verdict: &Verdict, wanted: &Attempt) -> bool {
    match verdict.ending {
        Ending::Solved { .. } => verdict.heap <= wanted.to,
        Ending::Reached => verdict.heap == wanted.to,
        Ending::Limit { .. } => verdict.heap < wanted.to && stored.effort == wanted.effort,
    }
}
