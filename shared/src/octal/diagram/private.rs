//! A store of nodes for one thread, whose count of steps is the same on every machine.
//!
//! Stored results depend on that count, which decides where a quotient ends at its limit. So
//! nothing here may change: not the hashes, nor the sizes of the caches, nor when they grow.

use super::operations::{Diagram, HEADER, Halt, Operation};
use crate::budget::{Budget, Stop};
use crate::memory::Metered;
use crate::mixing::MIXER;
use crate::octal::records::Records;
use crate::octal::tuning::{PRIVATE_CACHE_ENTRIES, STEPS_BETWEEN_REVIEWS};

/// A result of `union` or `shift`, kept until another needs its place.
#[derive(Clone, Copy, Default)]
struct Recent {
    operands: [u32; 2],
    result: u32,
}

struct Cache(Metered<Recent>);

impl Cache {
    fn new(entries: usize, budget: &Budget) -> Result<Self, Stop> {
        Metered::filled(Recent::default(), entries, budget).map(Self)
    }

    #[inline]
    fn index(&self, [first, second]: [u32; 2]) -> usize {
        let hash = (u64::from(first) << 32 | u64::from(second)).wrapping_mul(MIXER);
        (hash >> (64 - self.0.len().trailing_zeros())) as usize
    }

    #[inline]
    fn get(&self, operands: [u32; 2]) -> Option<u32> {
        let recent = self.0[self.index(operands)];
        (recent.operands == operands).then_some(recent.result)
    }

    #[inline]
    fn set(&mut self, operands: [u32; 2], result: u32) {
        let index = self.index(operands);
        self.0[index] = Recent { operands, result };
    }

    fn grow_to(&mut self, entries: usize, budget: &Budget) -> Result<(), Stop> {
        if entries > self.0.len() {
            let old = std::mem::replace(self, Self::new(entries, budget)?);
            for recent in old.0.iter().filter(|recent| recent.operands != [0, 0]) {
                self.set(recent.operands, recent.result);
            }
        }
        Ok(())
    }
}

pub struct Private {
    nodes: Records,
    unions: Cache,
    shifts: Cache,
    /// These are never forgotten.
    costly: Records,
    stack: Metered<u32>,
    pub budget: Budget,
    pub steps: u64,
    pub max_steps: u64,
    /// A limit on the size of all nodes.
    pub max_words: usize,
    /// A limit on the length of a lasso.
    pub max_children: usize,
    next_review: u64,
}

impl Private {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        Ok(Self {
            nodes: Records::new(budget)?,
            unions: Cache::new(*PRIVATE_CACHE_ENTRIES.start(), budget)?,
            shifts: Cache::new(*PRIVATE_CACHE_ENTRIES.start(), budget)?,
            costly: Records::new(budget)?,
            stack: Metered::new(budget)?,
            budget: budget.clone(),
            steps: 0,
            max_steps: u64::MAX,
            max_words: usize::MAX,
            max_children: usize::MAX,
            next_review: 0,
        })
    }

    pub fn words(&self) -> usize {
        self.nodes.words().len()
    }

    /// Forgets the nodes that a halt left open.
    pub fn abandon_open_nodes(&mut self) {
        self.stack.truncate(0);
    }

    #[cold]
    fn review(&mut self) -> Result<(), Halt> {
        self.next_review = self.steps + STEPS_BETWEEN_REVIEWS;
        self.budget.advance(STEPS_BETWEEN_REVIEWS)?;
        // Steps, not nodes: a cache that is too small shows as many steps for few new nodes.
        let entries = (self.steps as usize / 8).min(8 * self.nodes.records());
        let entries = 1 << (2 * entries).min(*PRIVATE_CACHE_ENTRIES.end()).max(1).ilog2();
        self.unions.grow_to(entries, &self.budget)?;
        self.shifts.grow_to(entries / 2, &self.budget)?;
        if self.steps > self.max_steps { Err(Halt::Spent) } else { Ok(()) }
    }
}

impl Diagram for Private {
    const TAG_BITS: u32 = 1;

    #[inline]
    fn word(&self, place: usize) -> u32 {
        self.nodes.words()[place]
    }

    #[inline]
    fn stack(&mut self) -> &mut Metered<u32> {
        &mut self.stack
    }

    #[inline]
    fn intern(&mut self, start: usize, children: usize) -> Result<u32, Halt> {
        Ok(self.nodes.set(&self.stack[start..][..HEADER + children], [])?.0)
    }

    #[inline]
    fn admit(&self, children: usize) -> Result<(), Halt> {
        let is_full = match children {
            0 => self.words() > self.max_words,
            _ => children > self.max_children,
        };
        if is_full { Err(Halt::Full) } else { Ok(()) }
    }

    #[inline]
    fn recall(&self, operation: Operation) -> Option<u32> {
        match operation {
            Operation::Union(first, second) => self.unions.get([first.0, second.0]),
            Operation::Shift(node, heap) => self.shifts.get([node.0, heap.into()]),
            Operation::Costly(kind, first, second) => {
                self.costly.get(&[kind as u32, first, second]).map(|[result]| result)
            }
        }
    }

    #[inline]
    fn remember(&mut self, operation: Operation, result: u32) -> Result<(), Stop> {
        match operation {
            Operation::Union(first, second) => self.unions.set([first.0, second.0], result),
            Operation::Shift(node, heap) => self.shifts.set([node.0, heap.into()], result),
            Operation::Costly(kind, first, second) => {
                self.costly.set(&[kind as u32, first, second], [result])?;
            }
        }
        Ok(())
    }

    #[inline]
    fn step(&mut self, steps: u64) -> Result<(), Halt> {
        self.steps += steps;
        if self.steps >= self.next_review { self.review() } else { Ok(()) }
    }
}
