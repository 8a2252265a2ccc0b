//! A solver that any number of threads may ask at once, about one position or several.

use super::facts;
use super::key;
use super::memo::Memo;
use super::search::{Node, Search};
use super::strategy::{self, Strategy};
use super::winning_moves::Root;
use crate::budget::{Budget, Stop};
use crate::cpu::with_best_cpu;
use crate::search::{Begun, Mark, Monitor};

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
        monitor.report()?;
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

    /// Adds to the table what another solver has reported.
    pub fn learn(&self, mut facts: &[u8], budget: &Budget) -> Result<(), Stop> {
        let (mut view, mut words) = (self.memo.view(budget), Vec::new());
        while let Some((genus, _, entry)) = facts::read(&mut facts, &mut words) {
            if genus == 0 {
                self.begun.begin(entry[0]);
                continue;
            }
            let hash = key::hash(entry.len(), |index| entry[index]);
            view.admit(genus);
            view.insert(genus, hash, |index| entry[index])?;
            self.begun.end(hash, Mark::Solved);
        }
        Ok(())
    }
}
