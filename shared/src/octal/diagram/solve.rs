//! The set of all P-positions on the heaps up to a level.
//!
//! `solve(k, W)` is the set of positions on the heaps 1 to k that lie outside W and have no move
//! to a member; W stands for the positions that are won in some other way. With c copies of heap
//! k, a move in one of them leads into child c - 1, so the children are
//!
//! ```text
//! P[0] = solve(k - 1, W[0])
//! P[c] = solve(k - 1, W[c] ∪ the union, over the options o of heap k, of P[c - 1] shifted by o)
//! ```
//!
//! Each child is decided by the one before it and the place in W's lasso, so the first repeat of
//! that pair proves the loop. Where no repeat comes, the lasso is *cut* once its copies alone
//! outweigh the positions of interest, and loops on its last two children. No move adds weight, so
//! those positions keep their outcomes. The cut looks at nothing else, and so `solve(k, W)` is one
//! set, whatever was solved before.

use foldhash::HashSet;
use smallvec::SmallVec;

use super::{Costly, Diagram, Halt, Node, Operation};
use crate::octal::rules::{Heap, Ruleset, Weight};
use crate::octal::tuning::CHILDREN_BEFORE_A_CUT;

/// With this weight no lasso is cut.
pub const ANY_WEIGHT: Weight = Weight::MAX;

/// Runs `work` with stack enough for a union or a shift through every level.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(768 << 10, 4 << 20, work)
}

/// A way to solve. A store remembers the results, so it must always be given the same rules and weight.
pub struct Levels<'a> {
    rules: &'a Ruleset,
    weight: Weight,
    /// The most nodes in a result, and some of those in the one that is being solved.
    cap: Option<(usize, HashSet<Node>)>,
}

impl<'a> Levels<'a> {
    /// The results will be right about the positions up to `weight`.
    pub fn new(rules: &'a Ruleset, weight: Weight) -> Self {
        Self { rules, weight, cap: None }
    }

    /// The misère P-positions on the heaps up to `level`: a position without a move counts as won.
    pub fn p_positions(mut self, diagram: &mut impl Diagram, level: Heap) -> Result<Node, Halt> {
        let mut without_move = Node::EVERYTHING;
        for heap in (1..=level).filter(|&heap| self.rules.has_move(heap)) {
            without_move = diagram.node(heap, 1, [without_move, Node::NOTHING])?;
        }
        Ok(self.solve(diagram, level, without_move)?.expect("there is no cap"))
    }

    /// `solve(level, won)`, or `None` just if that set has more than `cap` nodes.
    ///
    /// A cap on steps would depend on what the caches hold. With a cap on nodes, every worker
    /// gives up on the same sets, and so they can check one another byte for byte.
    pub fn solve_within(
        mut self,
        diagram: &mut impl Diagram,
        level: Heap,
        won: Node,
        cap: usize,
    ) -> Result<Option<Node>, Halt> {
        self.cap = Some((cap, HashSet::default()));
        let Some(set) = self.solve(diagram, level, won)? else { return Ok(None) };
        Ok((size(diagram, set)? <= cap).then_some(set))
    }

    fn solve(
        &mut self,
        diagram: &mut impl Diagram,
        level: Heap,
        won: Node,
    ) -> Result<Option<Node>, Halt> {
        match won {
            Node::EVERYTHING => return Ok(Some(Node::NOTHING)),
            Node::NOTHING if level == 0 => return Ok(Some(Node::EVERYTHING)),
            unknown if level == 0 => return Ok(Some(unknown)),
            _ => {}
        }
        let operation = Operation::Costly(Costly::Solve, won.0, level.into());
        if let Some(known) = diagram.recall(operation) {
            return Ok(Some(Node(known)));
        }
        let Some(set) = with_stack(|| self.solve_children(diagram, level, won))? else {
            return Ok(None);
        };
        diagram.remember(operation, set.0)?;
        // Whatever is solved on the way is a part of the result, so the cap can be applied early.
        let is_too_large = self.cap.as_mut().is_some_and(|(cap, parts)| {
            !set.is_terminal() && parts.insert(set) && parts.len() > *cap
        });
        Ok((!is_too_large).then_some(set))
    }

    fn solve_children(
        &mut self,
        diagram: &mut impl Diagram,
        level: Heap,
        won: Node,
    ) -> Result<Option<Node>, Halt> {
        let (won, heap_weight) = (diagram.lasso(won, level), self.rules.weight(&[level]));
        let mut states: SmallVec<[(usize, Node); 8]> = SmallVec::new();
        let (mut place, mut previous) = (0, Node::NOTHING);
        let prefix = loop {
            let copies = states.len();
            diagram.step(1 + copies as u64 / 64)?;
            let is_too_heavy = heap_weight.saturating_mul(copies as Weight) > self.weight;
            if is_too_heavy && copies >= CHILDREN_BEFORE_A_CUT {
                break copies - 2;
            }
            let movers = self.movers_to(diagram, previous, level)?;
            let won_here = diagram.union(diagram.child(won, place), movers)?;
            let Some(child) = self.solve(diagram, level - 1, won_here)? else { return Ok(None) };
            if let Some(first) = states.iter().position(|&state| state == (place, child)) {
                break first;
            }
            states.push((place, child));
            (place, previous) = (won.after(place), child);
        };
        diagram.node(level, prefix, states.iter().map(|&(_, child)| child)).map(Some)
    }

    /// The positions x such that some move in the heap takes x + `heap` into `set`.
    fn movers_to(&self, diagram: &mut impl Diagram, set: Node, heap: Heap) -> Result<Node, Halt> {
        if set == Node::NOTHING {
            return Ok(set);
        }
        diagram.remembered(Operation::Costly(Costly::Movers, set.0, heap.into()), |diagram| {
            let mut shifted: SmallVec<[Node; 32]> = SmallVec::new();
            for option in self.rules.options(heap) {
                shifted.push(option.iter().try_fold(set, |set, &part| diagram.shift(set, part))?);
            }
            diagram.step(shifted.len() as u64 / 4)?;
            diagram.union_of(&mut shifted)
        })
    }
}

/// The nodes of a set, without the terminals.
fn size(diagram: &mut impl Diagram, set: Node) -> Result<usize, Halt> {
    let operation = Operation::Costly(Costly::Size, set.0, 0);
    if let Some(known) = diagram.recall(operation) {
        return Ok(known as usize);
    }
    let (mut seen, mut waiting) = (HashSet::default(), vec![set]);
    while let Some(node) = waiting.pop() {
        if !node.is_terminal() && seen.insert(node) {
            waiting.extend(diagram.children(node));
        }
    }
    diagram.remember(operation, seen.len() as u32)?;
    Ok(seen.len())
}
