//! Many searches for down-sets, which take their steps together.

use crate::mask::Word;

/// Searches that take a step together.
pub(super) const ROUND: usize = 256;
/// More than the number of elements in any order.
pub(super) const ROW: i64 = 128;

/// Unfinished searches, one in each place of the four lists, and the tally of those that ended.
#[derive(Default)]
pub(super) struct Searches<W> {
    pub multiplicity: u32,
    pub count: usize,
    pub minimal: Vec<W>,
    /// Those that are still to be decided. Never empty.
    pub raised: Vec<W>,
    pub mirror: Vec<W>,
    /// [`ROW`] times how many more elements may be taken, plus the loose minimal elements.
    pub place: Vec<i64>,
    /// At [`ROW`] times the elements that may still be taken plus those that are free, how many
    /// choices of raised elements leave that. The first row, before all others, is for waste.
    pub tally: Vec<u64>,
}

impl<W: Word> Searches<W> {
    /// Decides the largest raised element of the last `taken` searches, in both ways.
    #[inline(always)]
    pub fn step(&mut self, taken: usize) {
        let (mut count, first) = (self.count - taken, self.count - taken);
        // Moved up, clear of the places in which their successors are written.
        let from = first + 2 * ROUND;
        self.copy(first..first + taken, from);
        let end = from + taken;
        let (minimals, raiseds) = (&mut self.minimal[..end], &mut self.raised[..end]);
        let (mirrors, places) = (&mut self.mirror[..end], &mut self.place[..end]);
        for search in from..end {
            let (minimal, mirror, place) = (minimals[search], mirrors[search], places[search]);
            let largest = (raiseds[search] | W::single(0)).end() - 1;
            let raised = raiseds[search] & !W::single(largest);
            let mut push = |minimal, raised, place| {
                (minimals[count], raiseds[count]) = (minimal, raised);
                (mirrors[count], places[count]) = (mirror, place);
                count += usize::from((raised != W::EMPTY) & (place >= 0));
            };
            push(minimal, raised, place);

            let under = mirror >> (W::BITS - 1 - largest);
            let raised_under = raised & Word::unbounded_shr(under, self.multiplicity);
            let size = 1 + (minimal & under).size() + raised_under.size();
            let (minimal, place) = (minimal & !under, place - ROW * i64::from(size));
            push(minimal, raised & !raised_under, place);
            self.tally[(ROW + place.max(-ROW) + i64::from(minimal.size())) as usize] +=
                u64::from(place >= 0);
        }
        self.count = count;
    }

    #[inline(always)]
    pub fn copy(&mut self, searches: std::ops::Range<usize>, to: usize) {
        self.minimal.copy_within(searches.clone(), to);
        self.raised.copy_within(searches.clone(), to);
        self.mirror.copy_within(searches.clone(), to);
        self.place.copy_within(searches, to);
    }

    /// For this many more searches.
    #[inline(always)]
    pub fn make_room(&mut self, more: usize) {
        if self.place.len() < self.count + more {
            let length = 2 * self.count + more;
            for list in [&mut self.minimal, &mut self.raised, &mut self.mirror] {
                list.resize(length, W::EMPTY);
            }
            self.place.resize(length, 0);
        }
    }
}
