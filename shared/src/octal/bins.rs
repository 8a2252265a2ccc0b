//! Which positions can arise from a few heaps.
//!
//! What is left of one heap weighs no more than the heap did. So a position arises only if it can
//! be packed into that many bins, and a move from such a position leads to another.

use smallvec::{SmallVec, smallvec};

use super::Heap;
use super::ruleset::{Ruleset, Weight};

/// After trying so many places for heaps, nothing is claimed about what fits beside them.
const PLACINGS: u32 = 1 << 14;

/// The weight that is still free in each of some heaps.
#[derive(Clone)]
pub struct Bins {
    pub rooms: SmallVec<[Weight; 8]>,
    pub largest: Heap,
}

impl Bins {
    /// For what arises from `count` heaps of at most `largest`.
    pub fn new(rules: &Ruleset, count: usize, largest: Heap) -> Self {
        Self { rooms: smallvec![rules.weight(&[largest]); count], largest }
    }

    /// The heaps above `floor` that can arise and have a move, ascending, with their weights.
    pub fn heaps_above(&self, rules: &Ruleset, floor: Heap) -> Vec<(Heap, Weight)> {
        let heaps = (floor + 1..=self.largest).filter(|&heap| rules.has_move(heap));
        heaps.map(|heap| (heap, rules.weight(&[heap]))).collect()
    }

    /// Puts a weight into the fullest bin that has room for it.
    #[inline]
    pub fn put(&mut self, weight: Weight) -> Option<usize> {
        let fitting = self.rooms.iter_mut().enumerate().filter(|(_, room)| **room >= weight);
        let (bin, room) = fitting.min_by_key(|(_, room)| **room)?;
        *room -= weight;
        Some(bin)
    }

    #[inline]
    pub fn take_out(&mut self, bin: usize, weight: Weight) {
        self.rooms[bin] += weight;
    }

    /// For each heap up to `top`: the room that is lost to it and to all larger heaps, in gaps too
    /// small for them, however `large` is packed.
    pub fn lost_room(&self, rules: &Ruleset, large: &[Heap], top: Heap) -> Vec<Weight> {
        let mut lost = vec![Weight::MAX; usize::from(top) + 1];
        let mut note = |rooms: &[Weight]| {
            for (heap, lost) in (0..).zip(&mut lost) {
                let gaps = rooms.iter().filter(|&&room| room < rules.weight(&[heap]));
                *lost = gaps.sum::<Weight>().min(*lost);
            }
        };
        let mut placings = PLACINGS;
        self.clone().pack_in_every_way(rules, large, &mut placings, &mut note);
        if placings == 0 || lost[0] == Weight::MAX {
            lost.fill(0);
        }
        lost
    }

    fn pack_in_every_way(
        &mut self,
        rules: &Ruleset,
        heaps: &[Heap],
        placings: &mut u32,
        visit: &mut impl FnMut(&[Weight]),
    ) {
        let Some((&heap, rest)) = heaps.split_first() else { return visit(&self.rooms) };
        let weight = rules.weight(&[heap]);
        for bin in 0..self.rooms.len() {
            let room = self.rooms[bin];
            if room >= weight && !self.rooms[..bin].contains(&room) && *placings > 0 {
                *placings -= 1;
                self.rooms[bin] -= weight;
                self.pack_in_every_way(rules, rest, placings, visit);
                self.take_out(bin, weight);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;

    /// Fills the bins at random, and calls large whatever lies above `top`.
    #[test]
    fn what_fits_leaves_the_lost_room_free() {
        let (game, mut random) = ("dawson".parse().unwrap(), fastrand::Rng::with_seed(1));
        let rules = Ruleset::octal(&game, 40, &Budget::unlimited()).unwrap();
        let mut with_lost_room = 0;
        for _ in 0..3000 {
            let (count, top) = (random.usize(1..=4), random.u16(5..20));
            let (bins, least) = (Bins::new(&rules, count, 40), random.u16(1..=top));
            let (mut filled, mut heaps) = (bins.clone(), Vec::new());
            for _ in 0..20 {
                let (heap, bin) = (random.u16(least..=40), random.usize(..count));
                if let Some(room) = filled.rooms[bin].checked_sub(rules.weight(&[heap])) {
                    filled.rooms[bin] = room;
                    heaps.push(heap);
                }
            }
            heaps.retain(|&heap| heap > top);
            heaps.sort_unstable_by(|a, b| b.cmp(a));
            let lost = bins.lost_room(&rules, &heaps, top)[usize::from(least)];
            assert!(lost <= filled.rooms.iter().sum(), "{heaps:?} beside {least} to {top}");
            with_lost_room += u32::from(lost > 0);
        }
        assert!(with_lost_room > 500, "{with_lost_room}");
    }
}
