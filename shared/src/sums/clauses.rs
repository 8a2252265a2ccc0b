//! The three clauses, tested on each component of each position that a search meets.

use super::proposal::{carried_moves, written};
use super::{Move, Proposal, Witness};
use crate::budget::{Budget, Reservation, Stop};
use crate::memory::Map;

/// The carried states of all moves as they were played, each move ended by a `None`.
type Played<P> = Vec<Option<<P as Proposal>::Carried>>;

/// Where a carried state was first met.
struct Meeting<P: Proposal> {
    component: P::Component,
    others: Vec<P::Component>,
    played: Played<P>,
}

pub struct Clauses<'a, P: Proposal> {
    proposal: &'a P,
    /// The sum whose play is being searched. Sums come smallest first, so a first witness is least.
    pub sum: Vec<u32>,
    pub locality: Option<Witness>,
    pub isolation: Option<Witness>,
    pub passes_turn: Option<Witness>,
    met: Map<P::Carried, Meeting<P>>,
    played: Played<P>,
    reserved: Reservation,
}

fn sorted<C: Clone + Ord>(one: &[C], others: &[C]) -> Vec<C> {
    let mut position = [one, others].concat();
    position.sort();
    position
}

fn position<C: Clone + Ord + std::fmt::Display>(component: &C, others: &[C]) -> String {
    written(&sorted(std::slice::from_ref(component), others))
}

impl<'a, P: Proposal> Clauses<'a, P> {
    pub fn new(proposal: &'a P, budget: &Budget) -> Result<Self, Stop> {
        let (locality, isolation, passes_turn) = (None, None, None);
        let (sum, met, played) = Default::default();
        let reserved = budget.reserve(0)?;
        Ok(Self { proposal, sum, locality, isolation, passes_turn, met, played, reserved })
    }

    /// Sees one move of a component. `others` is sorted.
    #[inline]
    pub fn see(
        &mut self,
        component: &P::Component,
        others: &[P::Component],
        played: &Move<P::Component>,
    ) {
        if self.locality.is_none() {
            self.played.extend(played.becomes.iter().map(|it| Some(self.proposal.carried(it))));
            self.played.push(None);
        }
        let witness = |fault: &str| {
            let (from, to) = (position(component, others), sorted(played.becomes, played.others));
            let account =
                format!("the move in {component} from {from} to {} {fault}", written(&to));
            Some(Witness { sum: self.sum.clone(), account })
        };
        if self.isolation.is_none()
            && !std::ptr::eq(played.others, others)
            && played.others != others
            && sorted(played.others, &[]) != others
        {
            self.isolation = witness("alters another component");
        }
        if self.passes_turn.is_none() && played.keeps_turn {
            self.passes_turn = witness("keeps the turn");
        }
    }

    /// All the moves of this component have been seen.
    pub fn close(&mut self, component: &P::Component, others: &[P::Component]) -> Result<(), Stop> {
        if self.locality.is_some() {
            return Ok(());
        }
        let carried = self.proposal.carried(component);
        match self.met.get(&carried) {
            None => {
                self.reserved.add(size_of_val(others) + size_of_val(&self.played[..]))?;
                let (component, played) = (component.clone(), self.played.clone());
                let meeting = Meeting { component, others: others.to_vec(), played };
                self.reserved.insert(&mut self.met, carried, meeting)?;
            }
            // Equal moves nearly always come in one order, which spares making sets of them.
            Some(first) if first.played == self.played => {}
            Some(first) => {
                let places = [(&first.component, &first.others[..]), (component, others)];
                let moves = places.map(|(it, others)| carried_moves(self.proposal, it, others));
                self.locality = [(0, 1), (1, 0)].into_iter().find_map(|(with, without)| {
                    let lost = moves[with].iter().find(|it| !moves[without].contains(it))?;
                    let [with, without] =
                        [with, without].map(|it| position(places[it].0, places[it].1));
                    let lost = written(lost);
                    let account =
                        format!("{carried} can become {lost} in {with} but not in {without}");
                    Some(Witness { sum: self.sum.clone(), account })
                });
            }
        }
        self.played.clear();
        Ok(())
    }
}
