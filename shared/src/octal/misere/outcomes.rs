//! Reading outcomes from sections, and settling by search those that the sections leave unknown.

use foldhash::HashMap;

use super::bits::Bits;
use super::nim_heaps::NimHeaps;
use crate::budget::{Budget, Reservation, Stop};
use crate::memory::Metered;
use crate::octal::diagram::{Diagram, Halt, Node, View, with_stack};
use crate::octal::rules::{Heap, multisets};
use crate::octal::sections::{Attempt, Given, Heads, Large};
use crate::octal::tuning::CAP_GROWTH;

/// Like [`Heads::answer`], each question gives `None` once the steps are spent.
pub struct Outcomes {
    pub heads: Heads,
    pub settled: Settled,
}

/// The positions that were searched, descending.
pub struct Settled {
    pub is_p: HashMap<Large, bool>,
    /// With more than this, the cap is raised.
    allowed: usize,
    /// Without them, most positions would be searched in thousands of spellings.
    nim_heaps: NimHeaps,
    reserved: Reservation,
}

impl Outcomes {
    /// So many positions may be searched before the cap is first raised.
    pub fn new(heads: Heads, allowed: usize, budget: &Budget) -> Result<Self, Stop> {
        let nim_heaps = NimHeaps::of(&heads.sections.rules, heads.sections.levels);
        let settled =
            Settled { is_p: HashMap::default(), allowed, nim_heaps, reserved: budget.reserve(0)? };
        Ok(Self { heads, settled })
    }

    pub fn is_p(
        &mut self,
        heaps: &[Heap],
        given: Option<&dyn Given>,
        budget: &Budget,
    ) -> Result<Option<bool>, Stop> {
        let mut heaps = Large::from_slice(heaps);
        heaps.retain(|heap| self.heads.sections.rules.has_move(*heap));
        let position = self.settled.nim_heaps.sum(&[], &heaps);
        loop {
            let search = |attempt: &mut Attempt| self.settled.search(attempt, &position);
            match self.heads.answer(given, budget, search)? {
                Some(None) => self.heads.raise_cap(budget)?,
                answer => return Ok(answer.flatten()),
            }
            self.settled.allowed = self.settled.allowed.saturating_mul(CAP_GROWTH);
        }
    }

    /// Which of the positions of at most `count` heaps whose largest is `heap` are P, by rank.
    pub fn layer(
        &mut self,
        count: usize,
        heap: Heap,
        given: Option<&dyn Given>,
        budget: &Budget,
    ) -> Result<Option<Bits>, Stop> {
        let list = |attempt: &mut Attempt| {
            let mut layer = Layer { bits: Bits::new(budget)?, unknown: Metered::new(budget)? };
            layer.list(attempt, &mut Large::new(), heap, 1, count).map(|()| layer)
        };
        let Some(Layer { mut bits, unknown }) = self.heads.answer(given, budget, list)? else {
            return Ok(None);
        };
        for &index in unknown.iter() {
            let position = multisets::unrank(count, multisets::count(count, heap - 1) + index);
            match self.is_p(&position, given, budget)? {
                Some(true) => bits.set(index),
                Some(false) => {}
                None => return Ok(None),
            }
        }
        Ok(Some(bits))
    }
}

impl Settled {
    fn look_up(&self, attempt: &mut Attempt, position: &[Heap]) -> Result<Option<bool>, Halt> {
        Ok(match attempt.p_positions_beside(position, 0)? {
            Node::UNKNOWN => self.is_p.get(position).copied(),
            known => Some(known.holds_empty()),
        })
    }

    /// By the definition, but all options are looked up before any is searched. It gives `None`
    /// if it needs more positions than are allowed.
    fn search(&mut self, attempt: &mut Attempt, position: &[Heap]) -> Result<Option<bool>, Halt> {
        let known = self.look_up(attempt, position)?;
        if known.is_some() || self.is_p.len() >= self.allowed {
            return Ok(known);
        }
        attempt.pieces.view.advance(1)?;
        let (rules, mut unknown, mut is_won) = (&attempt.sections.rules, Vec::new(), false);
        for copies in position.chunk_by(Heap::eq) {
            let mut others = Large::from_slice(position);
            others.remove(position.partition_point(|&other| other > copies[0]));
            for option in rules.options(copies[0]) {
                if !is_won {
                    let option = self.nim_heaps.sum(&others, option);
                    match self.look_up(attempt, &option)? {
                        Some(is_p) => is_won = is_p,
                        None => unknown.push(option),
                    }
                }
            }
        }
        // What wins in normal play mostly wins here, and lighter options have fewer followers.
        unknown.sort_by_cached_key(|option| (rules.nim_sum(option), rules.weight(option)));
        for option in unknown {
            if !is_won {
                let Some(is_p) = with_stack(|| self.search(attempt, &option))? else {
                    return Ok(None);
                };
                is_won = is_p;
            }
        }
        self.reserved.add(4 * size_of::<Large>())?;
        self.is_p.insert(position.into(), !is_won);
        Ok(Some(!is_won))
    }
}

/// Outcomes in the order of ranks, with the places of those that are unknown.
struct Layer {
    bits: Bits,
    unknown: Metered<u64>,
}

impl Layer {
    /// Lists `large` beside up to `room` more heaps: `least` or more copies of `heap`, and smaller
    /// ones. Ranks are ordered by the copies of the largest heap, then of the next, and so on.
    fn list(
        &mut self,
        attempt: &mut Attempt,
        large: &mut Large,
        heap: Heap,
        least: usize,
        room: usize,
    ) -> Result<(), Halt> {
        let levels = attempt.sections.levels;
        if heap <= levels || room == 0 {
            let set = attempt.p_positions_beside(large, heap.min(levels))?;
            return self.list_members(&mut attempt.pieces.view, set, heap, least, room);
        }
        let before = large.len();
        for copies in least..=room {
            large.resize(before + copies, heap);
            self.list(attempt, large, heap - 1, 0, room - copies)?;
        }
        large.truncate(before);
        Ok(())
    }

    fn list_members(
        &mut self,
        view: &mut View,
        set: Node,
        heap: Heap,
        least: usize,
        room: usize,
    ) -> Result<(), Halt> {
        if heap == 0 || room == 0 {
            if self.bits.len().is_multiple_of(1 << 12) {
                view.advance(1)?;
            }
            if View::at_empty(set) == Node::UNKNOWN {
                self.unknown.push(self.bits.len())?;
            }
            return Ok(self.bits.push(set.holds_empty())?);
        }
        let (lasso, mut place) = (view.lasso(set, heap), 0);
        for copies in 0..=room {
            if copies >= least {
                self.list_members(view, view.child(lasso, place), heap - 1, 0, room - copies)?;
            }
            place = lasso.after(place);
        }
        Ok(())
    }
}
