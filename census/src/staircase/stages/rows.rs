//! The classes at one heap. A unit is the rank of a position.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use gamesweep_shared::memory::Metered;
use gamesweep_shared::octal::closure::{Bounds, row_holds};
use gamesweep_shared::octal::rules::{Heap, multisets};
use serde::{Deserialize, Serialize};

use super::outcomes;
use super::step::Step;
use crate::contract::*;

pub struct Rows;

/// The first 128 bits of the BLAKE3 hash of a row, as little-endian words of 64 outcomes.
pub type RowDigest = [u8; 16];

pub type Classes = BTreeMap<RowDigest, Class>;

/// Positions are padded with zeros in front, so that the least list is the least name.
#[derive(Serialize, Deserialize)]
pub struct Class {
    pub name: Vec<Heap>,
    pub is_p: bool,
    /// The least member without the stage's heap.
    pub least_old: Option<Vec<Heap>>,
}

impl Class {
    fn absorb(&mut self, other: Self) {
        if (&other.name, other.is_p) < (&self.name, self.is_p) {
            (self.name, self.is_p) = (other.name, other.is_p);
        }
        self.least_old = self.least_old.take().into_iter().chain(other.least_old).min();
    }
}

const OUTCOMES_IN_A_MICROSECOND: f64 = 500.0;

pub fn cost(bounds: Bounds) -> f64 {
    5e3 + (bounds.position_count() * bounds.test_count()) as f64 / OUTCOMES_IN_A_MICROSECOND
}

/// The list of inputs is long, so it is left out once the stage is finished.
pub fn stage(step: &Step, bounds: Bounds, layers: &[StageKey], outputs: &dyn Outputs) -> Stage {
    let title = format!("rows at heap {}", step.heap);
    let mut stage = Stage::new::<Rows>(step, title, bounds.position_count());
    stage.grain = (20_000.0 * OUTCOMES_IN_A_MICROSECOND) as u64 / (bounds.test_count() + 100) + 1;
    if !outputs.contains(&stage.key) {
        stage.inputs = layers.to_vec();
    }
    stage
}

stage_kind!(Rows(Step) = "staircase-rows", version 1);

impl Folded for Rows {
    type Partial = Classes;

    fn compute(step: &Step, units: Units, context: &Context) -> Result<Classes, ShardError> {
        let (bounds, budget) = (step.bounds()?, context.budget);
        require(units.start < units.end && units.end <= bounds.position_count(), "no such rows")?;
        let table = outcomes::table(step, context)?;
        let mut row = Metered::filled(0, table.row_length(), budget)?;
        let mut bytes = Metered::filled([0; 8], row.len(), budget)?;
        let (mut classes, mut reserved) = (Classes::new(), budget.reserve(0)?);
        let mut position = multisets::unrank(bounds.positions, units.start);
        for _ in units {
            budget.advance(1)?;
            table.read_row(&position, &mut row);
            bytes.iter_mut().zip(&*row).for_each(|(bytes, word)| *bytes = word.to_le_bytes());
            let hash = blake3::hash(bytes.as_flattened());
            let least_old = (!position.contains(&bounds.heap)).then(|| position.clone());
            let class = Class { name: position.clone(), is_p: row_holds(&row, 0), least_old };
            match classes.entry(std::array::from_fn(|index| hash.as_bytes()[index])) {
                Entry::Occupied(mut known) => known.get_mut().absorb(class),
                Entry::Vacant(place) => {
                    // A half-full tree, two lists, and the encoding that follows.
                    reserved.resize(reserved.bytes() + 256 + 8 * bounds.positions as u64)?;
                    place.insert(class);
                }
            }
            multisets::advance(&mut position);
        }
        Ok(classes)
    }

    fn validate(step: &Step, units: Units, classes: &Classes) -> Result<(), Malformed> {
        let bounds = step.bounds()?;
        let is_member = |position: &[Heap], largest: Heap| {
            position.len() == bounds.positions
                && position.is_sorted()
                && position.iter().all(|&heap| heap <= largest)
                && units.contains(&multisets::rank(position))
        };
        let is_sound = |Class { name, least_old, .. }: &Class| {
            let old_is_sound = match least_old {
                _ if !name.contains(&bounds.heap) => least_old.as_ref() == Some(name),
                Some(old) => old > name && is_member(old, bounds.heap - 1),
                None => true,
            };
            is_member(name, bounds.heap) && old_is_sound
        };
        require(classes.values().all(is_sound), "a class is named by no position of the shard")?;
        let mut names: Vec<_> = classes.values().map(|class| &class.name).collect();
        names.sort_unstable();
        names.dedup();
        require(!names.is_empty() && names.len() == classes.len(), "each class needs its own name")
    }

    fn fold(total: &mut Classes, partial: Classes) {
        for (digest, class) in partial {
            match total.entry(digest) {
                Entry::Occupied(mut known) => known.get_mut().absorb(class),
                Entry::Vacant(place) => drop(place.insert(class)),
            }
        }
    }
}
