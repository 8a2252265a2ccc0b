//! Nodes, and the operations on them that any store provides.

use crate::budget::Stop;
use crate::memory::Metered;
use crate::octal::rules::Heap;

/// A set of positions: the place of its record, above a tag for what it says of the empty position.
///
/// A record is the level with the number of children, then the length of the prefix, then the
/// children. The three sets of level 0 are bare tags, and share the zeros at the start of a store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(pub u32);

impl Node {
    pub const NOTHING: Self = Self(0);
    pub const EVERYTHING: Self = Self(1);
    /// Only a [`super::Shared`] store has room for it in a tag.
    pub const UNKNOWN: Self = Self(2);

    /// Whether the empty position is known to be a member.
    pub fn holds_empty(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn is_terminal(self) -> bool {
        self <= Self::UNKNOWN
    }
}

const LEVEL_BITS: u32 = 12;
pub(super) const HEADER: usize = 2;
const MAX_CHILDREN: usize = (1 << (32 - LEVEL_BITS)) - 1;

/// The children of a node at some level, which is not below its own.
#[derive(Clone, Copy)]
pub struct Lasso {
    node: Node,
    pub prefix: usize,
    /// The prefix and one round of the loop. It is 1 only if the node lies below the level.
    pub length: usize,
}

impl Lasso {
    #[inline]
    pub fn after(self, place: usize) -> usize {
        if place + 1 == self.length { self.prefix } else { place + 1 }
    }

    pub fn period(self) -> usize {
        self.length - self.prefix
    }
}

/// Why work on a diagram broke off.
#[derive(Clone, Copy, Debug)]
pub enum Halt {
    Stopped(Stop),
    /// It did more work than it was allowed.
    Spent,
    /// The store has no room for more.
    Full,
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// Something whose result a store may remember.
#[derive(Clone, Copy)]
pub enum Operation {
    Union(Node, Node),
    Shift(Node, Heap),
    /// One that costs more, and so is kept for longer. Its operands are below 2^31 and 2^27.
    Costly(Costly, u32, u32),
}

/// The operations that are built on unions and shifts. They are listed here so that no two share a key.
#[derive(Clone, Copy)]
pub enum Costly {
    Solve,
    Movers,
    Slice,
    Section,
    GiveUp,
    Size,
    HasUnknown,
}

pub trait Diagram: Sized {
    const TAG_BITS: u32;

    fn word(&self, place: usize) -> u32;

    /// The records under construction, innermost last.
    fn stack(&mut self) -> &mut Metered<u32>;

    /// The place of the record that starts at `start` on the stack and has so many children.
    fn intern(&mut self, start: usize, children: usize) -> Result<u32, Halt>;

    /// Fails if the store is past a limit of its own, or would be with a lasso of this length.
    fn admit(&self, children: usize) -> Result<(), Halt>;

    fn recall(&self, operation: Operation) -> Option<u32>;

    fn remember(&mut self, operation: Operation, result: u32) -> Result<(), Stop>;

    /// Counts work: roughly, visits to tables that miss the processor's cache.
    fn step(&mut self, steps: u64) -> Result<(), Halt>;

    /// The result of an operation, computed unless it is remembered.
    #[inline]
    fn remembered(
        &mut self,
        operation: Operation,
        compute: impl FnOnce(&mut Self) -> Result<Node, Halt>,
    ) -> Result<Node, Halt> {
        if let Some(known) = self.recall(operation) {
            return Ok(Node(known));
        }
        let result = compute(self)?;
        self.remember(operation, result.0)?;
        Ok(result)
    }

    /// The terminal that says whether the empty position is a member.
    #[inline]
    fn at_empty(node: Node) -> Node {
        Node(node.0 % (1 << Self::TAG_BITS))
    }

    #[inline]
    fn level(&self, node: Node) -> Heap {
        (self.word((node.0 >> Self::TAG_BITS) as usize) % (1 << LEVEL_BITS)) as Heap
    }

