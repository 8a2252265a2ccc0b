//! Whether a component's own past settles its moves.
//!
//! One component's past has no bearing on what the others do, so only one is followed at a time.
//! The number of pasts is still exponential in the size of a heap.

use super::proposal::{carried_moves, each_component};
use super::{Missing, Proposal, Sums};
use crate::budget::{Budget, Reservation, Stop};
use crate::memory::Map;

/// A sequence of carried states, named by the order in which it was met.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Past(usize);

/// A component with its past, and the sorted rest of the position.
type Followed<C> = (Past, C, Vec<C>);

struct Pasts<'a, P: Proposal> {
    proposal: &'a P,
    /// By the past before the last state, and that state.
    pasts: Map<(Option<Past>, P::Carried), Past>,
    seen: Map<Followed<P::Component>, ()>,
    unseen: Vec<Followed<P::Component>>,
    reserved: Reservation,
}

impl<P: Proposal> Pasts<'_, P> {
    fn extend(&mut self, past: Option<Past>, component: &P::Component) -> Result<Past, Stop> {
        let key = (past, self.proposal.carried(component));
        let longer = self.pasts.get(&key).copied().unwrap_or(Past(self.pasts.len()));
        self.reserved.insert(&mut self.pasts, key, longer)?;
        Ok(longer)
    }

    fn follow(&mut self, mut followed: Followed<P::Component>) -> Result<(), Stop> {
        followed.2.sort();
        if !self.seen.contains_key(&followed) {
            self.reserved.add(2 * size_of_val(&followed.2[..]) + 32)?;
            self.reserved.insert(&mut self.seen, followed.clone(), ())?;
            self.reserved.push(&mut self.unseen, followed)?;
        }
        Ok(())
    }

    /// Follows each of `parts`, which inherit one past.
    fn follow_each(
        &mut self,
        past: Option<Past>,
        parts: &[P::Component],
        rest: &[P::Component],
    ) -> Result<(), Stop> {
        each_component(parts, &mut Vec::new(), |part, siblings| {
            let longer = self.extend(past, part)?;
            self.follow((longer, part.clone(), [siblings, rest].concat()))
        })
    }

    /// Plays every move, in the component and beside it.
    fn play(&mut self, (past, component, others): &Followed<P::Component>) -> Result<(), Stop> {
        let (proposal, mut result) = (self.proposal, Ok(()));
        proposal.moves(component, others, &mut |played| {
            result =
                result.and_then(|()| self.follow_each(Some(*past), played.becomes, played.others));
        });
        each_component(others, &mut Vec::new(), |mover, rest| {
            // The rules get the others sorted, and keep each in its place.
            let place = rest.partition_point(|other| other < component);
            let rest = [&rest[..place], std::slice::from_ref(component), &rest[place..]].concat();
            proposal.moves(mover, &rest, &mut |played| {
                let mut others = played.others.to_vec();
                let is_in_place = others.len() == rest.len();
                let found = || others.iter().position(|other| other == component);
                let place = if is_in_place { Some(place) } else { found() };
                let Some(after) = place.map(|place| others.remove(place)) else { return };
                others.extend_from_slice(played.becomes);
                result = result.and_then(|()| {
                    let is_same = proposal.carried(&after) == proposal.carried(component);
                    let past = if is_same { *past } else { self.extend(Some(*past), &after)? };
                    self.follow((past, after, others))
                });
            });
            result
        })?;
        result
    }
}

/// What the carried state lacks on these sums, or `None` if it lacks nothing there.
pub fn missing<P: Proposal>(
    proposal: &P,
    sums: Sums,
    budget: &Budget,
) -> Result<Option<Missing>, Stop> {
    let (pasts, seen, unseen) = Default::default();
    let mut pasts = Pasts { proposal, pasts, seen, unseen, reserved: budget.reserve(0)? };
    sums.each_of_either(sums, &mut |heaps| pasts.follow_each(None, &proposal.start(heaps), &[]))?;
    let (mut by_past, mut by_state, mut missing) = (Map::default(), Map::default(), None);
    while let Some(followed) = pasts.unseen.pop() {
        budget.advance(1)?;
        let (past, component, others) = &followed;
        let moves = carried_moves(proposal, component, others);
        match by_past.get(past) {
            Some(known) if *known != moves => return Ok(Some(Missing::Surroundings)),
            Some(_) => {}
            None => {
                pasts
                    .reserved
                    .add(2 * moves.iter().map(|it| size_of_val(&it[..]) + 48).sum::<usize>())?;
                pasts.reserved.insert(&mut by_past, *past, moves.clone())?;
                if *by_state.entry(proposal.carried(component)).or_insert(moves.clone()) != moves {
                    missing = Some(Missing::History);
                }
            }
        }
        pasts.play(&followed)?;
    }
    Ok(missing)
}
