//! The sides that a sweep allows: how many there are, and their antichains one by one.

use std::ops::Range;

use super::matrix::Set;
use super::{Members, Place, Pool};
use crate::bits;
use crate::partizan::{Error, Side};

/// With it, every total of a sweep fits in 128 bits.
const MAX_FORMS: u128 = 10u128.pow(30);
/// The antichains of one side are held in memory.
const MAX_HELD: u64 = 1 << 23;
/// Those of the other are visited. This many would take a large lab some days.
const MAX_VISITED: u128 = 1 << 44;

/// The most options on each side. Neither is above the size of the pool.
pub type Bounds = [usize; 2];

#[derive(Debug, thiserror::Error)]
pub enum TooLarge {
    #[error("it has more than 10^30 forms")]
    Forms,
    #[error("both sides can be any of more than 8388608 (2^23) antichains")]
    Held,
    #[error("one side can be any of more than 2^44 sets, and more than 2^23 are antichains")]
    Visited,
    #[error(transparent)]
    Pool(#[from] Error),
}

/// The numbers of subsets of `count` things with 0, 1, ... `count` elements. They saturate.
pub fn binomials(count: usize) -> impl Iterator<Item = u128> {
    (0..=count as u128).scan(1u128, move |next, size| {
        let product = next.checked_mul(count as u128 - size).filter(|_| *next < u128::MAX);
        Some(std::mem::replace(next, product.map_or(u128::MAX, |product| product / (size + 1))))
    })
}

fn subsets(count: usize, bound: usize) -> u128 {
    binomials(count).take(bound + 1).fold(0, u128::saturating_add)
}

/// The side with the wider bound, which is cut into units. The other is held in memory.
pub fn visited_side(bounds: Bounds) -> Side {
    if bounds[Side::Left] >= bounds[Side::Right] { Side::Left } else { Side::Right }
}

/// The units of a whole sweep: the subsets of at most `size` members, by size and then by last
/// member. One of the full size stands also for every side that begins with it.
#[derive(Clone, Copy)]
pub struct Prefixes {
    members: usize,
    size: usize,
    bound: usize,
}

impl Prefixes {
    /// Long enough to cut the work finely, and few enough to cost nothing.
    pub fn new(members: usize, bounds: Bounds) -> Self {
        let bound = bounds[visited_side(bounds)];
        let is_fine = |&size: &usize| size <= 2 || subsets(members, size) <= 1 << 16;
        Self { members, size: (0..=bound).take_while(is_fine).last().unwrap_or(0), bound }
    }

    pub fn units(&self) -> u64 {
        subsets(self.members, self.size) as u64
    }

    /// The number of forms of a sweep.
    pub fn forms(members: usize, [left, right]: Bounds) -> u128 {
        subsets(members, left).saturating_mul(subsets(members, right))
    }

    /// By the combinatorial number system.
    fn prefix(&self, unit: u64) -> Vec<Place> {
        let size =
            (0..self.size).take_while(|&it| subsets(self.members, it) <= unit.into()).count();
        let mut rank =
            u128::from(unit) - size.checked_sub(1).map_or(0, |it| subsets(self.members, it));
        let mut prefix = vec![0; size];
        for length in (1..=size).rev() {
            let before = |last: usize| binomials(last).nth(length).unwrap_or(0);
            let last = (0..self.members).take_while(|&last| before(last) <= rank).count() - 1;
            (prefix[length - 1], rank) = (last as Place, rank - before(last));
        }
        prefix
    }

    fn advance(&self, prefix: &mut Vec<Place>) {
        for index in 0..prefix.len() {
            prefix[index] += 1;
            if prefix[index] < prefix.get(index + 1).map_or(self.members as Place, |&next| next) {
                return;
            }
            prefix[index] = index as Place;
        }
        prefix.push(prefix.len() as Place);
    }
}

impl Members {
    /// Refuses a whole sweep that could not be done.
    pub fn admit(&mut self, bounds: Bounds) -> Result<(), TooLarge> {
        let (members, side) = (self.list.len(), visited_side(bounds));
        if Prefixes::forms(members, bounds) > MAX_FORMS {
            return Err(TooLarge::Forms);
        }
        let held = (bounds[side.other()], MAX_HELD.into(), TooLarge::Held);
        for (bound, limit, cause) in [held, (bounds[side], MAX_VISITED, TooLarge::Visited)] {
            if subsets(members, bound) > limit {
                let mut left = MAX_HELD;
                let count = &mut |_: &[Place]| left.checked_sub(1).map(|it| left = it).ok_or(());
                Pool::new(self)?.extensions(&mut Vec::new(), bound, count).map_err(|()| cause)?;
            }
        }
        Ok(())
    }
}

impl Pool {
    /// Visits the antichains of some units, each with its unit.
    pub(super) fn antichains<E>(
        &self,
        prefixes: Prefixes,
        units: Range<u64>,
        visit: &mut impl FnMut(u64, &[Place]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut prefix = prefixes.prefix(units.start);
        for unit in units {
            let is_antichain = (0..prefix.len()).all(|index| {
                let (one, earlier) = (prefix[index], &prefix[..index]);
                let is_comparable =
                    |&other: &Place| Side::BOTH.iter().any(|&it| self.is_worse(it, other, one));
                !earlier.iter().any(is_comparable)
            });
            if is_antichain && prefix.len() == prefixes.size && prefixes.size < prefixes.bound {
                self.extensions(&mut prefix, prefixes.bound, &mut |side| visit(unit, side))?;
            } else if is_antichain {
                visit(unit, &prefix)?;
            }
            prefixes.advance(&mut prefix);
        }
        Ok(())
    }

    /// Visits an antichain, and all within the bound that add later members to it.
    pub(super) fn extensions<E>(
        &self,
        antichain: &mut Vec<Place>,
        bound: usize,
        visit: &mut impl FnMut(&[Place]) -> Result<(), E>,
    ) -> Result<(), E> {
        visit(antichain)?;
        if antichain.len() == bound {
            return Ok(());
        }
        let [below, above] = self.worse.each_ref().map(|it| it.union(antichain.iter().copied()));
        let first = antichain.last().map_or(0, |&last| usize::from(last) + 1);
        let mut free = below;
        free.iter_mut().zip(above).for_each(|(word, above)| *word = !(*word | above));
        bits::truncate(&mut free, self.members);
        for member in bits::ones(&free).filter(|&member| usize::from(member) >= first) {
            antichain.push(member);
            let visited = self.extensions(antichain, bound, visit);
            antichain.pop();
            visited?;
        }
        Ok(())
    }

    /// The members that deleting would take from a side that holds this antichain.
    pub(super) fn beneath(&self, side: Side, antichain: &[Place]) -> Set {
        let mut beneath = self.worse[side].union(antichain.iter().copied());
        bits::truncate(&mut beneath, self.members);
        beneath
    }
}

/// Visits a side, and all within the bound that add some of `more` to it.
pub fn supersets<E>(
    side: &mut Vec<Place>,
    more: &[Place],
    bound: usize,
    visit: &mut impl FnMut(&[Place]) -> Result<(), E>,
) -> Result<(), E> {
    visit(side)?;
    for index in 0..if side.len() < bound { more.len() } else { 0 } {
        side.push(more[index]);
        supersets(side, &more[..index], bound, visit)?;
        side.pop();
    }
    Ok(())
}
