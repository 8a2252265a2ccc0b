//! The slow twin: a game search that strikes nothing and knows no theorem.

use std::collections::HashMap;

use crate::semigroup::plain::Plain;

#[derive(Default)]
pub struct Game {
    is_p: HashMap<Plain, bool>,
}

pub fn moves(position: &Plain) -> impl Iterator<Item = u32> {
    position.gaps.iter().copied().filter(|&gap| gap != 1)
}

/// Each number up to F, other than F/2, is a member exactly when its partner F - x is not.
pub fn is_paired(position: &Plain) -> bool {
    let frobenius = position.frobenius();
    let is_split =
        |x| 2 * x == frobenius || position.contains(x) != position.contains(frobenius - x);
    position.gaps != [1] && (0..=frobenius).all(is_split)
}

pub fn survivors(position: &Plain) -> Vec<u32> {
    moves(position).filter(|&number| !is_paired(&position.with(number))).collect()
}

impl Game {
    pub fn is_p(&mut self, position: &Plain) -> bool {
        if let Some(&known) = self.is_p.get(position) {
            return known;
        }
        let is_p = moves(position).all(|number| !self.is_p(&position.with(number)));
        self.is_p.insert(position.clone(), is_p);
        is_p
    }

    pub fn winners(&mut self, position: &Plain) -> Vec<u32> {
        moves(position).filter(|&number| self.is_p(&position.with(number))).collect()
    }
}
