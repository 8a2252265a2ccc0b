//! The moves in large heaps, grouped by the large heaps that they leave.

use std::num::Wrapping;

use smallvec::SmallVec;

use super::directory::{Fingerprint, fingerprint_of};
use super::fill::slice_of;
use crate::budget::{Budget, Reservation, Stop};
use crate::octal::rules::{Heap, Ruleset};

/// Large heaps, descending.
pub type Large = SmallVec<[Heap; 16]>;

/// What a move leaves, or some of it: heaps, descending.
type Left = SmallVec<[Heap; 8]>;

/// The moves in one heap that leave the same large heaps.
#[derive(Clone, Copy)]
pub struct Move {
    /// What they add to the fingerprint of a head.
    pub change: Fingerprint,
    pub heap: Heap,
    /// What they leave in the head, with 0 for no heap, and how many heaps that is. Any heaps past
    /// two are kept apart: only a game without strips has them.
    pub to_head: [Heap; 2],
    pub head_parts: u8,
    /// The places of the middle heaps that they leave, and the nim-sum of those.
    pub to_tail: [Option<u8>; 2],
    pub tail_sum: u8,
    /// The place in [`Moves::shifts`] of the small heaps that they leave.
    pub shift: u32,
}

pub struct Moves {
    /// The heaps above this are in heads.
    pub floor: Heap,
    /// For each heap. It is 0 up to the floor.
    fingerprints: Vec<Fingerprint>,
    by_heap: Vec<Vec<Move>>,
    /// A *shift* is the small parts of the moves in one group.
    pub shifts: Vec<Vec<Left>>,
    /// By a move's change: the heaps that it leaves in the head, after the first two.
    further_parts: foldhash::HashMap<Fingerprint, Left>,
    _reserved: Reservation,
}

impl Moves {
    pub fn new(
        rules: &Ruleset,
        levels: Heap,
        middle: &[Heap],
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let large = levels + 1..=rules.last();
        let options: usize = large.clone().map(|heap| rules.options(heap).len()).sum();
        let floor = middle.last().copied().unwrap_or(levels);
        let in_head = |heap| if heap > floor { fingerprint_of(heap) } else { Wrapping(0) };
        let mut moves = Self {
            floor,
            fingerprints: (0..=rules.last()).map(in_head).collect(),
            by_heap: vec![Vec::new(); usize::from(rules.last()) + 1],
            shifts: Vec::new(),
            further_parts: Default::default(),
            _reserved: budget.reserve((options * size_of::<Move>()) as u64)?,
        };
        let count_above = |least, option: &[Heap]| option.partition_point(|&part| part > least);
        let small_part = |option: &&[Heap]| {
            Left::from_slice(&option[count_above(levels, option)..count_above(0, option)])
        };
        let mut places = foldhash::HashMap::default();
        for heap in large {
            let options = Vec::from_iter(rules.options(heap));
            let is_alike = |a: &&[Heap], b: &&[Heap]| {
                a[..count_above(levels, a)] == b[..count_above(levels, b)]
            };
            for group in options.chunk_by(is_alike) {
                let shift: Vec<_> = group.iter().map(small_part).collect();
                let shift = *places.entry(shift).or_insert_with_key(|shift| {
                    moves.shifts.push(shift.clone());
                    moves.shifts.len() as u32 - 1
                });
                let only = |is_kept: &dyn Fn(Heap) -> bool| {
                    [group[0][0], group[0][1]].map(|part| if is_kept(part) { part } else { 0 })
                };
                let (to_head, to_tail) = (only(&|it| it > floor), only(&|it| middle.contains(&it)));
                let change = moves.fingerprint(group[0]) - moves.fingerprint(&[heap]);
                if let Some(further @ [_, ..]) = group[0].get(2..count_above(floor, group[0])) {
                    moves.further_parts.insert(change, further.into());
                }
                moves.by_heap[usize::from(heap)].push(Move {
                    change,
                    heap,
                    to_head,
                    head_parts: to_head.iter().filter(|&&part| part > 0).count() as u8,
                    to_tail: to_tail
                        .map(|part| middle.binary_search(&part).ok().map(|it| it as u8)),
                    tail_sum: slice_of(rules, &to_tail),
                    shift,
                });
            }
        }
        Ok(moves)
    }

    /// What is left of a head after a move.
    pub fn leaves(&self, by: &Move, head: &[Heap]) -> Large {
        let mut left = Large::from_slice(head);
        left.remove(left.partition_point(|&other| other > by.heap));
        let further = self.further_parts.get(&by.change).into_iter().flatten();
        for &part in by.to_head.iter().filter(|&&part| part > 0).chain(further) {
            left.insert(left.partition_point(|&other| other > part), part);
        }
        left
    }

    /// Of the head among these heaps.
    #[inline]
    pub fn fingerprint(&self, heaps: &[Heap]) -> Fingerprint {
        heaps.iter().map(|&heap| self.fingerprints[usize::from(heap)]).sum()
    }

    #[inline]
    pub fn of(&self, heap: Heap) -> &[Move] {
        &self.by_heap[usize::from(heap)]
    }
}
