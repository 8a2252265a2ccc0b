//! A proof that a quotient is infinite, as plain data. The layout is that of stored results.

use serde::{Deserialize, Serialize};

/// All P-positions in a part of a game, and a family of positions that they tell apart.
///
/// A position's *balance* is the sum of the weights of its heaps. The claim is that a position
/// within the bound is P just if it is in the section of its balance.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Proof {
    /// The heaps that take part, ascending. Each has a move, and no move leaves another that has.
    pub heaps: Vec<u64>,
    /// The heaps that have a weight, descending.
    pub counters: Vec<Counter>,
    /// Heaps above the counters, descending. Those of a position may not come after them in
    /// dictionary order.
    pub bound: Vec<u64>,
    /// From so many copies of a counter on, the sections see only their residue by `period`.
    pub threshold: u16,
    pub period: u16,
    /// The sets 2, 3, ..., each after its children. Set 0 holds no position, and set 1 all.
    pub nodes: Vec<ProofNode>,
    pub least_balance: i16,
    /// A set for each balance from the least on. The first and the last also serve all beyond them.
    pub sections: Vec<u32>,
    pub family: Family,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Counter {
    pub heap: u64,
    pub weight: i8,
}

/// A heap, and the sets of smaller heaps that go with 0, 1, 2, ... copies of it: first a prefix,
/// and then a loop for ever.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProofNode(pub u64, pub Vec<u32>, pub Vec<u32>);

/// The multiples of `step` are pairwise different: for any i > j, the test `test` + j·`test_step`
/// has one outcome beside i·`step`, and the other beside j·`step`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Family {
    pub step: Vec<u64>,
    pub test: Vec<u64>,
    pub test_step: Vec<u64>,
}

impl Proof {
    /// The same proof for a game whose heaps are all larger by `shift`.
    pub fn shifted(mut self, shift: u64) -> Self {
        let Family { step, test, test_step } = &mut self.family;
        let lists = [&mut self.heaps, &mut self.bound, step, test, test_step];
        let counters = self.counters.iter_mut().map(|counter| &mut counter.heap);
        let nodes = self.nodes.iter_mut().map(|node| &mut node.0);
        for heap in lists.into_iter().flatten().chain(counters).chain(nodes) {
            *heap = heap.saturating_add(shift);
        }
        self
    }
}
