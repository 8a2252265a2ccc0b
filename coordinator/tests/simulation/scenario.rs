//! What a seed decides before the run: the stages, the workers, and how bad things get.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use gamesweep_census::StageKey;
use gamesweep_coordinator::ids::{Digest, Fingerprint};
use gamesweep_coordinator::provenance::Definition;
use gamesweep_coordinator::scheduler::Policy;

pub const STEP: Duration = Duration::from_millis(100);

/// Each sweep's stages run in order. The sweeps share stage 0.
pub const SWEEPS: [&[usize]; 2] = [&[0, 1], &[0, 2]];
pub const STAGES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Character {
    Honest,
    /// Always wrong, and always in the same way.
    Liar,
    /// Sometimes wrong, and never twice in the same way.
    Erratic,
    /// Every shard ends in an error.
    Broken,
}

/// One unit of stage 1 that is hard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Snag {
    Fails(u64),
    Needs { unit: u64, memory: u64 },
}

pub struct Scenario {
    pub definitions: Vec<Arc<Definition>>,
    /// Worker `n` has `n + 1` bytes of memory, and worker 0 may be other than honest.
    pub characters: Vec<Character>,
    pub snag: Option<Snag>,
    /// For each sweep, whether all its results are checked.
    pub checked: [bool; 2],
    pub policy: Policy,
    /// Everything is checked, and no lie by its own author, so the ledgers must come out right.
    pub is_strict: bool,
    /// The chance of each fault, each time that it could happen, during the storm.
    pub mishap: f64,
    pub storm: Duration,
}

impl Scenario {
    pub fn draw(random: &mut Rng) -> Self {
        let definitions: Vec<_> = (0..STAGES)
            .map(|stage| Definition {
                key: StageKey::from_text(stage.to_string()),
                title: format!("stage {stage}"),
                units: if random.u8(..5) == 0 { 1 } else { random.u64(2..50) },
                grain: random.u64(1..4),
                inputs: Vec::new(),
                advice: String::new(),
                affinity: (random.u8(..4) == 0).then(|| "cache".into()),
                topic: None,
            })
            .map(Arc::new)
            .collect();
        let mut characters = vec![Character::Honest; random.usize(1..=4)];
        if characters.len() >= 3 {
            use Character::*;
            characters[0] = [Honest, Liar, Erratic, Broken][random.usize(..4)];
        }
        let unit = random.u64(..definitions[1].units);
        let is_strict = characters.len() >= 3 && random.bool();
        let snag = match random.u8(..8) {
            _ if is_strict || characters[0] != Character::Honest => None,
            0 => Some(Snag::Fails(unit)),
            1 => Some(Snag::Needs { unit, memory: random.u64(1..6) }),
            _ => None,
        };
        // With endless patience no liar confirms itself. A broken worker's errors can bar all
        // others from a piece, and then its author has to check it.
        let is_endless = is_strict && characters[0] != Character::Broken;
        let patience =
            if is_endless { Duration::from_secs(1_000_000) } else { STEP * random.u32(..10) };
        Self {
            definitions,
            characters,
            snag,
            checked: [(); 2].map(|()| is_strict || random.bool()),
            policy: Policy { lease_timeout: STEP * 30, shard_time: STEP * 3, patience },
            is_strict,
            mishap: [0.0, 0.005, 0.02, 0.08][random.usize(..4)],
            storm: STEP * random.u32(20..150),
        }
    }
}

pub fn fingerprint(stage: usize) -> Fingerprint {
    Fingerprint([stage as u8; 16])
}

pub fn stage_of(fingerprint: Fingerprint) -> usize {
    fingerprint.0[0].into()
}

/// The right digest is that of variant 0.
pub fn digest(stage: usize, units: &Range<u64>, variant: u64) -> Digest {
    let words = [stage as u64, units.start, units.end, variant].map(u64::to_le_bytes);
    Digest(std::array::from_fn(|index| words[index / 8][index % 8]))
}
