//! The small heaps that are Nim heaps in misère play, and so may stand in for one another.
//!
//! A game whose options are all Nim heaps is the Nim heap of their mex, if one of them is 0 or 1.
//! And a Nim heap beside a Nim heap of 1 is that of their nim-sum. Both are in Conway's *On Numbers
//! and Games*, chapter 12. In Dawson's chess they leave of heaps 1 to 8 only 3, 5 and a single 1.

use smallvec::{SmallVec, smallvec};

use crate::octal::rules::{Heap, Ruleset};
use crate::octal::sections::Large;

pub struct NimHeaps {
    /// By heap: heaps with moves, no heavier in all, whose sum is the same game.
    stand_ins: Vec<SmallVec<[Heap; 2]>>,
    /// The first Nim heap of 1. Two of them cancel.
    one: Option<Heap>,
}

/// For each heap from 0 to `last`, the size of the Nim heap that it is, if the rules show one.
fn sizes(rules: &Ruleset, last: Heap) -> Vec<Option<u32>> {
    let mut sizes = vec![Some(0)];
    for heap in 1..=last {
        let size = |option: &[Heap]| {
            option.iter().try_fold(0, |sum: u32, &part| {
                sizes[usize::from(part)].filter(|&size| sum.min(size) <= 1).map(|size| sum ^ size)
            })
        };
        let options: Option<Vec<u32>> = rules.options(heap).map(size).collect();
        let options = options.filter(|all| all.is_empty() || all.iter().any(|&size| size <= 1));
        sizes.push(options.map(|_| rules.nim_sum(&[heap])));
    }
    sizes
}

impl NimHeaps {
    /// Of the heaps up to `last`.
    pub fn of(rules: &Ruleset, last: Heap) -> Self {
        let sizes = sizes(rules, last.min(rules.last()));
        let first =
            |size| (0..).zip(&sizes).find(|(_, it)| **it == Some(size)).map(|(heap, _)| heap);
        let stand_in = |(heap, size): (Heap, &Option<u32>)| {
            let split = size.and_then(|size| Some(smallvec![first(size & !1)?, first(size & 1)?]));
            let same = size.and_then(first).map(|first| smallvec![first]);
            let is_simpler = |parts: &SmallVec<[Heap; 2]>| {
                parts.iter().all(|&part| part < heap)
                    && rules.weight(parts) <= rules.weight(&[heap])
            };
            let mut parts =
                split.into_iter().chain(same).find(is_simpler).unwrap_or(smallvec![heap]);
            parts.retain(|part| rules.has_move(*part));
            parts
        };
        Self { stand_ins: (0..).zip(&sizes).map(stand_in).collect(), one: first(1) }
    }

    /// The same game as a position with some heaps added. The position is descending, as is the sum.
    pub fn sum(&self, position: &[Heap], heaps: &[Heap]) -> Large {
        let mut sum = Large::from_slice(position);
        for heap in heaps {
            let stand_in = self.stand_ins.get(usize::from(*heap));
            for &part in stand_in.map_or(std::slice::from_ref(heap), |parts| parts) {
                let place = sum.partition_point(|&other| other > part);
                if Some(part) == self.one && sum.get(place) == Some(&part) {
                    sum.remove(place);
                } else {
                    sum.insert(place, part);
                }
            }
        }
        sum
    }
}

#[test]
fn the_small_heaps_of_dawsons_chess_come_to_heaps_1_3_and_5() {
    let rules = Ruleset::new(&"dawson".parse().unwrap(), 20, &crate::budget::Budget::unlimited());
    let nim_heaps = NimHeaps::of(&rules.unwrap(), 12);
    assert_eq!(
        nim_heaps.sum(&[20, 1], &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 13])[..],
        [20, 13, 9, 5, 3, 3]
    );
}
