//! The moves in large heaps, grouped by the large heaps that they leave.

use std::num::Wrapping;

use smallvec::SmallVec;

use super::Heap;
use super::fingerprints::{Fingerprint, fingerprint_of};
use super::pieces::{Pieces, ShiftId};
use super::ruleset::Ruleset;
use crate::budget::{Budget, Reservation, Stop};

/// Large heaps, descending.
pub type Large = SmallVec<[Heap; 16]>;

/// The moves in one heap that leave the same large heaps.
#[derive(Clone, Copy)]
pub struct Move {
    pub heap: Heap,
    /// The first of them.
    pub option: [Heap; 2],
    /// What they add to the fingerprint.
    pub change: Fingerprint,
    pub shift: ShiftId,
}

impl Move {
    /// The heaps above `floor` that are left of `large` after this move.
    pub fn leaves(&self, large: &[Heap], floor: Heap) -> Large {
        let mut left = Large::from_slice(large);
        left.remove(left.partition_point(|&other| other > self.heap));
        for part in self.option.into_iter().filter(|&part| part > floor) {
            left.insert(left.partition_point(|&other| other > part), part);
        }
        left
    }
}

pub struct Moves {
    /// For each heap. That of a small heap is 0.
    fingerprints: Vec<Fingerprint>,
    by_heap: Vec<Vec<Move>>,
    _claim: Reservation,
}

impl Moves {
    /// `top` is the last small heap.
    pub fn new(
        rules: &Ruleset,
        top: Heap,
        pieces: &mut Pieces,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let options: usize = (top + 1..=rules.last()).map(|heap| rules.options(heap).len()).sum();
        let claim = budget.reserve((options * size_of::<Move>()) as u64)?;
        let of_large = |heap| if heap > top { fingerprint_of(heap) } else { Wrapping(0) };
        let fingerprints = (0..=rules.last()).map(of_large).collect();
        let mut moves = Self { fingerprints, by_heap: Vec::new(), _claim: claim };
        let large_part = |option: &[Heap; 2]| option.map(|heap| heap.max(top));
        let small_part = |option: &[Heap; 2]| match *option {
            [later, _] if later <= top => *option,
            [_, earlier] => [if earlier <= top { earlier } else { 0 }, 0],
        };
        let moves_in = |heap| {
            let options = if heap > top { rules.options(heap) } else { &[] };
            let runs = options.chunk_by(|one, other| large_part(one) == large_part(other));
            let to_move = |run: &[[Heap; 2]]| Move {
                heap,
                option: run[0],
                change: moves.fingerprint(&run[0]) - moves.fingerprint(&[heap]),
                shift: pieces.name_shift(run.iter().map(small_part).collect()),
            };
            runs.map(to_move).collect()
        };
        moves.by_heap = (0..=rules.last()).map(moves_in).collect();
        Ok(moves)
    }

    #[inline]
    pub fn fingerprint(&self, heaps: &[Heap]) -> Fingerprint {
        heaps.iter().map(|&heap| self.fingerprints[usize::from(heap)]).sum()
    }

    #[inline]
    pub fn within<'a>(&'a self, large: &'a [Heap]) -> impl Iterator<Item = &'a Move> + Clone {
        large.chunk_by(Heap::eq).flat_map(|copies| &self.by_heap[usize::from(copies[0])])
    }
}
