//! What is known of positions, as bytes.

use super::Position;
use super::knowledge::Knowledge;
use crate::budget::Stop;
use crate::cram::Play;
use crate::cram::shape::Shape;

/// Facts about positions, for other solvers or for this one after a crash.
///
/// Each is the number of regions, the regions, and two bytes: the knowledge, and in the top seven
/// bits the logarithm of the work. Those of normal and of misère play must be kept apart.
pub struct Facts<'a>(pub &'a [u8]);

/// That a position has a value, or that it has not.
pub struct Fact {
    pub position: Position,
    pub value: u32,
    pub holds: bool,
    pub work: u64,
}

impl Fact {
    /// Appends it to the bytes of [`Facts`].
    pub fn write(&self, bytes: &mut Vec<u8>) {
        let knowledge = match self.holds {
            true => Knowledge::exactly(self.value),
            false => Knowledge::none_of(1 << self.value.min(Knowledge::TRACKED)),
        };
        write(bytes, &self.position.regions, knowledge, self.work);
    }
}

impl Facts<'_> {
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

    pub fn with_wrong_values(&self) -> Vec<u8> {
        let mut altered = Vec::new();
        let alter = |regions: &[Shape], knowledge: Knowledge, work| {
            write(&mut altered, regions, Knowledge::from_bits(knowledge.bits() ^ 0xff), work);
            Ok(())
        };
        self.read(alter).unwrap();
        altered
    }

    /// Calls `learn` with the regions, knowledge and work of each, as far as they can be read.
    pub(super) fn read(
        &self,
        mut learn: impl FnMut(&[Shape], Knowledge, u64) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (mut bytes, mut regions) = (self.0, Vec::new());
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

/// One value may settle a question about any position above it, but a refusal settles none.
#[inline(always)]
pub(super) fn weight(knowledge: Knowledge) -> u64 {
    if knowledge.is_exact() { 64 } else { 1 }
}

pub(super) fn write(bytes: &mut Vec<u8>, regions: &[Shape], knowledge: Knowledge, work: u64) {
    let level = (work | 1).ilog2() as u16;
    bytes.push(regions.len() as u8);
    regions.iter().for_each(|region| region.write(bytes));
    bytes.extend((level << Knowledge::BITS | knowledge.bits()).to_le_bytes());
}
