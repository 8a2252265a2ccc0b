//! The multisets of *middle* heaps, numbered.
//!
//! The middle heaps are the first few large ones. Those of a multiset are its *tail*, and the rest
//! are its *head*. Tails are numbered by their count of heaps and then by their counters, so the
//! ones that fit beside a head lie close together at the start.

use super::Heap;
use super::bins::Bins;
use super::moves::{Large, Moves};
use super::pieces::ShiftId;
use super::ruleset::{Ruleset, Weight};
use super::storage::Metered;
use crate::budget::{Budget, Stop};

/// With more, strips are longer but emptier, and fewer heads are left to share out.
pub const MIDDLE_HEAPS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Tail(pub u16);

impl Tail {
    const EMPTY: Self = Self(0);
    /// Stands for a multiset that does not fit, and is past the end of every strip.
    const TOO_HEAVY: Self = Self(u16::MAX);

    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// The middle heaps of one ruleset and some bins.
pub struct Middle {
    /// Those that have a move, ascending, with their weights.
    heaps: Vec<(Heap, Weight)>,
    bins: Bins,
    /// The last middle heap, or the last small one if there is none.
    pub last: Heap,
}

impl Middle {
    /// At most `most` heaps after `top`, and few enough for their tails to be numbered.
    pub fn new(rules: &Ruleset, top: Heap, bins: Bins, most: usize) -> Self {
        let large = bins.heaps_above(rules, top);
        let mut middle = Self { heaps: Vec::new(), bins, last: top };
        for (heap, weight) in large.into_iter().take(most) {
            middle.heaps.push((heap, weight));
            if middle.count_beside(rules, &[]) >= Tail::TOO_HEAVY.index() {
                middle.heaps.pop();
                break;
            }
            middle.last = heap;
        }
        middle
    }

    /// How many tails fit beside a head, unless they are too many to be numbered.
    pub fn count_beside(&self, rules: &Ruleset, head: &[Heap]) -> usize {
        let mut count = 0;
        self.visit_beside(rules, head, (), &mut |(), _| {
            count += 1;
            (count < Tail::TOO_HEAVY.index()).then_some(())
        });
        count
    }

    /// Visits each tail that fits beside a head, after those that it has a move to. `visit` gets
    /// what it gave for the tail without its least heap, and which middle heap that is.
    fn visit_beside<T: Copy>(
        &self,
        rules: &Ruleset,
        head: &[Heap],
        start: T,
        visit: &mut impl FnMut(T, Option<usize>) -> Option<T>,
    ) {
        let mut bins = self.bins.clone();
        if head.iter().all(|&heap| bins.put(rules.weight(&[heap])).is_some())
            && let Some(empty) = visit(start, None)
        {
            self.extend(&mut bins, self.heaps.len(), empty, visit);
        }
    }

