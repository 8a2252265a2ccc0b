//! The distinct sections, numbered, with the diagram that holds them.
//!
//! Threads read it side by side. When it is full they all let go, and one makes room.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard};

use super::fill::{Fill, SLICES};
use crate::budget::{Budget, Stop};
use crate::memory::Metered;
use crate::octal::diagram::{Diagram, Halt, Node, NodeList, Shared, View, with_stack};
use crate::octal::records::Records;
use crate::octal::rules::Heap;
use crate::octal::tuning::{DIAGRAM_SHARE, DIAGRAM_WORDS};

/// Unlike a node, it outlasts a collection of garbage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SectionId(pub u32);

impl SectionId {
    /// The section with no P-position.
    pub const NOTHING: Self = Self(0);
}

/// Marks the entry of a section that leaves some position unknown. No node has this bit.
const HAS_UNKNOWN: u32 = 1 << 31;

pub struct Numbering {
    pub diagram: Shared,
    /// By section, with room for more.
    sets: Metered<AtomicU32>,
    numbers: Mutex<Records>,
    /// By section and then by shift: that piece's place in `slices`, above the 32 bits of its fill.
    pub pieces: Metered<AtomicU64>,
    /// The partial slices of pieces, with 0 for all others. The first is for those that have none.
    pub slices: Metered<[AtomicU32; SLICES]>,
    slices_used: AtomicUsize,
    pub collections: u64,
}

impl Numbering {
    fn numbers(&self) -> MutexGuard<'_, Records> {
        self.numbers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn count(&self) -> usize {
        self.numbers().records()
    }

    #[inline]
    pub fn set(&self, section: SectionId) -> Node {
        Node(self.sets[section.0 as usize].load(Acquire) & !HAS_UNKNOWN)
    }

    pub fn has_unknown(&self, section: SectionId) -> bool {
        self.sets[section.0 as usize].load(Acquire) & HAS_UNKNOWN != 0
    }

    pub fn number(&self, view: &mut View, set: Node) -> Result<SectionId, Halt> {
        if let Some([known]) = self.numbers().get(&[set.0]) {
            return Ok(SectionId(known));
        }
        let mark = if view.has_unknown(set)? { HAS_UNKNOWN } else { 0 };
        let mut numbers = self.numbers();
        if let Some([known]) = numbers.get(&[set.0]) {
            return Ok(SectionId(known));
        }
        let number = numbers.records();
        self.sets.get(number).ok_or_else(|| self.diagram.halt())?.store(set.0 | mark, Release);
        numbers.set(&[set.0], [number as u32])?;
        Ok(SectionId(number as u32))
    }

    /// Where a piece keeps its partial slices.
    pub fn slices_of(&self, piece: u32) -> Result<&[AtomicU32; SLICES], Halt> {
        let entry = &self.pieces[piece as usize];
        if entry.load(Acquire) >> 32 == 0 {
            let place = self.slices_used.fetch_add(1, Relaxed);
            if place >= self.slices.len() {
                return Err(self.diagram.halt());
            }
            let unless_placed =
                |entry: u64| (entry >> 32 == 0).then_some(entry | (place as u64) << 32);
            let _ = entry.fetch_update(Release, Acquire, unless_placed);
        }
        Ok(&self.slices[(entry.load(Acquire) >> 32) as usize])
    }

    /// Partial slices are nodes, so they are made again. That a slice is whole or empty stays true.
    fn forget_slices(&mut self) {
        for entry in self.pieces.iter_mut().map(AtomicU64::get_mut) {
            let fill = Fill::from_bits(*entry as u16);
            *entry = Fill { members: fill.whole(), gaps: fill.empty() }.bits().into();
        }
        self.slices.fill_with(Default::default);
        *self.slices_used.get_mut() = 1;
    }

    fn allow_sections(&mut self, count: usize, shifts: usize) -> Result<(), Stop> {
        // A piece is numbered like a node.
        let (needed, limit) = ((count * shifts.max(1)) as u64, u64::from(HAS_UNKNOWN));
        if needed > limit {
            return Err(Stop::OutOfMemory { needed: 8 * needed, limit: 8 * limit });
        }
        self.pieces.lengthen(count * shifts)?;
        self.sets.lengthen(count)
    }

