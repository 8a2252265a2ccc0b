//! The positions that one thread is in the middle of, and what it tells the others about them.

use super::facts;
use crate::search::{Begun, Mark, Monitor};

/// The visits after which a position is marked for other threads, and for other machines.
pub const MARKED_AFTER: u64 = 64;
const ANNOUNCED_AFTER: u64 = 4096;

struct Step {
    hash: u64,
    /// The visits that the thread had made before it.
    start: u64,
    is_marked: bool,
    is_announced: bool,
}

#[derive(Default)]
pub struct Path(Vec<Step>);

impl Path {
    #[inline(always)]
    pub fn enter(&mut self, hash: u64, start: u64) {
        self.0.push(Step { hash, start, is_marked: false, is_announced: false });
    }

    /// Says whether other machines have heard that it is begun.
    #[inline(always)]
    pub fn leave(&mut self, begun: &Begun, mark: Mark) -> bool {
        let Some(step) = self.0.pop() else { return false };
        if step.is_marked {
            begun.end(step.hash, mark);
        }
        step.is_announced
    }

    pub fn depth(&self) -> usize {
        self.0.len()
    }

    /// Marks the positions that have taken a while. Gives the depth of one that another has solved.
    pub fn review(&mut self, begun: &Begun, monitor: &mut Monitor) -> Option<usize> {
        for (depth, step) in self.0.iter_mut().enumerate() {
            let work = monitor.visits() - step.start;
            if work < MARKED_AFTER {
                break;
            }
            if step.is_marked && begun.has(step.hash, Mark::Solved) {
                return Some(depth);
            }
            begun.begin(step.hash);
            step.is_marked = true;
            if work >= ANNOUNCED_AFTER && monitor.is_notable(work) && !step.is_announced {
                facts::write(&mut monitor.facts, 0, 0, |_| step.hash);
                step.is_announced = true;
            }
        }
        None
    }
}
