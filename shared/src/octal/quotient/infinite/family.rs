//! Positions that are pairwise different, if the pattern holds.
//!
//! Take a lasso of the second counter whose prefix is longer than the threshold. Some test tells
//! the last child of its prefix from all that follow at multiples of the period. Only the balance
//! can be the cause, so the same happens further on, beside more copies of the first counter.

use std::iter::repeat_n;

use foldhash::HashSet;
use num_integer::gcd;

use super::Family;
use super::pattern::Pattern;
use super::sample::Sample;
use super::sections::child;
use crate::octal::diagram::{Diagram, Halt, Node};
use crate::octal::rules::Heap;

pub fn pick(
    diagram: &mut impl Diagram,
    sample: &Sample,
    pattern: &Pattern,
    heaps: &[u64],
) -> Result<Option<Family>, Halt> {
    let [(first, rise), (second, fall), ..] = pattern.counters[..] else { return Ok(None) };
    let copies = |other: i32| pattern.period * (other.abs() / gcd(rise, fall)) as usize;
    let mut seen = HashSet::default();
    for (firsts, &set) in sample.children.iter().enumerate().skip(pattern.threshold) {
        let mut test = sample.bound.clone();
        let Some(node) = long_prefix(diagram, set, second, pattern.threshold, &mut seen, &mut test)
        else {
            continue;
        };
        diagram.step(seen.len() as u64)?;
        let seconds = diagram.lasso(node, second).prefix - 1;
        let sets = [seconds, seconds + copies(rise)].map(|it| child(diagram, node, second, it));
        tell_apart(diagram, sets, &mut test);
        test.extend(repeat_n(first, firsts).chain(repeat_n(second, seconds)));
        test.sort_unstable();
        let size = |level: Heap| heaps[usize::from(level) - 1];
        return Ok(Some(Family {
            step: vec![size(second); copies(rise)],
            test: test.into_iter().map(size).collect(),
            test_step: vec![size(first); copies(fall)],
        }));
    }
    Ok(None)
}

/// A node of this level whose prefix is above the threshold. The way to it is added to `path`.
fn long_prefix(
    diagram: &impl Diagram,
    set: Node,
    level: Heap,
    threshold: usize,
    seen: &mut HashSet<Node>,
    path: &mut Vec<Heap>,
) -> Option<Node> {
    if diagram.level(set) <= level || !seen.insert(set) {
        return (diagram.level(set) == level && diagram.lasso(set, level).prefix > threshold)
            .then_some(set);
    }
    diagram.children(set).enumerate().find_map(|(copies, child)| {
        let found = long_prefix(diagram, child, level, threshold, seen, path)?;
        path.extend(repeat_n(diagram.level(set), copies));
        Some(found)
    })
}

/// Adds to `path` a position that is in just one of two different sets.
fn tell_apart(diagram: &impl Diagram, mut sets: [Node; 2], path: &mut Vec<Heap>) {
    while sets[0].holds_empty() == sets[1].holds_empty() {
        let level = diagram.level(sets[0]).max(diagram.level(sets[1]));
        let [one, other] = sets.map(|set| diagram.lasso(set, level).length);
        let beside = |copies| (copies, sets.map(|set| child(diagram, set, level, copies)));
        // Sequences that agree for as long as both lassos together agree for ever (Fine and Wilf).
        let differing = (0..one + other).map(beside).find(|(_, sets)| sets[0] != sets[1]);
        let (copies, below) = differing.expect("equal sets are equal nodes");
        path.extend(repeat_n(level, copies));
        sets = below;
    }
}
