//! A solver that any number of threads may ask at once, about one position or several.

use super::facts;
use super::key;
use super::memo::Memo;
use super::search::{Node, Search};
use super::strategy::{self, Strategy};
use super::winning_moves::Root;
use crate::budget::{Budget, Stop};
use crate::cpu::with_best_cpu;
use crate::search::{Begun, Monitor};

/// The facts whose slots are fetched before they are learned.
const PREFETCHED: usize = 12;

#[doc(hidden)]
pub struct Solver {
    pub(super) memo: Memo,
    pub(super) begun: Begun,
}

#[doc(hidden)]
impl Solver {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        Ok(Self { memo: Memo::default(), begun: Begun::new(budget)? })
    }

    /// In increasing order: all of them, or just the least.
    ///
    /// Threads that ask the same question share its work, and each gets the answer.
    pub fn winners(
        &self,
        root: &Root,
        only_least: bool,
        monitor: &mut Monitor,
    ) -> Result<Vec<u32>, Stop> {
        let (mut node, mut winners) = (Node::new(root.0), Vec::new());
        let mut search = Search::new(self, root.0.genus(), monitor)?;
        while let Some(winner) = with_best_cpu!(cpu => search.next_root_winner(cpu, &mut node))? {
            if only_least {
                // Smaller moves may have been put off.
                node.keep_below(winner);
                winners.clear();
            }
            winners.push(winner);
        }
        self.report(monitor)?;
        winners.sort_unstable();
        Ok(winners)
    }

    /// `winner` is a winning move, or `None` for a P-position. It is the same whatever the table holds.
    pub fn strategy(
        &self,
        root: &Root,
        winner: Option<u32>,
        monitor: &mut Monitor,
    ) -> Result<Strategy, Stop> {
        let mut search = Search::new(self, root.0.genus(), monitor)?;
        strategy::find(&mut search, root.0, winner)
    }

    pub(super) fn report(&self, monitor: &mut Monitor) -> Result<(), Stop> {
        let budget = monitor.budget;
        monitor.report(&self.begun, |facts| self.learn(facts, budget))
    }

    /// Adds to the table what another solver has reported.
    pub(super) fn learn(&self, facts: &[u8], budget: &Budget) -> Result<(), Stop> {
        let (mut view, mut words) = (self.memo.view(budget), Vec::new());
        let (mut ahead, mut behind) = (facts, facts);
        let hash = |entry: &[u64]| key::hash(entry.len(), |index| entry[index]);
        for count in 0.. {
            if let Some((genus, _, entry)) = facts::read(&mut ahead, &mut words) {
                view.admit(genus);
                view.prefetch(genus, hash(entry));
            } else {
                ahead = &[];
            }
            if count >= PREFETCHED {
                let Some((genus, _, entry)) = facts::read(&mut behind, &mut words) else { break };
                view.insert(genus, hash(entry), |index| entry[index])?;
            }
        }
        Ok(())
    }
}
