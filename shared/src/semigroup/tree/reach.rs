//! How far the search must go, for a condition that limits the genus, multiplicity or conductor.

use crate::budget::{Budget, Stop};
use crate::semigroup::condition::{Condition, Interval};
use crate::semigroup::invariants::Profile;

/// By multiplicity and genus, the largest conductor of a semigroup that may meet the condition or
/// have a descendant that does. It is 0 if there is none.
pub(super) struct Reach(Vec<[u8; 128]>);

impl Reach {
    pub fn new(
        last_genus: u8,
        condition: Option<&Condition>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let mut conductors = vec![[0u8; 128]; usize::from(last_genus) + 2];
        for (multiplicity, row) in (0..).zip(&mut conductors).skip(2) {
            for genus in (multiplicity - 1..=last_genus).rev() {
                let may_hold = |&conductor: &u8| {
                    let bounds = Interval::profile(genus, conductor, multiplicity);
                    condition.is_none_or(|condition| condition.may_hold(bounds))
                };
                let own = (genus + 1..=2 * genus).rev().find(may_hold).unwrap_or(0);
                // A child's conductor is larger.
                row[usize::from(genus)] = own.max(row[usize::from(genus) + 1].saturating_sub(1));
                budget.advance(1)?;
            }
        }
        Ok(Self(conductors))
    }

    #[inline(always)]
    pub fn max_conductor(&self, multiplicity: u8, genus: u8) -> u8 {
        self.0[usize::from(multiplicity)][usize::from(genus) % 128]
    }

    /// For the children of `parent`.
    #[inline(always)]
    pub fn below(&self, parent: Profile<u8>) -> u8 {
        self.max_conductor(parent.multiplicity, parent.genus + 1)
    }

    /// How many generations of descendants it can have.
    pub fn generations(&self, profile: Profile<u8>) -> u8 {
        let is_reached = |&count: &u8| {
            let limit = self.max_conductor(profile.multiplicity, profile.genus + count);
            limit.checked_sub(count).is_some_and(|limit| limit >= profile.conductor)
        };
        (1..).take_while(is_reached).count() as u8
    }
}
