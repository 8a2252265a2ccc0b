//! Solving a head with all its tails at once.
//!
//! A move in the head leads from each tail into the same other strip, so that strip is looked up
//! once. Most such strips hold a whole slice beside every tail, or nothing that another does not,
//! and are never read. A strip that is not there is solved first.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::Sections;
use super::directory::Fingerprint;
use super::fill::{EVERY_SLICE, Fill, moved};
use super::moves::{Large, Move};
use super::numbering::SectionId;
use super::pieces::Pieces;
use super::strip_table::StripTable;
use super::strips::Strip;
use super::tail_solver::TailSolver;
use crate::budget::{Budget, Stop};
use crate::octal::diagram::{Diagram, Halt, Node, View, with_stack};
use crate::octal::rules::Heap;
use crate::octal::tuning::CAP_GROWTH;

/// Tables of strips that were solved elsewhere.
pub trait Given {
    /// A number for each heap, 0 below the heads. Summed over a head of `count` heaps, they name
    /// its table.
    fn marks(&self, count: usize) -> &[u64];

    fn table(&self, mark: u64, pieces: &mut Pieces) -> Result<Option<Arc<StripTable>>, Halt>;
}

/// What one task has solved and read. It outlasts a halt.
pub struct Heads {
    pub sections: Arc<Sections>,
    own: StripTable,
    given: Vec<Arc<StripTable>>,
    by_mark: HashMap<u64, TableId>,
    /// The most nodes in a section.
    cap: usize,
    /// Whether the cap was raised, so that given strips with unknowns are solved again.
    is_raised: bool,
    pub given_up: HashSet<SectionId>,
    /// The strip in the making.
    so_far: (Fingerprint, Vec<SectionId>),
    pub steps: u64,
    pub max_steps: u64,
    /// How many multisets were solved.
    pub solved: u64,
}

/// A place in [`Heads::given`], or `None` for the task's own table.
type TableId = Option<u32>;

/// A move in a head, with what is known of the strip that it leads to.
struct Source<'a> {
    head: Fingerprint,
    by: &'a Move,
    table: TableId,
    place: Option<u32>,
    fill: Fill,
}

impl Heads {
    pub fn new(sections: Arc<Sections>, cap: usize, budget: &Budget) -> Result<Self, Stop> {
        Ok(Self {
            sections,
            own: StripTable::with_room(0, budget)?,
            given: Vec::new(),
            by_mark: HashMap::default(),
            cap,
            is_raised: false,
            given_up: HashSet::default(),
            so_far: Default::default(),
            steps: 0,
            max_steps: u64::MAX,
            solved: 0,
        })
    }

    pub fn into_table(self) -> StripTable {
        self.own
    }

    /// Asks a question until it is answered, making room whenever the diagram is full.
    /// It gives `None` once `max_steps` are spent.
    pub fn answer<T>(
        &mut self,
        given: Option<&dyn Given>,
        budget: &Budget,
        mut question: impl FnMut(&mut Attempt) -> Result<T, Halt>,
    ) -> Result<Option<T>, Stop> {
        let sections = Arc::clone(&self.sections);
        // Two collections with nothing solved between them show that the diagram is too small.
        let mut last_advance = None;
        loop {
            let numbering = sections.numbering.read();
            let mut view = View::new(&numbering.diagram, budget)?;
            view.max_steps = self.max_steps.saturating_sub(self.steps);
            let (collections, before) = (numbering.collections, self.advance());
            let given_up = std::mem::take(&mut self.given_up);
            let pieces = Pieces::new(&sections, &numbering, view, self.cap, given_up);
            let mut attempt = Attempt {
                sections: &sections,
                pieces,
                heads: self,
                given,
                spare: Vec::new(),
                tail_solver: TailSolver::default(),
            };
            let answer = with_stack(|| attempt.prepare().and_then(|()| question(&mut attempt)));
            let (steps, given_up) = (attempt.pieces.view.steps, attempt.pieces.given_up);
            (self.steps, self.given_up) = (self.steps + steps, given_up);
            drop(numbering);
            if self.advance() > before || last_advance.is_none() {
                last_advance = Some(collections);
            }
            match answer {
                Ok(answer) => return Ok(Some(answer)),
                Err(Halt::Spent) => return Ok(None),
                Err(Halt::Stopped(stop)) => return Err(stop),
                Err(Halt::Full) => {
                    let is_stuck = last_advance.is_some_and(|then| collections > then + 1);
                    sections.numbering.make_room(is_stuck, budget)?;
                }
            }
        }
    }

