//! The positions that one thread is in the middle of, and the marks that it sets on them.

use super::begun::{Begun, Mark, State};

/// The visits after which a position is marked for other threads.
pub const MARKED_AFTER: u64 = 64;

#[derive(Clone, Copy)]
pub struct Step {
    hash: u64,
    /// The visits that the thread had made before it.
    pub start: u64,
    pub is_marked: bool,
    /// To other machines.
    pub is_announced: bool,
}

#[derive(Default)]
pub struct Path(Vec<Step>);

impl Path {
    #[inline(always)]
    pub fn enter(&mut self, hash: u64, start: u64) {
        self.0.push(Step { hash, start, is_marked: false, is_announced: false });
    }

    #[inline(always)]
    pub fn last(&self) -> Step {
        self.0[self.0.len() - 1]
    }

    /// Whether another machine is in the last position too. All are at the root.
    #[inline(always)]
    pub fn is_crowded(&self, begun: &Begun) -> bool {
        self.0.last().is_none_or(|step| begun.has(Mark::new(step.hash, State::Elsewhere)))
    }

    /// Gives the depth of the position that is left.
    #[inline(always)]
    pub fn leave(&mut self, state: State, begun: &Begun, announced: &mut Vec<Mark>) -> usize {
        if let Some(step) = self.0.pop().filter(|step| step.is_marked) {
            let mark = Mark::new(step.hash, state);
            // Whoever overtook this thread has said so already.
            if !begun.has(Mark::new(step.hash, State::Solved)) {
                begun.set(mark);
                announced.extend(step.is_announced.then_some(mark));
            }
        }
        self.0.len()
    }

    /// Marks the positions that have taken a while. Gives the depth of one that another has solved.
    pub fn review(
        &mut self,
        visits: u64,
        announced_after: u64,
        begun: &Begun,
        announced: &mut Vec<Mark>,
    ) -> Option<usize> {
        for (depth, step) in self.0.iter_mut().enumerate() {
            let (work, mark) = (visits - step.start, Mark::new(step.hash, State::Begun));
            if work < MARKED_AFTER {
                break;
            }
            if step.is_marked && begun.has(Mark::new(step.hash, State::Solved)) {
                return Some(depth);
            }
            // Whoever abandoned it took this thread's mark away too.
            step.is_announced &= !begun.has(Mark::new(step.hash, State::Abandoned));
            begun.set(mark);
            step.is_marked = true;
            if work >= announced_after && !step.is_announced {
                announced.push(mark);
                step.is_announced = true;
            }
        }
        None
    }
}
