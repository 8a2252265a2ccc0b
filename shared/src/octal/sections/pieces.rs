//! One section, from those of its options.
//!
//! Each move in a large heap gives a *piece*: a section, shifted by the small heaps that the move
//! makes. W is the union of a few hundred pieces, and most of that work can be spared. For nearly
//! every nim-sum some piece has the whole slice, and then no other piece is made there.
//!
//! A section with more nodes than a cap is *given up*: it is taken to be not P where W is won, and
//! unknown elsewhere. That is always true, and nearly always enough, since the positions above it
//! have other winning moves.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use foldhash::HashSet;
use smallvec::SmallVec;

use super::Sections;
use super::fill::{EVERY_SLICE, Fill, SLICES, slice_of};
use super::numbering::{Numbering, SectionId};
use crate::octal::diagram::{Costly, Diagram, Halt, Levels, Node, Operation, View, with_stack};
use crate::octal::records::hash;
use crate::octal::rules::Heap;

/// A section with a shift.
#[derive(Clone, Copy)]
pub struct PieceId(u32);

/// A union of pieces: the slices that are whole, and what it has of each of the others.
#[derive(Clone, Copy)]
pub struct Won {
    pub whole: u8,
    pub slices: [Node; SLICES],
}

impl Won {
    pub const NOTHING: Self = Self { whole: 0, slices: [Node::NOTHING; SLICES] };
}

/// So many values of W are remembered, each by its slices. Neighbouring multisets share nearly all.
const RECENT: usize = 1 << 12;

/// A thread's work on sections, until the next halt.
pub struct Pieces<'a> {
    pub view: View<'a>,
    pub numbering: &'a Numbering,
    sections: &'a Sections,
    shifts: u32,
    cap: usize,
    pub given_up: HashSet<SectionId>,
    /// The slices of the set of all positions.
    whole: [u32; SLICES],
    recent: Vec<([u32; SLICES], SectionId)>,
    scratch: Vec<u32>,
}

impl<'a> Pieces<'a> {
    pub fn new(
        sections: &'a Sections,
        numbering: &'a Numbering,
        view: View<'a>,
        cap: usize,
        given_up: HashSet<SectionId>,
    ) -> Self {
        let shifts = sections.moves.shifts.len() as u32;
        Self {
            view,
            numbering,
            sections,
            shifts,
            cap,
            given_up,
            whole: [0; SLICES],
            recent: Vec::new(),
            scratch: Vec::new(),
        }
    }

    /// Comes before all else, unless there are no large heaps.
    pub fn prepare(&mut self) -> Result<(), Halt> {
        for sum in 0..SLICES {
            self.whole[sum] = self.slice(self.sections.levels, Node::EVERYTHING, sum as u8)?.0;
        }
        Ok(())
    }

    #[inline]
    pub fn id(&self, section: SectionId, shift: u32) -> PieceId {
        PieceId(section.0 * self.shifts + shift)
    }

    #[inline]
    fn known_fill(&self, piece: PieceId) -> Fill {
        Fill::from_bits(self.numbering.pieces[piece.0 as usize].load(Relaxed) as u16)
    }

    /// The fill of a piece, with at least the slices in `wanted` made.
    #[inline]
    pub fn fill(&mut self, piece: PieceId, wanted: u8) -> Result<Fill, Halt> {
        let fill = self.known_fill(piece);
        if wanted & !fill.made() == 0 { Ok(fill) } else { self.make(piece, wanted & !fill.made()) }
    }

    #[cold]
    fn make(&mut self, piece: PieceId, wanted: u8) -> Result<Fill, Halt> {
        for sum in (0..SLICES as u8).filter(|sum| wanted >> sum & 1 == 1) {
            let slice = with_stack(|| self.shifted_slice(piece, sum))?;
            // A nim-sum that no small part has makes a slice both empty and whole. It counts as whole.
            let is_whole = slice.0 == self.whole[usize::from(sum)];
            let is_empty = slice == Node::NOTHING && !is_whole;
            if !is_whole && !is_empty {
                self.numbering.slices_of(piece.0)?[usize::from(sum)].store(slice.0, Release);
            }
            let fill =
                Fill { members: u8::from(!is_empty) << sum, gaps: u8::from(!is_whole) << sum };
            self.numbering.pieces[piece.0 as usize].fetch_or(fill.bits().into(), Release);
        }
        Ok(self.known_fill(piece))
    }

