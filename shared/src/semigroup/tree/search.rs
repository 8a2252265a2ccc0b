//! The search, in parts of about equal work.
//!
//! The tree is very lopsided. So its *top* is grown by always taking the semigroup that may have
//! the most descendants, and the subtrees below the top are dealt to the parts in turn.

use std::collections::BinaryHeap;
use std::ops::Range;

use super::findings::Findings;
use super::node::Node;
use super::reach::Reach;
use super::sieve::Sieve;
use crate::budget::{Budget, Reservation, Stop};
use crate::cpu::{Cpu, compiled_for, with_best_cpu};
use crate::mask::{Mask, Wide, Word};
use crate::semigroup::{Condition, MAX_GENUS};

const SUBTREES_IN_A_PART: usize = 32;

/// A search of the semigroups from genus 1 to some genus. What a part holds is in stored results.
pub struct Search {
    genus: u8,
    condition: Option<Condition>,
    reach: Reach,
    top: Width,
    _memory: Reservation,
}

enum Width {
    Narrow(Top<u128, u64>),
    Wide(Top<Wide<4>, u128>),
}

struct Top<M, W> {
    nodes: Vec<Node<M, W>>,
    /// The places of those whose children are not among the nodes, the heaviest first.
    subtrees: Vec<usize>,
}

impl Search {
    pub fn parts(genus: u32) -> u64 {
        1 << (genus.saturating_sub(22) / 2).min(13)
    }

    /// `genus` is at most [`MAX_GENUS`].
    pub fn new(genus: u32, condition: Option<Condition>, budget: &Budget) -> Result<Self, Stop> {
        assert!(genus <= MAX_GENUS);
        let nodes = Self::parts(genus) as usize * SUBTREES_IN_A_PART;
        let _memory = budget.reserve((2 * nodes * size_of::<Node<Wide<4>, u128>>()) as u64)?;
        let genus = genus as u8;
        let reach = Reach::new(genus, condition.as_ref(), budget)?;
        let top = match genus {
            ..64 => Width::Narrow(Top::grow(genus, &reach, nodes)),
            _ => Width::Wide(Top::grow(genus, &reach, nodes)),
        };
        Ok(Self { genus, condition, reach, top, _memory })
    }

    pub fn of_parts(
        &self,
        chosen: Range<u64>,
        max_listed: u64,
        budget: &Budget,
    ) -> Result<Findings, Stop> {
        with_best_cpu!(cpu => match &self.top {
            Width::Narrow(top) => self.walk(cpu, top, chosen, max_listed, budget),
            Width::Wide(top) => self.walk(cpu, top, chosen, max_listed, budget),
        })
    }

    fn walk<M: Mask, W: Word>(
        &self,
        cpu: impl Cpu,
        top: &Top<M, W>,
        chosen: Range<u64>,
        max_listed: u64,
        budget: &Budget,
    ) -> Result<Findings, Stop> {
        let (parts, reach) = (Self::parts(self.genus.into()) as usize, &self.reach);
        let dealt =
            |count| chosen.clone().flat_map(move |part| (part as usize..count).step_by(parts));
        let mut sieve = Sieve::new(self.genus, self.condition.as_ref(), max_listed);
        let sift = |sieve: &mut Sieve<M>| budget.advance(compiled_for!(cpu, sieve.sift()));
        for node in dealt(top.nodes.len()).map(|place| top.nodes[place]) {
            sieve.push(node.profile, node.members);
            if sieve.is_full() {
                sift(&mut sieve)?;
            }
        }
        // Each generation leaves fewer than m semigroups waiting.
        let mut stack = vec![Node::ordinary(2); (usize::from(self.genus) + 2).pow(2)];
        for root in dealt(top.subtrees.len()).map(|place| top.nodes[top.subtrees[place]]) {
            let mut waiting = 1;
            stack[0] = root;
            while waiting > 0 {
                waiting = compiled_for!(cpu, fill(&mut sieve, &mut stack, waiting, reach));
                if sieve.is_full() {
                    sift(&mut sieve)?;
                }
            }
        }
        sift(&mut sieve)?;
        Ok(sieve.findings())
    }
}

/// Visits descendants of those `waiting` on the stack until the batch is full. Says how many wait.
#[inline(always)]
fn fill<M: Mask, W: Word>(
    sieve: &mut Sieve<M>,
    stack: &mut [Node<M, W>],
    mut waiting: usize,
    reach: &Reach,
) -> usize {
    while waiting > 0 && !sieve.is_full() {
        waiting -= 1;
        let parent = stack[waiting];
        let next = reach.max_conductor(
            parent.profile.unpacked().multiplicity,
            parent.profile.unpacked().genus + 2,
        );
        parent.for_each_child(
            reach.below(parent.profile.unpacked()),
            #[inline(always)]
            |child| {
                let profile = child.profile.unpacked();
                sieve.push(child.profile, child.members);
                // Always written, and kept or not, since a branch here would be mispredicted.
                stack[waiting] = child;
                waiting += usize::from((profile.right_generators > 0) & (profile.conductor < next));
            },
        );
    }
    waiting
}

impl<M: Mask, W: Word> Top<M, W> {
    fn grow(genus: u8, reach: &Reach, size: usize) -> Self {
        let (mut nodes, mut heaviest) = (Vec::<Node<M, W>>::new(), BinaryHeap::new());
        let is_reached = |&multiplicity: &u8| {
            reach.max_conductor(multiplicity, multiplicity - 1) >= multiplicity
        };
        nodes.extend((2..=genus + 1).filter(is_reached).map(Node::ordinary));
        let mut weighed = 0;
        loop {
            for (place, node) in nodes.iter().enumerate().skip(weighed) {
                let weight = weight(
                    node.profile.unpacked().right_generators,
                    reach.generations(node.profile.unpacked()),
                );
                heaviest.extend((weight > 1).then_some((weight, place)));
            }
            weighed = nodes.len();
            let Some((_, place)) = heaviest.peek().copied().filter(|_| nodes.len() < size) else {
                let subtrees =
                    heaviest.into_sorted_vec().into_iter().rev().map(|it| it.1).collect();
                return Self { nodes, subtrees };
            };
            heaviest.pop();
            let parent = nodes[place];
            parent
                .for_each_child(reach.below(parent.profile.unpacked()), |child| nodes.push(child));
        }
    }
}

/// The size of a subtree if each child gained a generator: a binomial coefficient. It is 1 for a leaf.
fn weight(children: u8, generations: u8) -> u128 {
    let (few, many) = (children.min(generations).into(), u128::from(children.max(generations)));
    (1..=few).fold(1u128, |weight, step| weight.saturating_mul(many + step) / step)
}
