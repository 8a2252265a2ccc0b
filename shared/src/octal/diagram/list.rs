//! Sets written out, so that they can pass from one store to another.

use serde::{Deserialize, Serialize};

use super::{Diagram, Halt, Node};
use crate::budget::{Budget, Stop};
use crate::memory::Metered;
use crate::octal::records::Records;
use crate::octal::rules::Heap;

/// The nodes of some sets, each after its children. It depends only on the sets and their order.
///
/// The terminals have the numbers 0 to 2, and the listed nodes follow.
#[derive(Serialize, Deserialize)]
pub struct NodeList {
    /// For each node its level, prefix and number of children, and then their numbers.
    words: Vec<u32>,
    sets: Vec<u32>,
}

const TERMINALS: [Node; 3] = [Node::NOTHING, Node::EVERYTHING, Node::UNKNOWN];

impl NodeList {
    pub fn of(
        diagram: &impl Diagram,
        sets: impl Iterator<Item = Node>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (mut words, mut numbers) = (Metered::new(budget)?, Records::new(budget)?);
        let sets = sets.map(|set| {
            budget.advance(1)?;
            list(diagram, set, &mut words, &mut numbers)
        });
        Ok(Self { sets: sets.collect::<Result<_, _>>()?, words: words.into_vec() })
    }

    pub fn words(&self) -> usize {
        self.words.len()
    }

    /// The sets, or `None` if this is no list of sets on the heaps up to `levels`.
    pub fn enter(
        &self,
        diagram: &mut impl Diagram,
        levels: Heap,
    ) -> Result<Option<Vec<Node>>, Halt> {
        let (mut nodes, mut rest) = (TERMINALS.to_vec(), &self.words[..]);
        while let Some((&[level, prefix, length], after)) = rest.split_first_chunk() {
            let Some((children, after)) = after.split_at_checked(length as usize) else { break };
            let is_below = |&child: &u32| {
                nodes.get(child as usize).is_some_and(|&it| u32::from(diagram.level(it)) < level)
            };
            if prefix >= length || level > levels.into() || !children.iter().all(is_below) {
                break;
            }
            diagram.step(1)?;
            let children = children.iter().map(|&child| nodes[child as usize]);
            nodes.push(diagram.node(level as Heap, prefix as usize, children)?);
            rest = after;
        }
        let sets = self.sets.iter().map(|&set| nodes.get(set as usize).copied());
        Ok(sets.collect::<Option<_>>().filter(|_| rest.is_empty()))
    }
}

fn list(
    diagram: &impl Diagram,
    node: Node,
    words: &mut Metered<u32>,
    numbers: &mut Records,
) -> Result<u32, Stop> {
    if node.is_terminal() {
        return Ok(node.0);
    }
    if let Some([known]) = numbers.get(&[node.0]) {
        return Ok(known);
    }
    let children = diagram.children(node).map(|child| list(diagram, child, words, numbers));
    let children: smallvec::SmallVec<[u32; 8]> = children.collect::<Result<_, _>>()?;
    let level = diagram.level(node);
    words.extend(&[
        level.into(),
        diagram.lasso(node, level).prefix as u32,
        children.len() as u32,
    ])?;
    words.extend(&children)?;
    let number = (TERMINALS.len() + numbers.records()) as u32;
    numbers.set(&[node.0], [number])?;
    Ok(number)
}
