//! One side of a form, reduced by table. It takes the rounds of `Values::steps`, and counts alike.

use super::relations::Probe;
use super::{Place, Pool};
use crate::bits;
use crate::partizan::Side;
use crate::partizan::values::{Fate, pairs};

/// Room to work in, so that no reduction allocates.
#[derive(Default)]
pub struct Scratch {
    /// The reduced side, in no order.
    pub reduced: Vec<Place>,
    unseen: Vec<Place>,
    brought: Vec<Place>,
}

impl Pool {
    /// The options that no other dominates.
    pub(super) fn delete(&self, side: Side, options: &[Place], antichain: &mut Vec<Place>) {
        antichain.clear();
        for &option in options {
            if !antichain.iter().any(|&rival| self.is_worse(side, option, rival)) {
                antichain.retain(|&rival| !self.is_worse(side, rival, option));
                antichain.push(option);
            }
        }
    }

    /// Reduces what deleting left. `reversing` is this side's half of the form's signature.
    ///
    /// The fate leaves out `options`, and the comparisons of the first deletions.
    #[inline]
    pub(super) fn bypass(
        &self,
        side: Side,
        antichain: &[Place],
        reversing: &[u64],
        Scratch { reduced, unseen, brought }: &mut Scratch,
    ) -> Fate {
        let mut fate = Fate { after_deletion: antichain.len() as u32, ..Fate::default() };
        let (replies, options) = (&self.options[side.other()], &self.options[side]);
        let replacements = |reply: Probe| {
            options[usize::from(self.place(reply))].iter().map(|&probe| self.place(probe))
        };
        reduced.clear();
        unseen.clear();
        unseen.extend(antichain.iter().copied());
        loop {
            let is_first_round = !fate.needs_bypass;
            brought.clear();
            for &option in unseen.iter() {
                let replies = &replies[usize::from(option)];
                fate.bypass_comparisons += replies.len() as u64;
                let mut found = replies.iter().filter(|&&reply| bits::has(reversing, reply));
                let Some(&simplest) = found.next() else {
                    reduced.push(option);
                    continue;
                };
                fate.needs_bypass = true;
                for replacement in replacements(simplest) {
                    if !brought.contains(&replacement) {
                        brought.push(replacement);
                    }
                }
                let widens = |&reply: &Probe| {
                    let all = replacements(reply);
                    all.len() > 1 && all.filter(|new| !antichain.contains(new)).count() > 1
                };
                fate.widened |= is_first_round && (widens(&simplest) || found.any(widens));
            }
            brought.retain(|new| !reduced.contains(new));
            if brought.is_empty() {
                fate.after_reduction = reduced.len() as u32;
                return fate;
            }
            fate.deletion_comparisons +=
                pairs(reduced.len() + brought.len()) - pairs(reduced.len());
            let is_dominated = |option: Place, rivals: &[Place]| {
                rivals.iter().any(|&rival| self.is_worse(side, option, rival))
            };
            unseen.clear();
            unseen.extend(
                (brought.iter().copied())
                    .filter(|&new| !is_dominated(new, reduced) && !is_dominated(new, brought)),
            );
            reduced.retain(|&old| !is_dominated(old, unseen));
        }
    }
}
