//! Solving a head with all its tails at once.
//!
//! A move in the head leads from each tail into the same other strip, so that strip is looked up
//! once. Whatever a strip lacks is solved as a single multiset.

use std::sync::Arc;

use super::Heap;
use super::bins::Bins;
use super::diagram::Halt;
use super::fingerprints::{Entry, Fingerprint};
use super::library::SectionId;
use super::moves::{Large, Move};
use super::pieces::{Gathering, ShiftId};
use super::sections::Sections;
use super::solve::with_stack;
use super::strips::{StripId, Strips};
use super::tails::{Middle, Tail, Tails};
use crate::budget::Stop;

/// The sections of the options of so many tails are read together.
const BATCH: usize = 32;

pub struct Heads {
    pub tails: Arc<Tails>,
    pub strips: Strips,
    /// The strip in the making, which outlasts a halt.
    draft: (Fingerprint, Vec<Option<SectionId>>),
}

/// A move in a head: the strip that it leads to, and the middle heaps that it makes.
struct Source<'a> {
    by: &'a Move,
    strip: StripId,
    made: Tail,
}

impl Heads {
    /// The head of a multiset.
    #[inline]
    pub fn head<'a>(&self, large: &'a [Heap]) -> &'a [Heap] {
        &large[..large.iter().take_while(|&&heap| heap > self.tails.middle.last).count()]
    }
}

impl Sections {
    /// From now on, just what fits into `bins` is wanted, and it is kept in strips.
    pub fn keep_strips(&mut self, bins: Bins, middle_heaps: usize) -> Result<&mut Heads, Stop> {
        let (rules, budget) = (&self.levels.rules, &self.levels.diagram.budget);
        let heads = match self.heads.take() {
            Some(heads) => heads,
            None => {
                self.sparing.bins = Some(bins.clone());
                let middle = Middle::new(rules, self.top(), bins, middle_heaps);
                let tails = Arc::new(Tails::new(rules, &self.moves, middle, budget)?);
                Heads { tails, strips: Strips::new(budget)?, draft: Default::default() }
            }
        };
        Ok(self.heads.insert(heads))
    }

    pub(super) fn in_strip(&self, large: &[Heap]) -> Option<SectionId> {
        let heads = self.heads.as_ref()?;
        let (head, tail) = (self.moves.fingerprint(heads.head(large)), heads.tails.of(large));
        match heads.strips.find(head) {
            Some(strip) => heads.strips.get(strip).get(tail),
            None => *heads.draft.1.get(tail.index()).filter(|_| heads.draft.0 == head)?,
        }
    }

    /// Makes sure of the strip that holds `large`, if strips are kept.
    pub fn solve_head_of(&mut self, large: &[Heap]) -> Result<(), Halt> {
        match &self.heads {
            Some(heads) => self.strip(heads.head(large)).map(drop),
            None => Ok(()),
        }
    }

    fn heads(&mut self) -> &mut Heads {
        self.heads.as_mut().expect("strips are kept")
    }

    fn strip(&mut self, head: &[Heap]) -> Result<StripId, Halt> {
        let own = self.moves.fingerprint(head);
        if let Some(known) = self.heads().strips.find(own) {
            return Ok(known);
        }
        let (moves, tails) = (Arc::clone(&self.moves), Arc::clone(&self.heads().tails));
        let last = tails.middle.last;
        let outside_head = |it: &Move| it.option.map(|part| if part > last { 0 } else { part });
        let target = |it: &Move| own + it.change - moves.fingerprint(&outside_head(it));
        let directory = &self.heads().strips.directory;
        moves.within(head).for_each(|it| directory.prefetch(target(it)));
        let mut sources = Vec::with_capacity(128);
        for by in moves.within(head) {
            let strip = match self.heads().strips.find(target(by)) {
                Some(known) => known,
                None => with_stack(|| self.strip(&by.leaves(head, last)))?,
            };
            self.heads().strips.prefetch(strip);
            sources.push(Source { by, strip, made: tails.of(&by.option) });
        }
        let fitting = tails.beside(&self.levels.rules, head);
        let draft = &mut self.heads().draft;
        if std::mem::replace(&mut draft.0, own) != own {
            draft.1.clear();
        }
        draft.1.resize(fitting.iter().map(|tail| tail.index() + 1).max().unwrap_or(0), None);
        for batch in fitting.chunks(BATCH) {
            with_stack(|| self.solve_tails(head, &tails, &sources, batch))?;
        }
        let budget = self.levels.diagram.budget.clone();
        let Heads { strips, draft, .. } = self.heads();
        let strip = strips.add(own, &draft.1, &budget)?;
        if let Some(journal) = &mut self.journal {
            journal.strips.push(Entry::new(own, strip.0))?;
        }
        Ok(strip)
    }

    fn solve_tails(
        &mut self,
        head: &[Heap],
        tails: &Tails,
        sources: &[Source],
        batch: &[Tail],
    ) -> Result<(), Halt> {
        self.levels.diagram.budget.advance(batch.len() as u64)?;
        // Strip by strip, as the loads of one then do not wait for one another.
        let mut options = vec![None; batch.len() * sources.len()];
        let strips = &self.heads().strips;
        for (index, source) in sources.iter().enumerate() {
            let strip = strips.get(source.strip);
            for (options, &tail) in options.chunks_exact_mut(sources.len()).zip(batch) {
                options[index] = strip.get(tails.sum(tail, source.made));
            }
        }
        let (mut large, mut gathering) = (Large::from_slice(head), Gathering::default());
        for (index, &tail) in batch.iter().enumerate() {
            let draft = &self.heads.as_ref().expect("strips are kept").draft.1;
            if draft[tail.index()].is_some() {
                continue;
            }
            large.truncate(head.len());
            large.extend_from_slice(tails.heaps(tail));
            let in_head = options[index * sources.len()..].iter().zip(sources);
            let in_tail =
                |&(to, shift): &(Tail, ShiftId)| (draft.get(to.index()).copied().flatten(), shift);
            gathering.clear();
            let is_complete = self
                .pieces
                .gather(&mut gathering, in_head.map(|(&to, source)| (to, source.by.shift)))
                & self.pieces.gather(&mut gathering, tails.moves(tail).iter().map(in_tail));
            let section = if !large.is_empty() && (is_complete || gathering.is_everything()) {
                self.section_from(&large, &mut gathering).inspect(|_| self.solved += 1)?
            } else {
                self.section(&large)?
            };
            self.heads().draft.1[tail.index()] = Some(section);
        }
        Ok(())
    }
}