    #[inline]
    fn lasso(&self, node: Node, level: Heap) -> Lasso {
        if self.level(node) < level {
            return Lasso { node, prefix: 0, length: 1 };
        }
        let record = (node.0 >> Self::TAG_BITS) as usize;
        let (length, prefix) = (self.word(record) >> LEVEL_BITS, self.word(record + 1));
        Lasso { node, prefix: prefix as usize, length: length as usize }
    }

    #[inline]
    fn child(&self, lasso: Lasso, place: usize) -> Node {
        if lasso.length == 1 {
            return lasso.node;
        }
        Node(self.word((lasso.node.0 >> Self::TAG_BITS) as usize + HEADER + place))
    }

    /// The children of a node that is no terminal, each place once.
    fn children(&self, node: Node) -> impl Iterator<Item = Node> {
        let lasso = self.lasso(node, self.level(node));
        (0..lasso.length).map(move |place| self.child(lasso, place))
    }

    /// The set that goes with so many copies of the heap `level`.
    fn beside(&self, node: Node, level: Heap, copies: usize) -> Node {
        let lasso = self.lasso(node, level);
        self.child(lasso, (0..copies).fold(0, |place, _| lasso.after(place)))
    }

    /// The positions on the heaps up to `level` that lie in a set once `heaps` are added to them.
    /// Those heaps are above the level, and descending.
    #[inline]
    fn descend(&self, mut node: Node, mut heaps: &[Heap], level: Heap) -> Node {
        while self.level(node) > level {
            let (lasso, mut place) = (self.lasso(node, self.level(node)), 0);
            while let [heap, rest @ ..] = heaps
                && *heap >= self.level(node)
            {
                place = if *heap == self.level(node) { lasso.after(place) } else { place };
                heaps = rest;
            }
            node = self.child(lasso, place);
        }
        node
    }

    /// Starts a node, whose children are then pushed, and gives what `close` needs.
    #[inline]
    fn open(&mut self) -> Result<usize, Stop> {
        self.stack().extend(&[0; HEADER])?;
        Ok(self.stack().len() - HEADER)
    }

    #[inline]
    fn push(&mut self, child: Node) -> Result<(), Stop> {
        self.stack().push(child.0)
    }

    /// The node whose children are those pushed since `start`, looping back to place `prefix`.
    #[inline]
    fn close(&mut self, start: usize, level: Heap, mut prefix: usize) -> Result<Node, Halt> {
        let (header, children) = self.stack()[start..].split_at_mut(HEADER);
        let period = shortest_period(&children[prefix..]);
        while prefix > 0 && children[prefix - 1] == children[prefix - 1 + period] {
            prefix -= 1;
        }
        let (first, length) = (Node(children[0]), prefix + period);
        header.copy_from_slice(&[(length as u32) << LEVEL_BITS | u32::from(level), prefix as u32]);
        let node = if length == 1 {
            first
        } else {
            check_length(self, length)?;
            Node(self.intern(start, length)? << Self::TAG_BITS | Self::at_empty(first).0)
        };
        self.stack().truncate(start);
        self.admit(0).map(|()| node)
    }

    /// The node with these children, which loop back to place `prefix`.
    fn node(
        &mut self,
        level: Heap,
        prefix: usize,
        children: impl IntoIterator<Item = Node>,
    ) -> Result<Node, Halt> {
        let start = self.open()?;
        children.into_iter().try_for_each(|child| self.push(child))?;
        self.close(start, level, prefix)
    }

    #[inline]
    fn union(&mut self, first: Node, second: Node) -> Result<Node, Halt> {
        let (first, second) = (first.min(second), first.max(second));
        if first == Node::NOTHING || first == second {
            return Ok(second);
        }
        if first == Node::EVERYTHING {
            return Ok(first);
        }
        self.remembered(Operation::Union(first, second), |it| unite_children(it, first, second))
    }

    /// The union of many sets, which are put in order so that it is found again in the cache.
    fn union_of(&mut self, sets: &mut [Node]) -> Result<Node, Halt> {
        sets.sort_unstable();
        sets.chunk_by(Node::eq).try_fold(Node::NOTHING, |union, set| self.union(union, set[0]))
    }

