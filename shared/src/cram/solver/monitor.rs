//! What a search reports: the count of its work, and the facts that were expensive to find.

use super::Position;
use super::knowledge::Knowledge;
use crate::budget::{Budget, Stop};
use crate::cram::Play;
use crate::cram::shape::Shape;

/// The visits between two reports: a few milliseconds.
const INTERVAL: u64 = 2048;

/// Facts about positions, for other solvers or for this one after a crash.
///
/// Each is the number of regions, the regions, and two bytes: the knowledge, and in the top seven
/// bits the logarithm of the work. Those of normal and of misère play must be kept apart.
#[derive(Default)]
pub struct Facts(pub Vec<u8>);

/// That a position has a value, or that it has not.
pub struct Fact {
    pub position: Position,
    pub value: u32,
    pub holds: bool,
    pub work: u64,
}

impl Facts {
    /// Draws from the facts of at most `most_work`, each as likely as its work.
    pub fn draw(&self, play: Play, most_work: u64, seed: u64) -> Option<Fact> {
        let (mut random, mut total, mut drawn) = (fastrand::Rng::with_seed(seed), 0, None);
        let weigh = |regions: &[Shape], knowledge: Knowledge, work| {
            if work <= most_work && knowledge != Knowledge::default() {
                total += work;
                if random.u64(..total) < work {
                    drawn = Some((regions.to_vec(), knowledge, work));
                }
            }
            Ok(())
        };
        self.read(weigh).ok()?;
        let (regions, knowledge, work) = drawn?;
        let excluded = Vec::from_iter((0..Knowledge::TRACKED).filter(|&it| knowledge.excludes(it)));
        let value = knowledge.value().or_else(|| random.choice(excluded))?;
        Some(Fact {
            position: Position::new(regions, play),
            value,
            holds: knowledge.is_exact(),
            work,
        })
    }

    pub fn with_wrong_values(&self) -> Self {
        let budget = Budget::unlimited();
        let mut monitor = Monitor::new(&budget, None);
        let alter = |regions: &[Shape], knowledge: Knowledge, work| {
            monitor.note(regions, Knowledge::from_bits(knowledge.bits() ^ 0xff), work);
            Ok(())
        };
        self.read(alter).unwrap();
        monitor.facts
    }

    /// Calls `learn` with the regions, knowledge and work of each, as far as they can be read.
    pub(super) fn read(
        &self,
        mut learn: impl FnMut(&[Shape], Knowledge, u64) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (mut bytes, mut regions) = (&self.0[..], Vec::new());
        while let Some(&count) = bytes.split_off_first() {
            regions.clear();
            regions.extend((0..count).map_while(|_| Shape::read(&mut bytes)));
            let tail = bytes.split_first_chunk().filter(|_| regions.len() == usize::from(count));
            let Some((&tail, rest)) = tail else { break };
            let tail = u16::from_le_bytes(tail);
            let knowledge = Knowledge::from_bits(tail);
            if knowledge.value().is_none_or(|value| value < 64) {
                learn(&regions, knowledge, 1 << (tail >> Knowledge::BITS).min(63))?;
            }
            bytes = rest;
        }
        Ok(())
    }
}

/// Is given the latest facts and visits, and answers with the least work that is worth a note.
pub type Listener<'a> = dyn FnMut(&mut Facts, u64) -> Result<u64, Stop> + 'a;

/// One thread's link to its budget, and to whoever listens.
pub struct Monitor<'a> {
    pub(super) budget: &'a Budget,
    listener: Option<&'a mut Listener<'a>>,
    facts: Facts,
    notable_work: u64,
    visits: u64,
    reported: u64,
}

impl<'a> Monitor<'a> {
    pub fn new(budget: &'a Budget, listener: Option<&'a mut Listener<'a>>) -> Self {
        let facts = Facts::default();
        Self { budget, listener, facts, notable_work: u64::MAX, visits: 0, reported: 0 }
    }

    #[inline(always)]
    pub(super) fn visits(&self) -> u64 {
        self.visits
    }

    /// Says whether it was time for a report.
    #[inline(always)]
    pub(super) fn count_visit(&mut self) -> Result<bool, Stop> {
        self.visits += 1;
        if self.visits - self.reported < INTERVAL {
            return Ok(false);
        }
        self.report().map(|()| true)
    }

    #[cold]
    pub(super) fn report(&mut self) -> Result<(), Stop> {
        let visits = self.visits - std::mem::replace(&mut self.reported, self.visits);
        if let Some(listener) = &mut self.listener {
            self.notable_work = listener(&mut self.facts, visits)?;
            self.facts.0.clear();
        }
        self.budget.advance(visits)
    }

    #[inline(always)]
    pub(super) fn is_notable(&self, work: u64) -> bool {
        work >= self.notable_work
    }

    pub(super) fn note(&mut self, regions: &[Shape], knowledge: Knowledge, work: u64) {
        let (bytes, level) = (&mut self.facts.0, (work | 1).ilog2() as u16);
        bytes.push(regions.len() as u8);
        regions.iter().for_each(|region| region.write(bytes));
        bytes.extend((level << Knowledge::BITS | knowledge.bits()).to_le_bytes());
    }
}
