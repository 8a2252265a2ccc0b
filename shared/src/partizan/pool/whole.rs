//! Every form on a pool, counted without being visited.
//!
//! A signature is the one solution of two sets of equations, of which one names only the Left
//! side and the other only the Right. So the forms with a given signature are *all* the pairs from
//! a set of Left sides and a set of Right sides. Each side reduces by itself, so their tally is a
//! product of two tallies, and their canonical forms are all the pairs of reduced sides.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::classes::{Class, Classes, Half};
use super::reduce::Scratch;
use super::relations::Signature;
use super::sides::{supersets, visited_side};
use super::{Bounds, Distinct, Place, Pool, Prefixes, Tally};
use crate::bits;
use crate::budget::{Budget, Reservation, Stop};
use crate::memory::Map;

/// Antichains of the visited side that are sorted into classes together.
const BATCH: usize = 1 << 17;
/// A summary is kept only if it took this many antichains, and only up to a number.
const WORTH_KEEPING: usize = 32;
const MAX_KEPT: usize = 1 << 18;

/// The held sides of all forms with one signature.
#[derive(Clone, Default)]
struct Summary {
    tally: Tally,
    /// Distinct reduced sides that the sweep does not allow.
    outside: u64,
    /// One reduced side. With a reduced side opposite, it names the signature.
    example: smallvec::SmallVec<[Place; 8]>,
}

/// A sweep that [`super::Members::admit`] accepted.
pub struct Whole {
    pool: Pool,
    prefixes: Prefixes,
    visited: Half,
    held: Half,
    held_classes: Classes,
    summaries: Mutex<(Map<Signature, Summary>, Reservation)>,
}

/// One shard's totals.
struct Counter<'a> {
    budget: &'a Budget,
    tally: Tally,
    values: Distinct,
    scratch: Scratch,
    reserved: Reservation,
}

/// Reduced sides, each once.
struct Seen(Map<smallvec::SmallVec<[Place; 8]>, ()>, Reservation);

impl Seen {
    fn new(budget: &Budget) -> Result<Self, Stop> {
        Ok(Self(Map::default(), budget.reserve(0)?))
    }

    fn insert(&mut self, side: &[Place]) -> Result<(), Stop> {
        if self.0.contains_key(side) {
            return Ok(());
        }
        self.1.add(2 * side.len())?;
        self.1.insert(&mut self.0, side.into(), ())
    }
}

impl Whole {
    pub fn new(pool: Pool, bounds: Bounds, budget: &Budget) -> Result<Self, Stop> {
        let side = visited_side(bounds);
        let [visited, held] = [side, side.other()].map(|it| Half::new(&pool, it, bounds[it]));
        let mut held_classes = Classes::new(budget)?;
        pool.extensions(&mut Vec::new(), held.bound, &mut |antichain| {
            if held_classes.antichains.is_multiple_of(4096) {
                budget.advance(4096)?;
            }
            held_classes.insert(&pool, &held, antichain)
        })?;
        let summaries = Mutex::new((Map::default(), budget.reserve(0)?));
        let prefixes = Prefixes::new(pool.members, bounds);
        Ok(Self { pool, prefixes, visited, held, held_classes, summaries })
    }

    /// The totals over the forms whose visited side belongs to these units.
    pub fn count(&self, units: Range<u64>, budget: &Budget) -> Result<(Tally, Distinct), Stop> {
        let (tally, values, scratch) = Default::default();
        let mut counter = Counter { budget, tally, values, scratch, reserved: budget.reserve(0)? };
        let mut batch = Classes::new(budget)?;
        self.pool.antichains(self.prefixes, units, &mut |_, antichain| {
            if batch.antichains == BATCH {
                let full = std::mem::replace(&mut batch, Classes::new(budget)?);
                full.list.iter().try_for_each(|class| self.count_class(class, &mut counter))?;
            }
            batch.insert(&self.pool, &self.visited, antichain)
        })?;
        batch.list.iter().try_for_each(|class| self.count_class(class, &mut counter))?;
        Ok((counter.tally, counter.values))
    }

    fn signature(&self, visited: &[u64], held: &[u64]) -> Signature {
        self.pool.signature(self.visited.side.orient(visited, held).into())
    }