    /// Keeps the sections, and forgets every node that is no part of one. That is nearly all.
    /// Nothing changes unless that frees half of the diagram, and it says whether it did.
    fn collect_garbage(&mut self, levels: Heap, budget: &Budget) -> Result<bool, Stop> {
        let count = self.count();
        let sets = (0..count as u32).map(|section| self.set(SectionId(section)));
        let live = NodeList::of(&View::new(&self.diagram, budget)?, sets, budget)?;
        if 2 * live.words() > self.diagram.capacity() {
            return Ok(false);
        }
        // Half a copy would be of no use, so it can neither be cancelled nor be refused memory.
        let (_reserved, unlimited) =
            (budget.reserve(8 * live.words() as u64)?, Budget::unlimited());
        let mut numbers = Records::with_room(count, 2, budget)?;
        self.diagram.clear();
        self.forget_slices();
        let sets = live.enter(&mut View::new(&self.diagram, &unlimited)?, levels);
        let sets = sets.ok().flatten().expect("the live nodes fit where they were");
        for ((number, entry), set) in (0..).zip(self.sets.iter_mut()).zip(sets) {
            *entry.get_mut() = *entry.get_mut() & HAS_UNKNOWN | set.0;
            numbers.set(&[set.0], [number]).expect("it has room");
        }
        (self.numbers, self.collections) = (Mutex::new(numbers), self.collections + 1);
        Ok(true)
    }
}

pub struct SharedNumbering {
    numbering: RwLock<Numbering>,
    /// Held while room is made.
    turn: Mutex<()>,
    levels: Heap,
    shifts: usize,
}

impl SharedNumbering {
    pub fn new(levels: Heap, shifts: usize, budget: &Budget) -> Result<Self, Stop> {
        let mut numbers = Records::new(budget)?;
        numbers.set(&[Node::NOTHING.0], [SectionId::NOTHING.0])?;
        let mut numbering = Numbering {
            diagram: Shared::new(*DIAGRAM_WORDS.start(), budget)?,
            sets: Metered::new(budget)?,
            numbers: Mutex::new(numbers),
            pieces: Metered::new(budget)?,
            slices: Metered::of_defaults(64, budget)?,
            slices_used: AtomicUsize::new(1),
            collections: 0,
        };
        numbering.allow_sections(64, shifts)?;
        Ok(Self { numbering: RwLock::new(numbering), turn: Mutex::default(), levels, shifts })
    }

    pub fn read(&self) -> RwLockReadGuard<'_, Numbering> {
        self.numbering.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// To be called after [`Halt::Full`], by a thread that no longer reads. `is_stuck` says that it
    /// has finished nothing through two collections, so that another would not help.
    pub fn make_room(&self, is_stuck: bool, budget: &Budget) -> Result<(), Stop> {
        // A thread waits to write only while the readers are told to halt. Once another has made
        // room, they would read on for as long as their tasks last.
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        if !self.read().diagram.is_halted() {
            return Ok(());
        }
        let numbering = &mut *self.numbering.write().unwrap_or_else(PoisonError::into_inner);
        numbering.diagram.resume();
        if numbering.count() == numbering.sets.len() {
            numbering.allow_sections(numbering.sets.len() * 3 / 2, self.shifts)?;
        }
        if *numbering.slices_used.get_mut() >= numbering.slices.len() {
            numbering.slices.lengthen(*numbering.slices_used.get_mut() * 3 / 2)?;
        }
        let words = numbering.diagram.capacity();
        if numbering.diagram.taken() <= words {
            return Ok(());
        }
        let share = budget.memory_limit() / DIAGRAM_SHARE / Shared::BYTES_FOR_A_WORD;
        let may_grow = 2 * words <= (share as usize).min(*DIAGRAM_WORDS.end());
        if may_grow && numbering.diagram.double(budget).is_ok()
            || !is_stuck && with_stack(|| numbering.collect_garbage(self.levels, budget))?
        {
            return Ok(());
        }
        numbering.diagram.double(budget)
    }
}