    #[cold]
    fn shifted_slice(&mut self, PieceId(piece): PieceId, sum: u8) -> Result<Node, Halt> {
        let Sections { rules, levels, moves, .. } = self.sections;
        let set = self.numbering.set(SectionId(piece / self.shifts));
        let mut shifted: SmallVec<[Node; 32]> = SmallVec::new();
        for parts in &moves.shifts[(piece % self.shifts) as usize] {
            let before = self.slice(*levels, set, sum ^ slice_of(rules, parts))?;
            let after = parts.iter().try_fold(before, |set, &part| self.view.shift(set, part))?;
            if after.0 == self.whole[usize::from(sum)] {
                return Ok(after);
            }
            shifted.push(after);
        }
        self.view.union_of(&mut shifted)
    }

    /// The members of a set on the heaps up to `level` that lie in one slice.
    fn slice(&mut self, level: Heap, set: Node, sum: u8) -> Result<Node, Halt> {
        if level == 0 || set == Node::NOTHING {
            return Ok(if sum == 0 { set } else { Node::NOTHING });
        }
        let operation =
            Operation::Costly(Costly::Slice, set.0, u32::from(level) << 3 | u32::from(sum));
        if let Some(known) = self.view.recall(operation) {
            return Ok(Node(known));
        }
        self.view.step(1)?;
        // The loop must have an even length, as the nim-sum depends on the parity of the copies.
        let (lasso, value) =
            (self.view.lasso(set, level), slice_of(&self.sections.rules, &[level]));
        let (start, mut place) = (self.view.open()?, 0);
        for copies in 0..lasso.length + lasso.period() * (lasso.period() % 2) {
            let rest = if copies % 2 == 1 { sum ^ value } else { sum };
            let child = self.slice(level - 1, self.view.child(lasso, place), rest)?;
            self.view.push(child)?;
            place = lasso.after(place);
        }
        let slice = self.view.close(start, level, lasso.prefix)?;
        self.view.remember(operation, slice.0)?;
        Ok(slice)
    }

    /// The section of no large heaps. It is never given up.
    pub fn first_section(&mut self) -> Result<SectionId, Halt> {
        let Sections { rules, levels, weight, .. } = self.sections;
        let set = Levels::new(rules, *weight).p_positions(&mut self.view, *levels)?;
        self.numbering.number(&mut self.view, set)
    }

    /// The slices in which one of some pieces is already known to be whole.
    #[inline]
    pub fn known_whole(&self, pieces: &[PieceId]) -> u8 {
        pieces.iter().fold(0, |whole, &piece| whole | self.known_fill(piece).whole())
    }

    /// Adds some pieces to a union, but for the slices that are `spared`.
    ///
    /// This is where the time goes. So its loops have no branch that depends on a piece, and store
    /// only to places that are known in advance: on many machines a load waits for all such stores.
    #[inline]
    pub fn add(&mut self, won: &mut Won, pieces: &[PieceId], spared: u8) -> Result<(), Halt> {
        if self.scratch.len() < 2 * (pieces.len() + LANES) {
            self.scratch.resize(2 * (pieces.len() + LANES), 0);
        }
        let (places, parts) = self.scratch.split_at_mut(pieces.len());
        let (entries, partial) = (&*self.numbering.pieces, &*self.numbering.slices);
        let (mut whole, mut made, mut has_members) = (won.whole, EVERY_SLICE, 0);
        for (piece, place) in pieces.iter().zip(&mut *places) {
            let entry = entries[piece.0 as usize].load(Acquire);
            let fill = Fill::from_bits(entry as u16);
            (whole, made, has_members) =
                (whole | fill.whole(), made & fill.made(), has_members | fill.members);
            *place = (entry >> 32) as u32;
        }
        won.whole = whole;
        if made | whole | spared != EVERY_SLICE {
            return self.make_and_add(won, pieces, spared);
        }
        let parts = &mut parts[..pieces.len().next_multiple_of(LANES)];
        parts[pieces.len()..].fill(Node::NOTHING.0);
        let mut open = has_members & !(whole | spared);
        while open != 0 {
            let sum = open.trailing_zeros() as usize % SLICES;
            for (part, &place) in parts.iter_mut().zip(&*places) {
                *part = partial[place as usize][sum].load(Acquire);
            }
            // Few differ. They are taken in order, so that the unions are found again in the cache.
            let (union, mut last) = (&mut won.slices[sum], Node::NOTHING);
            while let Some(part) = least_above(parts, last) {
                (*union, last) = (self.view.union(*union, part)?, part);
            }
            open &= open - 1;
        }
        Ok(())
    }