    fn extend<T: Copy>(
        &self,
        bins: &mut Bins,
        kinds: usize,
        tail: T,
        visit: &mut impl FnMut(T, Option<usize>) -> Option<T>,
    ) {
        for (kind, &(_, weight)) in self.heaps[..kinds].iter().enumerate() {
            let Some(bin) = bins.put(weight) else { break };
            if let Some(longer) = visit(tail, Some(kind)) {
                self.extend(bins, kind + 1, longer, visit);
            }
            bins.take_out(bin, weight);
        }
    }
}

pub struct Tails {
    pub middle: Middle,
    /// The heaps of each tail, and the moves in them. Each list ends where the next starts.
    starts: Metered<(u32, u32)>,
    heaps: Metered<Heap>,
    moves: Metered<(Tail, ShiftId)>,
    /// By a tail and then by one of the first `short`, which have at most two heaps: their sum.
    sums: Metered<Tail>,
    short: usize,
    /// The tail of each middle heap alone, by the heap.
    alone: Vec<Tail>,
}

impl Tails {
    pub fn new(
        rules: &Ruleset,
        moves: &Moves,
        middle: Middle,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let mut all = vec![Large::new()];
        middle.visit_beside(rules, &[], 0, &mut |shorter: usize, kind| {
            if let Some(kind) = kind {
                all.push(all[shorter].iter().copied().chain([middle.heaps[kind].0]).collect());
            }
            Some(all.len() - 1)
        });
        all.sort_by_key(|tail| (tail.len(), tail.iter().copied().map(u32::from).sum::<u32>()));
        let numbers: foldhash::HashMap<&[Heap], Tail> =
            (0..).zip(&all).map(|(number, tail)| (&tail[..], Tail(number))).collect();
        let number = |heaps: &[Heap]| numbers.get(heaps).copied().unwrap_or(Tail::TOO_HEAVY);
        let mut tails = Self {
            starts: Metered::filled((0, 0), 1, budget)?,
            heaps: Metered::new(budget)?,
            moves: Metered::new(budget)?,
            sums: Metered::new(budget)?,
            short: all.partition_point(|tail| tail.len() <= 2),
            alone: (0..=rules.last()).map(|heap| number(&[heap])).collect(),
            middle,
        };
        let top = tails.middle.heaps.first().map_or(0, |&(first, _)| first - 1);
        for tail in &all {
            budget.advance(1)?;
            for other in &all[..tails.short] {
                let mut sum: Large = tail.iter().chain(other).copied().collect();
                sum.sort_unstable_by(|one, other| other.cmp(one));
                tails.sums.push(number(&sum))?;
            }
            for it in moves.within(tail) {
                tails.moves.push((number(&it.leaves(tail, top)), it.shift))?;
            }
            tails.heaps.extend(tail)?;
            tails.starts.push((tails.heaps.len() as u32, tails.moves.len() as u32))?;
        }
        Ok(tails)
    }

    /// The tails that fit beside a head, each after those that it has a move to.
    pub fn beside(&self, rules: &Ruleset, head: &[Heap]) -> Vec<Tail> {
        let mut tails = Vec::new();
        self.middle.visit_beside(rules, head, Tail::EMPTY, &mut |shorter, kind| {
            let tail = kind.map_or(shorter, |kind| self.with(shorter, self.middle.heaps[kind].0));
            (tail != Tail::TOO_HEAVY).then(|| tails.push(tail)).map(|()| tail)
        });
        tails
    }

    /// Two solvers can read each other's strips just if these agree.
    pub fn digest(&self) -> blake3::Hash {
        let tails = (1..self.starts.len()).map(|count| self.heaps(Tail(count as u16 - 1)));
        let list = (self.middle.last, tails.collect::<Vec<_>>());
        blake3::hash(&postcard::to_stdvec(&list).expect("a list is plain data"))
    }

    /// The tail of the middle heaps among `heaps`.
    #[inline]
    pub fn of(&self, heaps: &[Heap]) -> Tail {
        heaps.iter().fold(Tail::EMPTY, |tail, &heap| self.with(tail, heap))
    }

    #[inline]
    fn with(&self, tail: Tail, heap: Heap) -> Tail {
        match self.alone[usize::from(heap)] {
            Tail::TOO_HEAVY => tail,
            alone => self.sum(tail, alone),
        }
    }

    /// `short` has at most two heaps.
    #[inline]
    pub fn sum(&self, tail: Tail, short: Tail) -> Tail {
        let sum = self.sums.get(tail.index() * self.short + short.index());
        sum.filter(|_| short != Tail::TOO_HEAVY).copied().unwrap_or(Tail::TOO_HEAVY)
    }

    #[inline]
    pub fn heaps(&self, tail: Tail) -> &[Heap] {
        &self.heaps[self.starts[tail.index()].0 as usize..self.starts[tail.index() + 1].0 as usize]
    }

    /// Where each move in a tail leads, in the order of [`Moves::within`].
    #[inline]
    pub fn moves(&self, tail: Tail) -> &[(Tail, ShiftId)] {
        &self.moves[self.starts[tail.index()].1 as usize..self.starts[tail.index() + 1].1 as usize]
    }
}
