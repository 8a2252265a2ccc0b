//! Forms drawn uniformly and independently. Each depends only on the seed and its own number.

use super::reduce::Scratch;
use super::{Bounds, Place, Pool};
use crate::bits;
use crate::mixing::{MIXER, split_mix};
use crate::partizan::Side;
use crate::partizan::values::{Fate, pairs};

/// A seed must draw the same forms in every release, which no crate promises for its ranges.
struct Random(u64);

impl Random {
    fn for_draw(seed: u64, draw: u64) -> Self {
        Self(split_mix(split_mix(seed).wrapping_add(draw)))
    }

    fn word(&mut self) -> u64 {
        let state = self.0;
        self.0 = state.wrapping_add(MIXER);
        split_mix(state)
    }

    /// Exactly uniform, by Lemire's method.
    fn below(&mut self, end: usize) -> usize {
        let end = end as u64;
        loop {
            let product = u128::from(self.word()) * u128::from(end);
            if product as u64 >= end || product as u64 >= end.wrapping_neg() % end {
                return (product >> 64) as usize;
            }
        }
    }

    /// A size up to `bound`, which is below half of `members`, as likely as its sets are many.
    ///
    /// Sets of size s - 1 are r(s) = s / (members - s + 1) times as many as those of size s. So go
    /// down from the bound with chance r(s), stop with the fixed chance 1 - r(bound), and otherwise
    /// start again.
    fn size(&mut self, members: usize, bound: usize) -> usize {
        let (mut size, top) = (bound, members - bound + 1);
        loop {
            let here = members - size + 1;
            match self.below(top * here) {
                draw if draw < size * top => size -= 1,
                draw if draw < bound * here => size = bound,
                _ => return size,
            }
        }
    }

    /// Any set of at most `bound` members, with equal chances. `words` is room for all members.
    fn side(&mut self, members: usize, bound: usize, words: &mut [u64], side: &mut Vec<Place>) {
        side.clear();
        if 2 * bound >= members {
            // At least half of all sets are within the bound.
            loop {
                words.fill_with(|| self.word());
                bits::truncate(words, members);
                if bits::count(words) <= bound as u64 {
                    side.extend(bits::ones(words));
                    return words.fill(0);
                }
            }
        }
        // Floyd's method.
        for end in members - self.size(members, bound)..members {
            let member =
                Some(self.below(end + 1)).filter(|&it| !bits::has(words, it)).unwrap_or(end);
            bits::set(words, member);
            side.push(member as Place);
        }
        side.iter().for_each(|&member| bits::clear(words, member.into()));
    }
}

pub struct Sample<'a> {
    pool: &'a Pool,
    bounds: Bounds,
    seed: u64,
    words: Vec<u64>,
    sides: [Vec<Place>; 2],
    antichains: [Vec<Place>; 2],
    scratch: Scratch,
}

impl<'a> Sample<'a> {
    pub fn new(pool: &'a Pool, bounds: Bounds, seed: u64) -> Self {
        let (words, (sides, antichains, scratch)) =
            (vec![0; pool.len().div_ceil(64)], <_>::default());
        Self { pool, bounds, seed, words, sides, antichains, scratch }
    }

    /// Draws the form with this number, and reduces it.
    pub fn draw(&mut self, draw: u64) -> Fate {
        let (pool, mut random) = (self.pool, Random::for_draw(self.seed, draw));
        for side in Side::BOTH {
            random.side(pool.members, self.bounds[side], &mut self.words, &mut self.sides[side]);
            pool.delete(side, &self.sides[side], &mut self.antichains[side]);
        }
        let [left, right] = Side::BOTH.map(|side| pool.class(side, &self.antichains[side]));
        let signature = pool.signature([&left, &right]);
        let [left, right] = Side::BOTH.map(|side| {
            let mut fate =
                pool.bypass(side, &self.antichains[side], &signature[side], &mut self.scratch);
            fate.options = self.sides[side].len() as u32;
            fate.deletion_comparisons += pairs(self.sides[side].len());
            fate
        });
        left.with(right)
    }

    /// The form that was drawn last.
    pub fn sides(&self) -> [&[Place]; 2] {
        [&self.sides[0], &self.sides[1]]
    }

    /// What deleting left of it.
    pub fn after_deletion(&self) -> [&[Place]; 2] {
        [&self.antichains[0], &self.antichains[1]]
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn the_generator_is_splitmix64() {
        assert_eq!(Random(0).word(), 0xe220_a839_7b1d_cdaf);
    }

    #[test]
    fn every_side_within_the_bound_is_equally_likely() {
        for (members, bound, sets) in [(9, 0, 1), (9, 2, 46), (9, 4, 256), (8, 4, 163), (5, 5, 32)]
        {
            let (mut counts, mut side) = (HashMap::<_, f64>::new(), Vec::new());
            for draw in 0..400 * sets {
                Random::for_draw(1, draw).side(members, bound, &mut [0], &mut side);
                side.sort();
                *counts.entry(side.clone()).or_default() += 1.0;
            }
            assert_eq!(counts.len() as u64, sets);
            let chi_square: f64 =
                counts.values().map(|count| (count - 400.0).powi(2) / 400.0).sum();
            let freedom = sets as f64 - 1.0;
            assert!(chi_square <= freedom + 4.0 * (2.0 * freedom).sqrt(), "{bound}: {chi_square}");
        }
    }
}
