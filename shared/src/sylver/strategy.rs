//! The winner's strategy: the P-positions that it needs, and no others.

use std::collections::HashSet;

use foldhash::fast::FixedState;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::position::{Position, joined};
use super::search::{Node, Search, Widest};
use crate::budget::Stop;
use crate::cpu::{Cpu, compiled_for, with_best_cpu};
use crate::mask::{Mask, Wide};

/// A certificate of who wins. Positions are lists of generators, with spaces between them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Strategy {
    /// Whose outcome is claimed.
    pub position: String,
    /// A move to a member. If there is none, the position is a member itself.
    pub winning_move: Option<u32>,
    /// Claimed to be P. Each move from one leads to a paired position, or has a reply that leads to another.
    pub members: Vec<String>,
}

type Gaps = SmallVec<[u64; 4]>;

/// With the set, the list and the text.
const MEMBER_BYTES: usize = 300;

#[inline(always)]
fn gaps<M: Mask>(position: Position<M>) -> Gaps {
    (0..position.0.end().div_ceil(64) as usize).map(|index| position.0.word(index)).collect()
}

#[inline(always)]
fn position<M: Mask>(gaps: &Gaps) -> Position<M> {
    Position(M::from_words(|index| gaps.get(index).copied().unwrap_or(0)))
}

pub(super) fn find(
    search: &mut Search,
    root: Position<Widest>,
    winner: Option<u32>,
) -> Result<Strategy, Stop> {
    let first = gaps(winner.map_or(root, |winner| root.play(winner)));
    let (mut set, mut list) = (HashSet::with_hasher(FixedState::default()), vec![first.clone()]);
    set.insert(first);
    let (mut memory, mut members) = (search.budget().reserve(0)?, Vec::new());
    // Breadth first, so that most replies can lead to members that are there already.
    while let Some(member) = list.get(members.len()).cloned() {
        memory.resize((list.len() * (MEMBER_BYTES + 16 * member.len())) as u64)?;
        // The widths leave room for the key, and for the generators.
        with_best_cpu!(cpu => match member.len() {
            ..=3 => answer::<_, Wide<4>>(cpu, search, &member, &mut set, &mut list),
            _ => answer::<_, Widest>(cpu, search, &member, &mut set, &mut list),
        })?;
        members.push(match member.len() {
            ..=3 => spelled::<Wide<8>>(position(&member)),
            _ => spelled::<Wide<128>>(position(&member)),
        });
    }
    let position = spelled(Position::<Wide<128>>(root.0.resized()));
    Ok(Strategy { position, winning_move: winner, members })
}

/// Sees to a reply for each move from `member`.
fn answer<C: Cpu, M: Mask>(
    cpu: C,
    search: &mut Search,
    member: &Gaps,
    set: &mut HashSet<Gaps, FixedState>,
    list: &mut Vec<Gaps>,
) -> Result<(), Stop> {
    search.budget().advance(1)?;
    compiled_for!(cpu, {
        let position = position::<M>(member);
        for after in position.moves().elements().map(|number| position.play(number)) {
            let leads_to_a_member = |reply| set.contains(&gaps(after.play(reply)));
            if after.is_paired() || after.moves().elements().any(leads_to_a_member) {
                continue;
            }
            // The least reply leaves the smallest position, and does not depend on the table.
            let mut node = Node::new(after);
            let mut least = None;
            while let Some(winner) = search.next_root_winner(cpu, &mut node)? {
                node.keep_below(winner);
                least = Some(winner);
            }
            // If there is none, the position was not P, and the checker will say so.
            if let Some(reply) = least {
                let new = gaps(after.play(reply));
                set.insert(new.clone());
                list.push(new);
            }
        }
        Ok(())
    })
}

/// F + m must fit the mask.
fn spelled<M: Mask>(position: Position<M>) -> String {
    let members = (!position.0).without_least();
    let mut left = members & M::below(position.frobenius() + position.multiplicity() + 1);
    let generators = std::iter::from_fn(|| {
        let generator = left.elements().next()?;
        left = left.without_least() & !(members << generator);
        Some(generator)
    });
    joined(generators, " ")
}