    /// The union of sets that have little in common, which would only grow if added one by one.
    fn union_by_halves(&mut self, sets: &[Node]) -> Result<Node, Halt> {
        if sets.len() < 2 {
            return Ok(sets.first().copied().unwrap_or(Node::NOTHING));
        }
        let (first, second) = sets.split_at(sets.len() / 2);
        let (first, second) = (self.union_by_halves(first)?, self.union_by_halves(second)?);
        self.union(first, second)
    }

    /// The positions x for which x + `heap` is in the set.
    #[inline]
    fn shift(&mut self, node: Node, heap: Heap) -> Result<Node, Halt> {
        if heap == 0 || self.level(node) < heap {
            return Ok(node);
        }
        self.remembered(Operation::Shift(node, heap), |it| shift_children(it, node, heap))
    }

    /// Whether the set leaves any position unknown.
    fn has_unknown(&mut self, node: Node) -> Result<bool, Halt> {
        if node.is_terminal() {
            return Ok(node == Node::UNKNOWN);
        }
        let found = self.remembered(Operation::Costly(Costly::HasUnknown, node.0, 0), |it| {
            it.step(1)?;
            let lasso = it.lasso(node, it.level(node));
            for place in 0..lasso.length {
                if it.has_unknown(it.child(lasso, place))? {
                    return Ok(Node::UNKNOWN);
                }
            }
            Ok(Node::NOTHING)
        })?;
        Ok(found == Node::UNKNOWN)
    }
}

#[inline(never)]
fn unite_children(diagram: &mut impl Diagram, first: Node, second: Node) -> Result<Node, Halt> {
    let level = diagram.level(first).max(diagram.level(second));
    let (one, other) = (diagram.lasso(first, level), diagram.lasso(second, level));
    let prefix = one.prefix.max(other.prefix);
    let length = prefix + least_common_multiple(one.period(), other.period());
    check_length(diagram, length)?;
    diagram.step(1 + length as u64 / 8)?;
    let (start, mut here, mut there) = (diagram.open()?, 0, 0);
    for _ in 0..length {
        let child = diagram.union(diagram.child(one, here), diagram.child(other, there))?;
        diagram.push(child)?;
        (here, there) = (one.after(here), other.after(there));
    }
    diagram.close(start, level, prefix)
}

#[inline(never)]
fn shift_children(diagram: &mut impl Diagram, node: Node, heap: Heap) -> Result<Node, Halt> {
    let level = diagram.level(node);
    let (lasso, start) = (diagram.lasso(node, level), diagram.open()?);
    diagram.step(1 + lasso.length as u64 / 8)?;
    for place in 0..lasso.length {
        let child = if level == heap {
            diagram.child(lasso, lasso.after(place))
        } else {
            diagram.shift(diagram.child(lasso, place), heap)?
        };
        diagram.push(child)?;
    }
    diagram.close(start, level, lasso.prefix)
}

#[inline]
fn check_length(diagram: &impl Diagram, children: usize) -> Result<(), Halt> {
    diagram.admit(children)?;
    if children > MAX_CHILDREN {
        let (needed, limit) = (4 * children as u64, 4 * MAX_CHILDREN as u64);
        return Err(Stop::OutOfMemory { needed, limit }.into());
    }
    Ok(())
}

#[inline]
fn shortest_period(round: &[u32]) -> usize {
    let repeats_after = |period: usize| {
        round.iter().zip(&round[period..]).all(|(earlier, later)| earlier == later)
            && (period == 1 || round.len().is_multiple_of(period))
    };
    (1..=round.len() / 2).find(|&period| repeats_after(period)).unwrap_or(round.len())
}

#[inline]
fn least_common_multiple(first: usize, second: usize) -> usize {
    let (smaller, larger) = (first.min(second), first.max(second));
    if smaller == 1 || smaller == larger {
        return larger;
    }
    larger * (1..smaller).find(|times| (larger * times).is_multiple_of(smaller)).unwrap_or(smaller)
}
