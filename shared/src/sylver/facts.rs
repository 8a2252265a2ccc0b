//! Solved positions, as bytes.
//!
//! A fact is two bytes of genus, a byte for the logarithm of its work, and the words of its entry.

use super::key::{self, P, VALUE, entry_words};
use super::winning_moves::MAX_FROBENIUS;
use crate::semigroup::Semigroup;

pub(super) fn write(bytes: &mut Vec<u8>, genus: u32, work: u64, word: impl Fn(usize) -> u64) {
    bytes.extend((genus as u16).to_le_bytes());
    bytes.push((work | 1).ilog2() as u8);
    (0..entry_words(genus)).for_each(|index| bytes.extend(word(index).to_le_bytes()));
}

/// Takes the genus, the work and the words of the next, if it is whole and could be true.
pub(super) fn read<'a>(
    bytes: &mut &[u8],
    words: &'a mut Vec<u64>,
) -> Option<(u32, u64, &'a [u64])> {
    let (&[low, high, level], rest) = bytes.split_first_chunk()?;
    let genus = u32::from(u16::from_le_bytes([low, high]));
    *bytes = rest;
    words.clear();
    let entry = bytes.split_off(..8 * entry_words(genus))?.as_chunks().0;
    words.extend(entry.iter().map(|&word| u64::from_le_bytes(word)));
    // Every move is less than twice the genus.
    let is_sound = (1..=MAX_FROBENIUS).contains(&genus.into())
        && (P..(2 * u64::from(genus)).min(MAX_FROBENIUS + 1)).contains(&(words[0] & VALUE));
    is_sound.then_some((genus, 1 << level.min(63), words))
}

/// A position that the facts say is P, and the work that it took.
///
/// It is the one of least genus among a few that are drawn, since a check has no table to help it.
pub fn draw_p_position(mut facts: &[u8], seed: u64) -> Option<(Semigroup, u64)> {
    let (mut all, mut words) = (Vec::new(), Vec::new());
    while let Some((genus, work, entry)) = read(&mut facts, &mut words) {
        all.push((genus, work, entry.to_vec()));
    }
    let (genus, work, entry) =
        fastrand::Rng::with_seed(seed).choose_multiple(all, 8).into_iter().min()?;
    let position = Semigroup::from_gaps(&key::gaps(genus, &entry)?).ok()?;
    let winner = Some(entry[0] & VALUE).filter(|&value| value != P);
    let named = Vec::from_iter(position.minimal_generators().iter().copied().chain(winner));
    Some((Semigroup::from_generators(&named).ok()?, work))
}
