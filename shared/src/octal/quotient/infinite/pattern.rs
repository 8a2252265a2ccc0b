//! A guess at how the children of an open lasso go on.

use num_integer::lcm;

use super::sample::{Sample, nodes_of};
use crate::octal::diagram::{Diagram, Halt, Node};
use crate::octal::rules::Heap;

/// The most children after which the growth of the prefixes may repeat.
const MAX_STRIDE: usize = 6;
const MAX_WEIGHT: usize = 12;
const MAX_PERIOD: usize = 24;

pub struct Pattern {
    /// Levels and their weights, descending. The first is the open lasso's, and only it is positive.
    pub counters: Vec<(Heap, i32)>,
    pub period: usize,
    /// From so many copies of a counter on, only their residue and the balance matter.
    pub threshold: usize,
    /// A balance further from 0 than this matters only by its sign.
    pub window: i32,
}

/// What was too small, when positions that a pattern takes to be alike are not.
#[derive(Clone, Copy)]
pub enum Conflict {
    Threshold,
    Window,
}

impl Pattern {
    /// The counters are the levels whose longest prefix grows steadily from child to child.
    pub fn guess(diagram: &mut impl Diagram, sample: &Sample) -> Result<Option<Self>, Halt> {
        let mut prefixes = Vec::new();
        for &child in sample.children.iter().rev().take(2 * MAX_STRIDE + 1) {
            prefixes.push(longest_prefixes(diagram, child, sample.level)?);
        }
        let growth = |later: usize, earlier: usize| -> Option<Vec<usize>> {
            let pairs = prefixes[later].iter().zip(prefixes.get(earlier)?);
            pairs.map(|(later, &earlier)| later.checked_sub(earlier)).collect()
        };
        let steady = |stride| {
            let last = growth(0, stride).filter(|it| it.iter().any(|&growth| growth > 0))?;
            (growth(stride, 2 * stride)? == last).then_some((stride, last))
        };
        let Some((stride, growth)) = (1..=MAX_STRIDE).find_map(steady) else { return Ok(None) };

        // So many copies of each counter offset one another.
        let mut offsets = vec![(sample.level, stride)];
        offsets.extend((0..sample.level).zip(growth).rev().filter(|&(_, growth)| growth > 0));
        let common = |all: usize, next| lcm(all, next).min(usize::from(u16::MAX));
        let total = offsets.iter().map(|&(_, copies)| copies).fold(1, common);
        let nodes = nodes_of(diagram, &[sample.set]);
        diagram.step(nodes.len() as u64 / 2)?;
        let lassos = nodes.iter().map(|&node| (diagram.level(node), node));
        let period = lassos
            .filter(|&(level, _)| offsets.iter().any(|&(counter, _)| counter == level))
            .map(|(level, node)| diagram.lasso(node, level).period())
            .fold(stride, common);
        if period > MAX_PERIOD || offsets.iter().any(|&(_, copies)| total / copies > MAX_WEIGHT) {
            return Ok(None);
        }
        let sign = |level| if level == sample.level { 1 } else { -1 };
        let weigh = |(level, copies)| (level, sign(level) * (total / copies) as i32);
        let counters = offsets.into_iter().map(weigh).collect();
        Ok(Some(Self { counters, period, threshold: 1, window: 2 }))
    }

    pub fn has_counters_of(&self, other: &Self) -> bool {
        (&self.counters, self.period) == (&other.counters, other.period)
    }

    pub fn loosen(&mut self, conflict: Conflict) {
        match conflict {
            Conflict::Threshold => self.threshold += 1,
            Conflict::Window => self.window += 2,
        }
    }

    /// The children that a sample needs to pass the window twice, whatever the other counters are.
    pub fn copies_needed(&self) -> usize {
        let weight = |&(_, weight): &(Heap, i32)| weight.unsigned_abs() as usize;
        let against: usize = self.counters[1..].iter().map(weight).sum();
        let balance = self.window as usize + against * (self.threshold + self.period - 1);
        balance.div_ceil(weight(&self.counters[0])).max(self.threshold) + 2 * self.period
    }
}

/// For each level below `top`.
fn longest_prefixes(diagram: &mut impl Diagram, set: Node, top: Heap) -> Result<Vec<usize>, Halt> {
    let (nodes, mut longest) = (nodes_of(diagram, &[set]), vec![0; top.into()]);
    diagram.step(nodes.len() as u64 / 2)?;
    for node in nodes {
        let level = diagram.level(node);
        let longest = &mut longest[usize::from(level)];
        *longest = diagram.lasso(node, level).prefix.max(*longest);
    }
    Ok(longest)
}