    #[inline(never)]
    fn make_and_add(&mut self, won: &mut Won, pieces: &[PieceId], spared: u8) -> Result<(), Halt> {
        for &piece in pieces {
            won.whole |= self.fill(piece, !(won.whole | spared))?.whole();
        }
        self.add(won, pieces, spared)
    }

    /// The section whose W this is.
    #[inline]
    pub fn section(&mut self, Won { whole, slices }: Won) -> Result<SectionId, Halt> {
        if whole == EVERY_SLICE {
            return Ok(SectionId::NOTHING);
        }
        let slice =
            |sum: usize| if whole >> sum & 1 == 1 { self.whole[sum] } else { slices[sum].0 };
        let slices: [u32; SLICES] = std::array::from_fn(slice);
        self.recent.resize(RECENT, ([u32::MAX; SLICES], SectionId::NOTHING));
        let place = hash(&slices) as usize % RECENT;
        if self.recent[place].0 != slices {
            self.recent[place] = (slices, with_stack(|| self.solve(slices.map(Node)))?);
        }
        Ok(self.recent[place].1)
    }

    #[cold]
    fn solve(&mut self, slices: [Node; SLICES]) -> Result<SectionId, Halt> {
        let won = self.view.union_by_halves(&slices)?;
        let marked = self.solve_or_give_up(won)?;
        if marked & 1 == 1 {
            self.given_up.insert(SectionId(marked >> 1));
        }
        Ok(SectionId(marked >> 1))
    }

    /// The number of the section, with a last bit that says whether it was given up.
    fn solve_or_give_up(&mut self, won: Node) -> Result<u32, Halt> {
        let Sections { rules, levels, weight, .. } = self.sections;
        // The caps that meet in one numbering differ by a factor of two at least.
        let operation = Operation::Costly(Costly::Section, won.0, self.cap.leading_zeros());
        if let Some(known) = self.view.recall(operation) {
            return Ok(known);
        }
        let solved =
            Levels::new(rules, *weight).solve_within(&mut self.view, *levels, won, self.cap)?;
        let set = solved.map_or_else(|| give_up(&mut self.view, won), Ok)?;
        let marked =
            self.numbering.number(&mut self.view, set)?.0 << 1 | u32::from(solved.is_none());
        self.view.remember(operation, marked)?;
        Ok(marked)
    }
}

/// So many nodes are compared at once.
const LANES: usize = 8;

/// The least of some nodes that is above `last`. They fill whole lanes.
#[inline]
fn least_above(nodes: &[u32], last: Node) -> Option<Node> {
    // Nodes are below 2^31, so this turns those above `last`, in order, into the negative numbers.
    let offset = (i32::MIN as u32).wrapping_sub(last.0 + 1);
    let mut least = [0; LANES];
    for lanes in nodes.as_chunks::<LANES>().0 {
        for (least, node) in least.iter_mut().zip(lanes) {
            *least = (node.wrapping_add(offset) as i32).min(*least);
        }
    }
    let least = least.into_iter().fold(0, i32::min);
    (least < 0).then(|| Node((least as u32).wrapping_sub(offset)))
}

/// Not P where `won` has a member, and unknown elsewhere.
fn give_up(view: &mut View, won: Node) -> Result<Node, Halt> {
    if won.is_terminal() {
        return Ok(if won == Node::EVERYTHING { Node::NOTHING } else { Node::UNKNOWN });
    }
    view.remembered(Operation::Costly(Costly::GiveUp, won.0, 0), |view| {
        view.step(1)?;
        let level = view.level(won);
        let (lasso, start) = (view.lasso(won, level), view.open()?);
        for place in 0..lasso.length {
            let child = give_up(view, view.child(lasso, place))?;
            view.push(child)?;
        }
        view.close(start, level, lasso.prefix)
    })
}
