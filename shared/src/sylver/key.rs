//! Positions as they are stored and sent.
//!
//! A position of genus g is fixed by g bits: for each gap x, whether x + m is a gap too. That is
//! its Apéry set in unary, and about half as long as its mask.

use super::position::Position;
use crate::bits;
use crate::cpu::Cpu;
use crate::mask::Mask;
use crate::mixing::MIXER;

/// An entry starts with 0 if it is vacant, [`P`] for a P-position, and otherwise a winning move.
pub const VALUE_BITS: u32 = 12;
pub const VALUE: u64 = (1 << VALUE_BITS) - 1;
pub const P: u64 = 1;

pub fn entry_words(genus: u32) -> usize {
    (genus + VALUE_BITS).div_ceil(64) as usize
}

#[derive(Clone, Copy)]
pub struct Key<M> {
    /// The entry, with a value of 0.
    pub entry: M,
    pub genus: u32,
    pub hash: u64,
}

impl<M: Mask> Key<M> {
    /// The genus plus [`VALUE_BITS`] must be less than the width of the mask.
    #[inline(always)]
    pub fn new(cpu: impl Cpu, position: Position<M>) -> Self {
        let (gaps, upper) = (position.0, position.0 >> position.multiplicity());
        let (mut entry, mut length) = (M::EMPTY, 0);
        for index in 0..M::BITS as usize / 64 {
            let bits = cpu.extract(upper.word(index), gaps.word(index));
            entry = entry | bits.resized::<M>() << (length + VALUE_BITS);
            length += gaps.word(index).size();
        }
        let hash = hash(M::BITS as usize / 64, |index| entry.word(index));
        Self { entry, genus: length, hash }
    }

    /// A word of its entry.
    #[inline(always)]
    pub fn word(&self, index: usize, winner: Option<u32>) -> u64 {
        self.entry.word(index) | if index == 0 { winner.map_or(P, u64::from) } else { 0 }
    }
}

/// Of an entry, whatever its value. Trailing zero words change nothing, so nor does a mask's width.
#[inline(always)]
pub fn hash(length: usize, word: impl Fn(usize) -> u64) -> u64 {
    (0..length).rfold(0, |hash, index| {
        let word = if index == 0 { word(0) & !VALUE } else { word(index) };
        let product = u128::from(hash ^ word) * u128::from(MIXER);
        ((product >> 64) as u64 ^ product as u64).wrapping_mul(0xd6e8_feb8_6659_fd93)
    })
}

/// The gaps of an entry's position, if it has so many.
pub fn gaps(genus: u32, entry: &[u64]) -> Option<Vec<u64>> {
    let has_successor = |place: usize| bits::has(entry, place + VALUE_BITS as usize);
    // Each residue class but that of 0 has one last gap.
    let multiplicity =
        (0..genus as usize).filter(|&place| !has_successor(place)).count() as u64 + 1;
    let mut gaps = Vec::from_iter(1..multiplicity);
    for place in (0..genus as usize).filter(|&place| has_successor(place)) {
        gaps.push(gaps.get(place)? + multiplicity);
    }
    Some(gaps)
}
