//! The multisets of *middle* heaps, numbered.
//!
//! The middle heaps are the first few large ones. Those of a multiset are its *tail*, and the rest
//! are its *head*. Tails are numbered by their count of heaps and then by their weight. So a move
//! in a tail leads to an earlier one, and the tails that fit beside a head lie at the start.

use super::domain::{Domain, Room};
use super::fill::slice_of;
use crate::budget::{Budget, Stop};
use crate::memory::Metered;
use crate::octal::rules::{Heap, Ruleset, Weight, multisets};
use crate::octal::tuning::{MAX_TAILS, MIDDLE_HEAPS};

/// How far the strips of a domain reach.
#[derive(Clone)]
pub struct Extent {
    pub domain: Domain,
    /// Those that have a move, ascending.
    pub middle: Vec<Heap>,
    /// By a count and a weight: the tails of fewer heaps, or of as many and no more weight.
    lengths: Vec<Vec<u32>>,
}

impl Extent {
    /// With at most `most` middle heaps.
    pub fn new(rules: &Ruleset, count: usize, levels: Heap, most: usize) -> Self {
        let large = (levels + 1..=rules.last()).filter(|&heap| rules.has_move(heap));
        let mut middle: Vec<_> = large.take(most.min(MIDDLE_HEAPS)).collect();
        // A count of heaps must say much about what fits, and none may split into two of them.
        let lightest = rules.weight(&middle[..middle.len().min(1)]);
        middle.retain(|&heap| 4 * rules.weight(&[heap]) < 5 * lightest);
        let domain = Domain::new(rules, count, levels);
        let mut extent = Self { domain, middle, lengths: Vec::new() };
        while extent.longest() > u8::MAX.into()
            || multisets::count(extent.longest(), extent.middle.len() as Heap) > MAX_TAILS
        {
            extent.middle.pop();
        }
        let longest = extent.longest();
        let heaviest = rules.weight(extent.middle.last().map_or(&[], std::slice::from_ref));
        let mut lengths = vec![vec![0; longest * heaviest as usize + 1]; longest + 1];
        lengths[0][0] = 1;
        for weight in extent.middle.iter().map(|&heap| rules.weight(&[heap]) as usize) {
            for count in 1..=longest {
                for total in weight..lengths[count].len() {
                    lengths[count][total] += lengths[count - 1][total - weight];
                }
            }
        }
        lengths.iter_mut().flatten().fold(0, |before, length| {
            *length += before;
            *length
        });
        Self { lengths, ..extent }
    }

    /// The most heaps in a tail.
    pub fn longest(&self) -> usize {
        self.copies_in(self.domain.beside(&[]))
    }

    fn copies_in(&self, room: Room) -> usize {
        let Some(&lightest) = self.middle.first() else { return 0 };
        let rooms =
            std::iter::successors(Some(room), |it| Some(it.less(self.domain.size(lightest))));
        rooms.skip(1).take_while(|room| !room.is_overdrawn()).count()
    }

    /// How many tails are solved in this room. A move in a head frees at least the room that its
    /// middle heaps take, so it leads from each of these tails to one that is solved.
    pub fn tails_beside(&self, room: Room) -> usize {
        let lengths = &self.lengths[self.copies_in(room)];
        lengths[(room.weight() as usize).min(lengths.len() - 1)] as usize
    }
}

/// Stands for a multiset that has no number.
pub const NO_TAIL: u32 = u32::MAX;

/// The copies of each middle heap.
type Copies = [u8; MIDDLE_HEAPS];

pub struct Tails {
    pub middle: Vec<Heap>,
    /// By tail and middle heap: the tail with one copy more, and with one fewer.
    pub with: Metered<[u32; MIDDLE_HEAPS]>,
    pub without: Metered<[u32; MIDDLE_HEAPS]>,
    pub nim_sums: Metered<u8>,
}

impl Tails {
    pub fn new(
        rules: &Ruleset,
        middle: &[Heap],
        longest: usize,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let count = multisets::count(longest, middle.len() as Heap) as usize;
        let _reserved = budget.reserve(64 * count as u64)?;
        // Each with its count, weight and counters, which order it, and its nim-sum.
        let mut all: Vec<((usize, Weight, u32), Copies, u8)> = vec![Default::default()];
        for (place, &heap) in middle.iter().enumerate() {
            let mut next = 0;
            while let Some(&((heaps, weight, counters), mut copies, sum)) = all.get(next) {
                if heaps < longest {
                    copies[place] += 1;
                    let order =
                        (heaps + 1, weight + rules.weight(&[heap]), counters + u32::from(heap));
                    all.push((order, copies, sum ^ slice_of(rules, &[heap])));
                }
                next += 1;
            }
        }
        all.sort_unstable();
        budget.advance(1)?;
        let numbers: foldhash::HashMap<Copies, u32> = all.iter().map(|it| it.1).zip(0..).collect();
        let mut tails = Self {
            middle: middle.to_vec(),
            with: Metered::filled([NO_TAIL; MIDDLE_HEAPS], count, budget)?,
            without: Metered::filled([NO_TAIL; MIDDLE_HEAPS], count, budget)?,
            nim_sums: Metered::filled(0, count, budget)?,
        };
        for (tail, &(_, copies, sum)) in all.iter().enumerate() {
            tails.nim_sums[tail] = sum;
            for place in (0..middle.len()).filter(|&place| copies[place] > 0) {
                let mut fewer = copies;
                fewer[place] -= 1;
                let shorter = numbers[&fewer];
                tails.without[tail][place] = shorter;
                tails.with[shorter as usize][place] = tail as u32;
            }
        }
        Ok(tails)
    }

    /// A tail with some middle heaps added, given by their places.
    #[inline]
    pub fn plus(&self, tail: usize, places: [Option<u8>; 2]) -> usize {
        let add = |tail: usize, place: u8| self.with[tail][usize::from(place)] as usize;
        places.into_iter().flatten().fold(tail, add)
    }

    /// The tail of the middle heaps among `heaps`.
    pub fn of(&self, heaps: &[Heap]) -> usize {
        let range =
            self.middle.first().map_or(Heap::MAX, |&it| it)..=*self.middle.last().unwrap_or(&0);
        let middle = heaps.iter().filter(|heap| range.contains(heap));
        let places = middle.filter_map(|heap| self.middle.binary_search(heap).ok());
        places.fold(0, |tail, place| self.with[tail][place] as usize)
    }
}
