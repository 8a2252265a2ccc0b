//! Antichains of one side, sorted by what they add to a signature, and tallied under one.

use super::matrix::Set;
use super::reduce::Scratch;
use super::sides::binomials;
use super::{Place, Pool, Tally};
use crate::bits;
use crate::budget::{Budget, Reservation, Stop};
use crate::memory::Map;
use crate::partizan::Side;
use crate::partizan::values::pairs;

/// The sides within a bound that deleting turns into one antichain.
#[derive(Clone, Copy, Default)]
pub struct Weight {
    sides: u128,
    options: u128,
    pairs: u128,
}

/// One side of a sweep.
pub struct Half {
    pub side: Side,
    pub bound: usize,
    /// By the size of an antichain, and then by the number of members beneath it.
    weights: Vec<Vec<Weight>>,
}

impl Half {
    /// The sweep must have been admitted, so that nothing overflows.
    pub fn new(pool: &Pool, side: Side, bound: usize) -> Self {
        let weight = |size: usize, beneath: usize| {
            let mut weight = Weight::default();
            for (width, sides) in (size..=bound).zip(binomials(beneath)) {
                weight.sides += sides;
                weight.options += sides * width as u128;
                weight.pairs += sides * u128::from(pairs(width));
            }
            weight
        };
        let row = |size| (0..=pool.members - size).map(|beneath| weight(size, beneath)).collect();
        Self { side, bound, weights: (0..=bound).map(row).collect() }
    }
}

#[derive(Clone, Copy)]
struct Entry {
    start: u32,
    size: u16,
    /// Left at 0 if the bound leaves no room for more.
    beneath: u16,
    replies: u32,
}

/// The antichains that cover the same probes.
#[derive(Default)]
pub struct Class {
    pub covered: Set,
    /// The replies to any of them.
    pub replies: Set,
    entries: Vec<Entry>,
    places: Vec<Place>,
    /// The replies to each, end to end.
    reply_masks: Vec<u64>,
    /// The tally under a signature by which nothing is reversible.
    at_rest: Tally,
}

pub struct Classes {
    /// In the order in which they were first met.
    pub list: Vec<Class>,
    numbers: Map<Set, usize>,
    pub antichains: usize,
    reserved: Reservation,
}

impl Classes {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        let reserved = budget.reserve(0)?;
        Ok(Self { list: Vec::new(), numbers: Map::default(), antichains: 0, reserved })
    }

    pub fn insert(&mut self, pool: &Pool, half: &Half, antichain: &[Place]) -> Result<(), Stop> {
        let (covered, replies) =
            (pool.class(half.side, antichain), pool.replies(half.side, antichain));
        let number = self.numbers.get(&covered).copied().unwrap_or(self.list.len());
        if number == self.list.len() {
            self.reserved.add(24 * covered.len())?;
            self.reserved.insert(&mut self.numbers, covered.clone(), number)?;
            let class = Class { covered, replies: replies.clone(), ..Class::default() };
            self.reserved.push(&mut self.list, class)?;
        }
        let class = &mut self.list[number];
        let has_room = antichain.len() < half.bound;
        let beneath = if has_room { bits::count(&pool.beneath(half.side, antichain)) } else { 0 };
        let lists = &pool.options[half.side.other()];
        let entry = Entry {
            start: class.places.len() as u32,
            size: antichain.len() as u16,
            beneath: beneath as u16,
            replies: antichain.iter().map(|&it| lists[usize::from(it)].len() as u32).sum(),
        };
        self.reserved.push(&mut class.entries, entry)?;
        self.reserved.make_room(&mut class.places, antichain.len())?;
        class.places.extend(antichain.iter().copied());
        self.reserved.make_room(&mut class.reply_masks, replies.len())?;
        class.reply_masks.extend(replies.iter().copied());
        bits::unite(&mut class.replies, &replies);
        let Weight { sides, options, pairs } = *entry.weight(half);
        let width = sides * u128::from(entry.size);
        class.at_rest.add(&Tally {
            forms: sides,
            already_canonical: 1,
            finished_by_deletion: sides,
            widened: 0,
            amounts: [options, width, width, pairs, sides * u128::from(entry.replies)],
        });
        self.antichains += 1;
        Ok(())
    }
}

impl Entry {
    #[inline]
    fn weight<'a>(&self, half: &'a Half) -> &'a Weight {
        &half.weights[usize::from(self.size)][usize::from(self.beneath)]
    }
}

impl Class {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn antichain(&self, index: usize) -> &[Place] {
        let Entry { start, size, .. } = self.entries[index];
        &self.places[start as usize..][..size.into()]
    }

    /// The antichains with an option that one of these probes reverses.
    #[inline]
    pub fn reversible(&self, reversing: &[u64]) -> impl Iterator<Item = usize> {
        let masks = if bits::meet(&self.replies, reversing) { &self.reply_masks[..] } else { &[] };
        let masks = masks.chunks_exact(reversing.len()).enumerate();
        masks.filter(|(_, replies)| bits::meet(replies, reversing)).map(|(index, _)| index)
    }

    /// The tally of all sides that these antichains stand for, in forms of one signature.
    ///
    /// `outside` is shown each reduced side that the sweep does not allow, in order of places.
    pub fn tally(
        &self,
        pool: &Pool,
        half: &Half,
        reversing: &[u64],
        scratch: &mut Scratch,
        outside: &mut impl FnMut(&[Place]) -> Result<(), Stop>,
    ) -> Result<Tally, Stop> {
        let mut tally = self.at_rest;
        for index in self.reversible(reversing) {
            let fate = pool.bypass(half.side, self.antichain(index), reversing, scratch);
            let entry = self.entries[index];
            let sides = entry.weight(half).sides;
            tally.already_canonical -= 1;
            tally.finished_by_deletion -= sides;
            tally.widened += if fate.widened { sides } else { 0 };
            let [_, _, after_reduction, deleting, bypassing] = &mut tally.amounts;
            *after_reduction += sides * u128::from(fate.after_reduction);
            *after_reduction -= sides * u128::from(entry.size);
            *deleting += sides * u128::from(fate.deletion_comparisons);
            *bypassing += sides * u128::from(fate.bypass_comparisons - u64::from(entry.replies));
            let reduced = &mut scratch.reduced;
            if reduced.len() > half.bound
                || reduced.iter().any(|&it| usize::from(it) >= pool.members)
            {
                reduced.sort_unstable();
                outside(reduced)?;
            }
        }
        Ok(tally)
    }
}