    /// It rises whenever something is done that a halt does not undo.
    fn advance(&self) -> u64 {
        self.solved + self.given.len() as u64
    }

    /// From now on, whatever was left unknown is solved again under a higher cap.
    pub fn raise_cap(&mut self, budget: &Budget) -> Result<(), Stop> {
        (self.cap, self.is_raised) = (self.cap.saturating_mul(CAP_GROWTH), true);
        self.so_far.1.clear();
        self.own.forget_unknown(budget)
    }

    #[inline]
    fn table(&self, table: TableId) -> &StripTable {
        table.map_or(&self.own, |place| &self.given[place as usize])
    }

    #[inline]
    fn strip(&self, table: TableId, place: u32) -> &Strip {
        &self.table(table).strips[place as usize]
    }

    /// Where the strip of a head is, if it is in this table or in the task's own.
    #[inline]
    fn find(&self, table: TableId, head: Fingerprint) -> Option<(TableId, u32)> {
        let will_do = |&place: &u32| !(self.is_raised && self.strip(table, place).has_unknown);
        let given = table.and_then(|_| self.table(table).find(head)).filter(will_do);
        given.map(|place| (table, place)).or_else(|| Some((None, self.own.find(head)?)))
    }
}

/// A task's work until the next halt.
pub struct Attempt<'a> {
    pub sections: &'a Sections,
    pub pieces: Pieces<'a>,
    heads: &'a mut Heads,
    given: Option<&'a dyn Given>,
    /// Scratch space.
    spare: Vec<Source<'a>>,
    tail_solver: TailSolver,
}

impl<'a> Attempt<'a> {
    fn prepare(&mut self) -> Result<(), Halt> {
        if self.sections.moves.shifts.is_empty() { Ok(()) } else { self.pieces.prepare() }
    }

    pub fn own(&self) -> &StripTable {
        &self.heads.own
    }

    /// The positions on the heaps up to `level` that are P beside `heaps`, which lie above it
    /// and are descending.
    pub fn p_positions_beside(&mut self, heaps: &[Heap], level: Heap) -> Result<Node, Halt> {
        let Sections { rules, moves, tails, .. } = self.sections;
        let is_in_head = |&heap: &Heap| heap > moves.floor && rules.has_move(heap);
        let head: Large = heaps.iter().copied().filter(is_in_head).collect();
        let (table, place) = self.strip(&head)?;
        let section = self.heads.strip(table, place).get(tails.of(heaps));
        Ok(self.pieces.view.descend(self.pieces.numbering.set(section), heaps, level))
    }

    /// The place of a head's strip in the task's own table.
    pub fn own_strip(&mut self, head: &[Heap]) -> Result<u32, Halt> {
        let own = self.sections.moves.fingerprint(head);
        self.heads.own.find(own).map_or_else(|| self.solve(head, own), Ok)
    }

    /// Makes sure of the strip of a head, which is descending and has a move in each heap.
    fn strip(&mut self, head: &[Heap]) -> Result<(TableId, u32), Halt> {
        let (own, marks) = (self.sections.moves.fingerprint(head), self.marks(head.len()));
        let table = self.table_marked(mark_of(marks, head))?;
        match self.heads.find(table, own) {
            Some(known) => Ok(known),
            None => Ok((None, with_stack(|| self.solve(head, own))?)),
        }
    }

