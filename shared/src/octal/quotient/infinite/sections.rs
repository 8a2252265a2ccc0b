//! From a sample to a section for each balance.
//!
//! We go down the levels with all the sampled positions that the pattern takes to be alike on the
//! levels above. They differ in their balance so far, and each balance has its own set of the
//! levels below. If two with one balance have different sets, the pattern is refuted.

use foldhash::HashMap;
use num_integer::lcm;

use super::pattern::{Conflict, Pattern};
use super::sample::{Sample, nodes_of};
use super::{Counter, Family, Proof, ProofNode};
use crate::octal::diagram::{Diagram, Halt, Node, Private};
use crate::octal::rules::Heap;

/// Sets, each after the balance of the levels above it.
type Alike = Vec<(i32, Node)>;
/// A set for each balance in the window.
type Sections = Vec<Node>;

enum Failure {
    Halt(Halt),
    Conflict(Conflict),
}

impl From<Halt> for Failure {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

/// The sections, or why the sample does not follow the pattern.
pub fn extend(
    diagram: &mut Private,
    sample: &Sample,
    pattern: &Pattern,
) -> Result<Result<Sections, Conflict>, Halt> {
    let (copies, known) = (sample.children.len(), HashMap::default());
    match (Descent { diagram, pattern, copies, known }).sections(0, vec![(0, sample.set)]) {
        Ok(sections) => Ok(Ok(sections)),
        Err(Failure::Conflict(conflict)) => Ok(Err(conflict)),
        Err(Failure::Halt(halt)) => Err(halt),
    }
}

struct Descent<'a> {
    diagram: &'a mut Private,
    pattern: &'a Pattern,
    /// The sample holds fewer copies of the first counter than this.
    copies: usize,
    known: HashMap<(usize, Alike), Sections>,
}

impl Descent<'_> {
    /// `passed` counters lie above the sets.
    fn sections(&mut self, passed: usize, alike: Alike) -> Result<Sections, Failure> {
        let Pattern { period, threshold, window, .. } = *self.pattern;
        self.diagram.step(1 + alike.len() as u64 / 16)?;
        let Some(&(counter, weight)) = self.pattern.counters.get(passed) else {
            let mut sections = vec![Node::NOTHING; 2 * window as usize + 1];
            for (balance, set) in merge(alike, -window, window)? {
                sections[(balance + window) as usize] = set;
            }
            return Ok(sections);
        };
        let key = (passed, alike);
        if let Some(known) = self.known.get(&key) {
            return Ok(known.clone());
        }
        let alike = &key.1;
        let level = alike.iter().map(|it| self.diagram.level(it.1)).fold(counter, Heap::max);
        let lassos = alike.iter().map(|it| self.diagram.lasso(it.1, level));
        let (prefix, period) = match level == counter {
            true => (threshold, period),
            false => lassos.fold((0, 1), |all, it| (it.prefix.max(all.0), lcm(all.1, it.period()))),
        };
        self.diagram.admit(prefix + period)?;
        let mut children = Vec::new();
        for copies in 0..prefix + period {
            children.push(if level == counter {
                let below = self.beside_counter(alike, counter, weight, copies)?;
                self.sections(passed + 1, below)?
            } else {
                let child = |&(balance, set)| (balance, child(self.diagram, set, level, copies));
                self.sections(passed, alike.iter().map(child).collect())?
            });
        }
        self.diagram.step(window as u64)?;
        let section = |place| self.diagram.node(level, prefix, children.iter().map(|it| it[place]));
        let sections: Sections =
            (0..=2 * window as usize).map(section).collect::<Result<_, _>>()?;
        self.known.insert(key, sections.clone());
        Ok(sections)
    }

    /// The sets beside `least` copies of a counter, and beside any number that is like it.
    fn beside_counter(
        &mut self,
        alike: &Alike,
        counter: Heap,
        weight: i32,
        least: usize,
    ) -> Result<Alike, Failure> {
        let (Pattern { period, threshold, window, .. }, mut below) = (self.pattern, Vec::new());
        for &(above, set) in alike {
            let end = if least < *threshold {
                least + 1
            } else if weight > 0 {
                self.copies
            } else {
                // After this, both the set and the balance have stopped changing.
                let to_leave_window = ((above + window).max(0) / -weight) as usize + 1;
                to_leave_window.max(self.diagram.lasso(set, counter).prefix).max(least) + period
            };
            below.extend((least..end).step_by(*period).map(|copies| {
                (above + weight * copies as i32, child(self.diagram, set, counter, copies))
            }));
        }
        self.diagram.step(below.len() as u64 / 8)?;
        // The later counters only lower the balance, so one below the window stays there.
        merge(below, -window, i32::MAX)
    }
}

pub fn child(diagram: &impl Diagram, set: Node, level: Heap, copies: usize) -> Node {
    let lasso = diagram.lasso(set, level);
    let in_loop = copies.checked_sub(lasso.prefix).map(|past| lasso.prefix + past % lasso.period());
    diagram.child(lasso, in_loop.unwrap_or(copies))
}

/// One set for each balance, where those beyond two ends count as the ends.
fn merge(mut alike: Alike, least: i32, most: i32) -> Result<Alike, Failure> {
    alike.sort_unstable();
    for (ends, conflict) in
        [((i32::MIN, i32::MAX), Conflict::Threshold), ((least, most), Conflict::Window)]
    {
        alike.iter_mut().for_each(|it| it.0 = it.0.clamp(ends.0, ends.1));
        alike.dedup();
        if alike.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return Err(Failure::Conflict(conflict));
        }
    }
    Ok(alike)
}

/// Writes the guess out, with the sizes of the `heaps` for their levels.
pub fn write(
    diagram: &impl Diagram,
    sections: &[Node],
    sample: &Sample,
    pattern: &Pattern,
    heaps: &[u64],
    family: Family,
) -> Proof {
    let (nodes, size) = (nodes_of(diagram, sections), |level: Heap| heaps[usize::from(level) - 1]);
    let number = |node: Node| nodes.binary_search(&node).map_or(node.0, |place| place as u32 + 2);
    let written = |&node: &Node| {
        let (level, mut prefix) =
            (diagram.level(node), Vec::from_iter(diagram.children(node).map(number)));
        let round = prefix.split_off(diagram.lasso(node, level).prefix);
        ProofNode(size(level), prefix, round)
    };
    let counter = |&(level, weight)| Counter { heap: size(level), weight: weight as i8 };
    Proof {
        heaps: heaps.to_vec(),
        counters: pattern.counters.iter().map(counter).collect(),
        bound: sample.bound.iter().copied().map(size).collect(),
        threshold: pattern.threshold as u16,
        period: pattern.period as u16,
        nodes: nodes.iter().map(written).collect(),
        least_balance: -pattern.window as i16,
        sections: sections.iter().copied().map(number).collect(),
        family,
    }
}