    fn count_class(&self, class: &Class, counter: &mut Counter) -> Result<(), Stop> {
        let (held, budget) = (&self.held_classes.list, counter.budget);
        let _reserved = budget.reserve((held.len() * (64 + 16 * class.covered.len())) as u64)?;
        let mut partners: Vec<(Signature, usize)> = Vec::with_capacity(held.len());
        for (number, partner) in held.iter().enumerate() {
            if number.is_multiple_of(256) {
                budget.advance(1)?;
            }
            partners.push((self.signature(&class.covered, &partner.covered), number));
        }
        // The visited side sees only its own half of a signature, so it is tallied once for each.
        let side = self.visited.side;
        partners.sort_unstable_by(|(one, first), (other, second)| {
            (&one[side], &one[side.other()], first).cmp(&(
                &other[side],
                &other[side.other()],
                second,
            ))
        });
        for alike in partners.chunk_by(|one, other| one.0[side] == other.0[side]) {
            budget.advance(class.len() as u64)?;
            let (mut outside, scratch) = (Seen::new(budget)?, &mut counter.scratch);
            let is_wanted = counter.values.is_known();
            let note = &mut |side: &[Place]| if is_wanted { outside.insert(side) } else { Ok(()) };
            let tally = class.tally(&self.pool, &self.visited, &alike[0].0[side], scratch, note)?;
            for same in alike.chunk_by(|one, other| one.0 == other.0) {
                let summary = self.summary(same, counter)?;
                counter.tally.add(&tally.times(&summary.tally));
                // A reduced side that the sweep allows is counted where it is visited as it stands.
                let size = summary.tally.already_canonical as u64 + summary.outside;
                counter.values.own += tally.already_canonical * u128::from(size);
                for reduced in outside.0.keys() {
                    let name = [reduced, &[Place::MAX][..], &summary.example].concat();
                    counter.reserved.add(counter.values.insert(name, size))?;
                }
            }
        }
        Ok(())
    }

    /// `same` lists all the held classes of one signature, in order.
    fn summary(&self, same: &[(Signature, usize)], counter: &mut Counter) -> Result<Summary, Stop> {
        let classes = || same.iter().map(|(_, number)| &self.held_classes.list[*number]);
        let (signature, Counter { budget, scratch, .. }) = (&same[0].0, counter);
        let is_worth_keeping = classes().map(Class::len).sum::<usize>() >= WORTH_KEEPING;
        let kept = || self.summaries.lock().unwrap_or_else(PoisonError::into_inner);
        if is_worth_keeping && let Some(summary) = kept().0.get(signature) {
            return Ok(summary.clone());
        }
        let (reversing, mut outside) = (&signature[self.held.side], Seen::new(budget)?);
        let mut summary = Summary::default();
        for class in classes() {
            budget.advance(class.len() as u64)?;
            let note = &mut |side: &[Place]| outside.insert(side);
            summary.tally.add(&class.tally(&self.pool, &self.held, reversing, scratch, note)?);
        }
        summary.outside = outside.0.len() as u64;
        let first = self.held_classes.list[same[0].1].antichain(0);
        self.pool.bypass(self.held.side, first, reversing, scratch);
        scratch.reduced.sort_unstable();
        summary.example = scratch.reduced[..].into();
        if is_worth_keeping
            && let (summaries, reserved) = &mut *kept()
            && summaries.len() < MAX_KEPT
        {
            reserved.add(16 * reversing.len())?;
            reserved.insert(summaries, signature.clone(), summary.clone())?;
        }
        Ok(summary)
    }

    /// Visits the forms of some units that need a bypass, each with its unit, until an error.
    pub fn bypassed<E: From<Stop>>(
        &self,
        units: Range<u64>,
        budget: &Budget,
        visit: &mut impl FnMut(u64, [&[Place]; 2]) -> Result<(), E>,
    ) -> Result<(), E> {
        let (pool, side) = (&self.pool, self.visited.side);
        let beneath = |half: &Half, antichain: &[Place]| -> Vec<Place> {
            bits::ones(&pool.beneath(half.side, antichain)).collect()
        };
        pool.antichains(self.prefixes, units, &mut |unit, antichain| {
            let (covered, replies) = (pool.class(side, antichain), pool.replies(side, antichain));
            for class in &self.held_classes.list {
                budget.advance(1)?;
                let signature = self.signature(&covered, &class.covered);
                let mut with = |index: usize| {
                    let (mut one, other) = (antichain.to_vec(), class.antichain(index));
                    let more = [beneath(&self.visited, antichain), beneath(&self.held, other)];
                    supersets(&mut one, &more[0], self.visited.bound, &mut |one| {
                        supersets(&mut other.to_vec(), &more[1], self.held.bound, &mut |other| {
                            visit(unit, side.orient(one, other).into())
                        })
                    })
                };
                if bits::meet(&replies, &signature[side]) {
                    (0..class.len()).try_for_each(&mut with)?;
                } else {
                    class.reversible(&signature[side.other()]).try_for_each(&mut with)?;
                }
            }
            Ok(())
        })
    }
}
