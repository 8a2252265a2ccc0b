//! The sets of positions that have one nim-sum, as nodes. Only speed rests on them.

use super::Heap;
use super::diagram::{Diagram, Halt, Node};
use super::ruleset::Ruleset;
use super::storage::Table;
use crate::budget::{Budget, Stop};

pub struct NimSums {
    /// Of each heap, in the bits that count.
    values: Vec<u32>,
    sets: Table,
}

impl NimSums {
    /// Only the bits of `mask` count.
    pub fn new(rules: &Ruleset, mask: u32, budget: &Budget) -> Result<Self, Stop> {
        let values = (0..=rules.last()).map(|heap| rules.nim_sum(&[heap]) & mask).collect();
        Ok(Self { values, sets: Table::new(budget)? })
    }

    pub fn forget(&mut self, budget: &Budget) -> Result<(), Stop> {
        self.sets = Table::new(budget)?;
        Ok(())
    }

    #[inline]
    pub fn of(&self, heaps: &[Heap]) -> u32 {
        heaps.iter().fold(0, |sum, &heap| sum ^ self.values[usize::from(heap)])
    }

    /// The positions on the heaps up to `level` whose nim-sum is `sum`.
    pub fn set(&mut self, diagram: &mut Diagram, level: Heap, sum: u32) -> Result<Node, Halt> {
        if level == 0 {
            return Ok(if sum == 0 { Node::EVERYTHING } else { Node::NOTHING });
        }
        if let Some([known]) = self.sets.get(&[level.into(), sum]) {
            return Ok(Node(known));
        }
        let even = self.set(diagram, level - 1, sum)?;
        let odd = self.set(diagram, level - 1, sum ^ self.of(&[level]))?;
        let set = diagram.node(level, 0, [even, odd])?;
        self.sets.set(&[level.into(), sum], [set.0])?;
        Ok(set)
    }
}
