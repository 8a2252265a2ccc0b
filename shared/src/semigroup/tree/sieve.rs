//! Tests, counts and lists the semigroups that are visited, a batch at a time.

use std::collections::BinaryHeap;

use super::findings::{Findings, Found};
use crate::mask::Mask;
use crate::semigroup::condition::Condition;
use crate::semigroup::invariants::PackedProfile;

/// Small enough that a batch and its working stay in the nearest cache.
const BATCH: usize = 256;
/// A batch is sifted between two parents, and none has this many children.
const CAPACITY: usize = BATCH + 128;

/// Sorts as [`Found`] does: by genus, and then the one that has the least member of just one.
type Rank = (u8, u8, [u64; 4]);

pub(super) struct Sieve<'a, M> {
    condition: Option<&'a Condition>,
    profiles: [PackedProfile; CAPACITY],
    members: [M; CAPACITY],
    length: usize,
    stack: Vec<i64>,
    visited: u64,
    /// No invariant is less than minus the conductor.
    least_value: i64,
    genera: usize,
    /// For each counted invariant, by value and then by genus.
    counts: [Vec<u64>; Findings::COUNTED.len()],
    list: BinaryHeap<Rank>,
    max_listed: usize,
}

impl<'a, M: Mask> Sieve<'a, M> {
    pub fn new(last_genus: u8, condition: Option<&'a Condition>, max_listed: u64) -> Self {
        Self {
            condition,
            profiles: [PackedProfile::default(); _],
            members: [M::EMPTY; _],
            length: 0,
            stack: Vec::new(),
            visited: 0,
            least_value: -2 * i64::from(last_genus),
            genera: usize::from(last_genus) + 1,
            counts: Default::default(),
            list: BinaryHeap::new(),
            max_listed: max_listed as usize,
        }
    }

    /// `members` are those from m on, less m.
    #[inline(always)]
    pub fn push(&mut self, profile: PackedProfile, members: M) {
        (self.profiles[self.length], self.members[self.length]) = (profile, members);
        self.length += 1;
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.length >= BATCH
    }

    /// Empties the batch, and says how many it held.
    #[inline(always)]
    pub fn sift(&mut self) -> u64 {
        let length = std::mem::take(&mut self.length);
        self.visited += length as u64;
        let kept = self.keep_matches(length);
        if kept > 0 {
            self.count(kept);
            self.rank(kept);
        }
        length as u64
    }

    #[inline(always)]
    fn keep_matches(&mut self, length: usize) -> usize {
        let Some(condition) = self.condition else { return length };
        let truths = condition.test(&self.profiles[..length], &mut self.stack);
        let mut kept = 0;
        if truths.iter().sum::<i64>() > 0 {
            for (index, &truth) in truths.iter().enumerate() {
                (self.profiles[kept], self.members[kept]) =
                    (self.profiles[index], self.members[index]);
                kept += truth as usize;
            }
        }
        kept
    }

    #[inline(always)]
    fn count(&mut self, length: usize) {
        let (profiles, mut values) = (&self.profiles[..length], [0; CAPACITY]);
        for (invariant, counts) in Findings::COUNTED.into_iter().zip(&mut self.counts) {
            invariant.fill(profiles, &mut values);
            for (profile, value) in profiles.iter().zip(&values) {
                let cell = (value - self.least_value) as usize * self.genera
                    + usize::from(profile.unpacked().genus);
                if cell >= counts.len() {
                    counts.resize(cell + 1, 0);
                }
                counts[cell] += 1;
            }
        }
    }

    #[inline(always)]
    fn rank(&mut self, length: usize) {
        for (profile, members) in self.profiles[..length].iter().zip(&self.members) {
            let profile = profile.unpacked();
            let last = self.list.peek().filter(|_| self.list.len() >= self.max_listed);
            if last.is_some_and(|last| (profile.genus, profile.multiplicity) > (last.0, last.1)) {
                continue;
            }
            let gaps = std::array::from_fn(|index| (!*members).word(index).reverse_bits());
            self.list.push((profile.genus, profile.multiplicity, gaps));
            if self.list.len() > self.max_listed {
                self.list.pop();
            }
        }
    }

    /// The batch is empty.
    pub fn findings(self) -> Findings {
        let Self { genera, least_value, .. } = self;
        let counts =
            Findings::COUNTED.into_iter().zip(&self.counts).flat_map(|(invariant, counts)| {
                counts.iter().enumerate().filter(|(_, count)| **count > 0).map(
                    move |(cell, &count)| {
                        let value = (cell / genera) as i64 + least_value;
                        (((cell % genera) as u8, invariant, value as i32), count)
                    },
                )
            });
        let list = self.list.into_sorted_vec().into_iter().map(found).collect();
        let max_listed = self.max_listed as u64;
        Findings { visited: self.visited, counts: counts.collect(), list, max_listed }
    }
}

fn found((genus, multiplicity, gaps): Rank) -> Found {
    let multiplicity = u16::from(multiplicity);
    let is_gap = |place: u16| {
        gaps.get(usize::from(place / 64)).is_some_and(|word| word << (place % 64) >> 63 == 1)
    };
    let is_member = |number: u16| number.checked_sub(multiplicity).is_some_and(|it| !is_gap(it));
    let mut minimal_generators: Vec<u16> = Vec::new();
    for number in (multiplicity..2 * u16::from(genus) + multiplicity).filter(|&it| is_member(it)) {
        if !minimal_generators.iter().any(|generator| is_member(number - generator)) {
            minimal_generators.push(number);
        }
    }
    Found { genus, minimal_generators }
}