    fn marks(&self, count: usize) -> &'a [u64] {
        self.given.map_or(&[], |given| given.marks(count))
    }

    fn table_marked(&mut self, mark: u64) -> Result<TableId, Halt> {
        let Some(given) = self.given else { return Ok(None) };
        if let Some(&known) = self.heads.by_mark.get(&mark) {
            return Ok(known);
        }
        let table = given.table(mark, &mut self.pieces)?.map(|table| {
            self.heads.given.push(table);
            self.heads.given.len() as u32 - 1
        });
        self.heads.by_mark.insert(mark, table);
        Ok(table)
    }

    fn solve(&mut self, head: &[Heap], own: Fingerprint) -> Result<u32, Halt> {
        let mut sources = std::mem::take(&mut self.spare);
        self.list_sources(head, own, &mut sources)?;
        let whole = self.prune(head, &mut sources)?;
        let length = self.sections.tails_beside(head);
        let (head_so_far, mut solved) = std::mem::take(&mut self.heads.so_far);
        if head_so_far != own {
            solved.clear();
        }
        let before = solved.len();
        let outcome = self.solve_tails(head, (whole, &sources), length, &mut solved);
        self.heads.solved += (solved.len() - before) as u64;
        (self.heads.so_far, self.spare) = ((own, solved), sources);
        outcome?;
        let Heads { own: table, so_far, .. } = self.heads;
        let place = table.place_of(&so_far.1, self.sections, &self.pieces)?;
        table.add(own, place, self.pieces.view.budget)?;
        Ok(place)
    }

    fn solve_tails(
        &mut self,
        head: &[Heap],
        (whole, sources): (u8, &[Source]),
        length: usize,
        solved: &mut Vec<SectionId>,
    ) -> Result<(), Halt> {
        if head.is_empty() && solved.is_empty() {
            solved.push(self.pieces.first_section()?);
        }
        if whole == EVERY_SLICE {
            solved.resize(length, SectionId::NOTHING);
            return self.pieces.view.advance(1);
        }
        let strip = |it: &Source| self.heads.strip(it.table, it.place.expect("pruning found it"));
        let sources: SmallVec<[_; 64]> = sources.iter().map(|it| (strip(it), it.by)).collect();
        self.tail_solver.solve(self.sections, &mut self.pieces, (whole, &sources), length, solved)
    }

    /// The loads of each pass do not wait for one another, which is why there are three.
    fn list_sources(
        &mut self,
        head: &[Heap],
        own: Fingerprint,
        sources: &mut Vec<Source<'a>>,
    ) -> Result<(), Halt> {
        sources.clear();
        let marks = [0, 1, 2].map(|parts| self.marks((head.len() + parts).saturating_sub(1)));
        let mut last = None;
        for copies in head.chunk_by(Heap::eq) {
            let others = marks.map(|it| mark_of(it, head).wrapping_sub(mark_of(it, &copies[..1])));
            for by in self.sections.moves.of(copies[0]) {
                let parts = usize::from(by.head_parts);
                let mark = others[parts].wrapping_add(mark_of(marks[parts], &by.to_head));
                let table = match last {
                    Some((known, table)) if known == mark => table,
                    _ => last.insert((mark, self.table_marked(mark)?)).1,
                };
                let head = own + by.change;
                self.heads.table(table).directory.prefetch(head);
                sources.push(Source { head, by, table, place: None, fill: Fill::default() });
            }
        }
        for source in sources.iter_mut() {
            if let Some((table, place)) = self.heads.find(source.table, source.head) {
                (source.table, source.place) = (table, Some(place));
            }
        }
        for Source { by, table, place, fill, .. } in sources {
            if let Some(place) = *place {
                *fill = self.heads.strip(*table, place).known_fill(by.shift).moved(by.tail_sum);
            }
        }
        Ok(())
    }

    /// Gives the slices that are won beside every tail, and keeps the sources that add to them.
    fn prune(&mut self, head: &[Heap], sources: &mut Vec<Source<'a>>) -> Result<u8, Halt> {
        let mut whole = sources.iter().fold(0, |whole, source| whole | source.fill.whole());
        for source in sources.iter_mut() {
            if source.fill.made() | whole == EVERY_SLICE {
                continue;
            }
            let place = match source.place {
                Some(place) => place,
                None => {
                    let (table, place) =
                        self.strip(&self.sections.moves.leaves(source.by, head))?;
                    source.table = table;
                    *source.place.insert(place)
                }
            };
            let (strip, Move { shift, tail_sum, .. }) =
                (self.heads.strip(source.table, place), source.by);
            let mut fill = strip.known_fill(*shift);
            if let wanted @ 1.. = moved(!whole, *tail_sum) & !fill.made() {
                fill = strip.make_fill(*shift, wanted, &mut self.pieces)?;
            }
            source.fill = fill.moved(*tail_sum);
            whole |= source.fill.whole();
        }
        sources.retain(|source| source.fill.members & !whole != 0);
        Ok(whole)
    }
}

#[inline]
fn mark_of(marks: &[u64], heaps: &[Heap]) -> u64 {
    let of = |&heap: &Heap| marks.get(usize::from(heap)).copied().unwrap_or(0);
    heaps.iter().map(of).fold(0, u64::wrapping_add)
}
