//! The P-positions as far as the first lasso that stays open.

use std::iter::repeat_n;

use crate::octal::diagram::{Diagram, Halt, Node};
use crate::octal::quotient::growth::Model;
use crate::octal::rules::Heap;

pub struct Sample {
    /// The level of the open lasso, and its children so far.
    pub level: Heap,
    pub children: Vec<Node>,
    /// The higher levels beside which it lies, descending.
    pub bound: Vec<Heap>,
    /// The P-positions that were solved: in dictionary order, those up to its last child.
    pub set: Node,
}

impl Sample {
    /// `None` if every lasso closes, so that the model's quotient is finite.
    pub fn take(model: &mut Model, patience: usize) -> Result<Option<Self>, Halt> {
        let mut lassos = model.open_lassos(patience)?.into_iter();
        let Some((level, children)) = lassos.next() else { return Ok(None) };
        let mut cut = |level, children: Vec<Node>| {
            let prefix = children.len();
            model.diagram().node(level, prefix, children.into_iter().chain([Node::NOTHING]))
        };
        let (mut set, mut bound) = (cut(level, children.clone())?, Vec::new());
        for (higher, mut finished) in lassos {
            bound.extend(repeat_n(higher, finished.len()));
            finished.push(set);
            set = cut(higher, finished)?;
        }
        bound.reverse();
        Ok(Some(Self { level, children, bound, set }))
    }
}

/// The nodes of some sets, without the terminals, each after its children.
pub fn nodes_of(diagram: &impl Diagram, sets: &[Node]) -> Vec<Node> {
    let (mut seen, mut waiting) = (foldhash::HashSet::default(), sets.to_vec());
    while let Some(node) = waiting.pop() {
        if !node.is_terminal() && seen.insert(node) {
            waiting.extend(diagram.children(node));
        }
    }
    // A store only ever appends, so children have the lower numbers.
    let mut nodes = Vec::from_iter(seen);
    nodes.sort_unstable();
    nodes
}
