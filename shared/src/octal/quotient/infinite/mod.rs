//! Proofs that a quotient is infinite.
//!
//! Where a quotient is infinite, some lasso of the diagram never closes. Its children are exact all
//! the same, and show a pattern: each further copy of its heap takes a few more copies of certain
//! smaller heaps to offset. So we give those heaps, the *counters*, weights of opposite signs, and
//! guess that large numbers of them matter only by their residues and their total weight.
//!
//! | Part | What it does |
//! |---|---|
//! | `sample` | Solves the game as far as a lasso that stays open |
//! | `pattern` | Guesses the counters, their weights and their period |
//! | `sections` | Extends the sample to any number of counters |
//! | `family` | Picks positions that are pairwise different |
//! | `checker` | Confirms the result from the rules alone. Only this part need be right |

mod checker;
mod family;
mod pattern;
mod proof;
mod sample;
mod sections;

use std::collections::BTreeSet;

pub use self::checker::{Flaw, check_proof};
use self::pattern::Pattern;
pub use self::proof::{Counter, Family, Proof, ProofNode};
use self::sample::Sample;
use super::effort::Effort;
use super::growth::Model;
use super::{MAX_EFFORT, STEPS_IN_EFFORT};
use crate::budget::{Budget, Stop};
use crate::octal::diagram::{Diagram, Halt, with_stack};
use crate::octal::rules::Game;

/// No proof is looked for at a larger heap, as each heap needs a level of the diagram.
pub const LAST_INFINITE_HEAP: u64 = 256;

/// How many children a lasso may add to the prefix that it is given, in one sample after another.
const PATIENCE: [usize; 6] = [10, 16, 24, 36, 54, 80];

impl Proof {
    /// Searches for a proof that the quotient at `heap` is infinite, and checks what it finds.
    ///
    /// It takes half the effort's steps, as most proofs need far fewer than the search that they
    /// follow. The effort only says where to stop, so a larger one finds the same proof.
    pub fn find(
        game: &Game,
        heap: u64,
        effort: u64,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        if heap > LAST_INFINITE_HEAP || !game.has_move(heap) {
            return Ok(None);
        }
        let mut effort = Effort::new(effort.min(MAX_EFFORT) * STEPS_IN_EFFORT / 2, budget);
        for heaps in sub_games(game, heap) {
            match with_stack(|| search(game, &heaps, &mut effort)) {
                Ok(None) => {}
                Ok(proof) => return Ok(proof),
                Err(Halt::Spent | Halt::Full) => break,
                Err(Halt::Stopped(stop)) => return Err(stop),
            }
        }
        Ok(None)
    }
}

/// The heaps that arise from the last one, which tend to have the simpler pattern; and then all.
fn sub_games(game: &Game, last: u64) -> Vec<Vec<u64>> {
    let mut followers = BTreeSet::from([last]);
    for heap in (1..=last).rev() {
        if followers.contains(&heap) {
            followers.extend(game.options(heap).flatten());
        }
    }
    let all = Vec::from_iter((1..=last).filter(|&heap| game.has_move(heap)));
    let mut games = vec![all.iter().copied().filter(|it| followers.contains(it)).collect(), all];
    games.dedup();
    games
}

fn search(game: &Game, heaps: &[u64], effort: &mut Effort) -> Result<Option<Proof>, Halt> {
    let mut model = Model::of_heaps(game, heaps, effort)?;
    let proof = prove(game, heaps, &mut model, effort)?;
    if proof.is_none() {
        effort.spend(model.diagram().steps as usize)?;
    }
    Ok(proof)
}

fn prove(
    game: &Game,
    heaps: &[u64],
    model: &mut Model,
    effort: &Effort,
) -> Result<Option<Proof>, Halt> {
    let mut last_pattern = None;
    for patience in PATIENCE {
        let Some(sample) = Sample::take(model, patience)? else { break };
        let diagram = model.diagram();
        let Some(fresh) = Pattern::guess(diagram, &sample)? else { continue };
        // What a smaller sample has refuted need not be tried again.
        let earlier = last_pattern.take().filter(|earlier| fresh.has_counters_of(earlier));
        let pattern = last_pattern.insert(earlier.unwrap_or(fresh));
        while pattern.copies_needed() <= sample.children.len() {
            let sections = match sections::extend(diagram, &sample, pattern)? {
                Ok(sections) => sections,
                Err(conflict) => {
                    pattern.loosen(conflict);
                    continue;
                }
            };
            let Some(family) = family::pick(diagram, &sample, pattern, heaps)? else { break };
            let proof = sections::write(diagram, &sections, &sample, pattern, heaps, family);
            let (verdict, steps) = checker::check_and_count(game, &proof, &effort.budget);
            match verdict {
                Ok(_) => return Ok(Some(proof)),
                Err(Flaw::Stopped(stop)) => return Err(stop.into()),
                Err(_) => diagram.step(steps)?,
            }
            pattern.loosen(pattern::Conflict::Threshold);
        }
    }
    Ok(None)
}
