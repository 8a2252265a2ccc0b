//! Stored attempts that give just what another would.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use gamesweep_shared::octal::quotient::Ending;

use super::infinite::Question;
use super::stage::{Attempt, GameQuotient, Verdict};
use crate::contract::*;

#[derive(Clone)]
pub struct Finished {
    pub attempt: Attempt,
    pub verdict: Verdict,
}

/// What one sweep has learned about stored attempts.
#[derive(Default)]
pub struct Earlier {
    /// Outputs tend to be large, and plans are made often. The length tells one that was mended.
    verdicts: Mutex<HashMap<(StageKey, Option<u64>), Verdict>>,
}

impl Earlier {
    /// For each attempt, a finished one with the same rows: itself, if it is finished.
    pub fn serving(
        &self,
        attempts: &[Attempt],
        outputs: &dyn Outputs,
    ) -> Result<Vec<Option<Finished>>, ReadError> {
        let mut by_game: HashMap<String, Vec<(StageKey, Attempt)>> = HashMap::new();
        for key in outputs.keys_of(GameQuotient::NAME, GameQuotient::VERSION) {
            if let Ok(stored) = key.parameters::<GameQuotient>() {
                by_game.entry(stored.game.clone()).or_default().push((key, stored));
            }
        }
        let serving = |wanted: &Attempt| {
            let mut all = by_game.remove(&wanted.game).unwrap_or_default();
            all.retain(|(_, stored)| stored.effort <= wanted.effort);
            all.sort_by_key(|(_, stored)| stored != wanted);
            for (key, attempt) in all {
                let Some(verdict) = self.verdict(key, outputs)? else { continue };
                let stored = Finished { attempt, verdict };
                if stored.attempt == *wanted || serves(&stored, wanted, outputs) {
                    return Ok(Some(stored));
                }
            }
            Ok(None)
        };
        attempts.iter().map(serving).collect()
    }

    fn verdict(&self, key: StageKey, outputs: &dyn Outputs) -> Result<Option<Verdict>, ReadError> {
        let mut verdicts = self.verdicts.lock().unwrap_or_else(PoisonError::into_inner);
        let place = (key.clone(), outputs.length(&key));
        if let Some(&known) = verdicts.get(&place) {
            return Ok(Some(known));
        }
        let Some(bytes) = outputs.bytes(&key)? else { return Ok(None) };
        let verdict = postcard::from_bytes(&bytes).map_err(|it| ReadError::damaged(&key, it))?;
        verdicts.insert(place, verdict);
        Ok(Some(verdict))
    }
}

/// The limits only say where a search stops, and the stored one had no more effort.
fn serves(
    Finished { attempt, verdict }: &Finished,
    wanted: &Attempt,
    outputs: &dyn Outputs,
) -> bool {
    let is_infinite = || Question::after(attempt, verdict).is_some_and(|it| it.is_proved(outputs));
    match verdict.ending {
        Ending::Solved { .. } => verdict.heap <= wanted.to,
        Ending::Reached => verdict.heap == wanted.to,
        Ending::Limit { .. } => {
            verdict.heap < wanted.to && (attempt.effort == wanted.effort || is_infinite())
        }
    }
}
