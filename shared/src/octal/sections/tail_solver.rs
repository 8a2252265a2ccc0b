//! Solving the tails of one head, in order, from the strips that its moves lead to.
//!
//! Most tails have the same sections as some earlier tail in every one of those strips. Such tails
//! form a *kind*, and the moves in the head are united once for each kind.

use super::Sections;
use super::fill::{EVERY_SLICE, moved};
use super::moves::Move;
use super::numbering::SectionId;
use super::pieces::{PieceId, Pieces, Won};
use super::strips::{Cells, Strip};
use super::tails::NO_TAIL;
use crate::mixing::MIXER;
use crate::octal::diagram::Halt;

/// So many tails are read together.
const BATCH: usize = 64;
/// So many kinds are remembered.
const KINDS: usize = 1 << 10;

/// What the moves in the head win beside the tails of one kind.
struct Kind {
    won: Won,
    /// The slices in which that is worked out.
    united: u8,
}

/// It is kept from head to head only to spare allocations.
#[derive(Default)]
pub struct TailSolver {
    /// For each tail of a batch, and for each kind: its cell in each of the strips.
    batch_keys: Vec<[u8; 8]>,
    kind_keys: Vec<[u8; 8]>,
    kinds: Vec<Kind>,
    /// By kind and then by strip.
    in_head: Vec<PieceId>,
    /// By the hash of a key: the last kind that had it, perhaps under an earlier head.
    by_hash: Vec<u16>,
    in_tail: Vec<PieceId>,
}

impl TailSolver {
    /// Goes on until `solved` has `length` sections. `whole` is won beside every tail, by the
    /// nim-sum of tail and small part, and `sources` are the moves in the head that may add to it.
    pub fn solve(
        &mut self,
        sections: &Sections,
        pieces: &mut Pieces,
        (whole, sources): (u8, &[(&Strip, &Move)]),
        length: usize,
        solved: &mut Vec<SectionId>,
    ) -> Result<(), Halt> {
        let Sections { tails, moves, .. } = sections;
        let words = sources.iter().map(|(it, _)| it.cells.width()).sum::<usize>() / 8 + 1;
        self.by_hash.resize(KINDS, 0);
        self.forget_kinds();
        while solved.len() < length {
            let batch = solved.len()..length.min(solved.len() + BATCH);
            pieces.view.advance(batch.len() as u64)?;
            self.read_keys(sections, sources, batch.clone(), words);
            for tail in batch.clone() {
                self.in_tail.clear();
                for (&heap, &others) in tails.middle.iter().zip(&tails.without[tail]) {
                    let moves = if others == NO_TAIL { &[] } else { moves.of(heap) };
                    self.in_tail.extend(moves.iter().map(|by| {
                        pieces.id(solved[tails.plus(others as usize, by.to_tail)], by.shift)
                    }));
                }
                let (place, is_new) = self.kind_of(tail - batch.start, words);
                if is_new {
                    self.in_head.extend(sources.iter().map(|(strip, by)| {
                        pieces.id(strip.get(tails.plus(tail, by.to_tail)), by.shift)
                    }));
                }
                let whole = moved(whole, tails.nim_sums[tail]) | pieces.known_whole(&self.in_tail);
                let Kind { won, united } = &mut self.kinds[place];
                let spared = whole | won.whole | *united;
                if spared != EVERY_SLICE {
                    let in_head = &self.in_head[place * sources.len()..][..sources.len()];
                    pieces.add(won, in_head, spared)?;
                    *united |= !spared;
                }
                let mut won = Won { whole: whole | won.whole, ..*won };
                pieces.add(&mut won, &self.in_tail, 0)?;
                solved.push(pieces.section(won)?);
            }
        }
        Ok(())
    }

    fn forget_kinds(&mut self) {
        self.kinds.clear();
        self.kind_keys.clear();
        self.in_head.clear();
    }

    #[inline]
    fn read_keys(
        &mut self,
        Sections { tails, .. }: &Sections,
        sources: &[(&Strip, &Move)],
        batch: std::ops::Range<usize>,
        words: usize,
    ) {
        self.batch_keys.clear();
        self.batch_keys.resize(batch.len() * words, [0; 8]);
        let (keys, mut offset) = (self.batch_keys.as_flattened_mut(), 0);
        for (strip, by) in sources {
            let keys = keys.chunks_exact_mut(8 * words);
            match (&strip.cells, by.to_tail) {
                (Cells::Narrow(cells), [None, None]) => {
                    keys.zip(&cells[batch.clone()]).for_each(|(key, &cell)| key[offset] = cell);
                }
                (Cells::Narrow(cells), made) => (keys.zip(batch.clone()))
                    .for_each(|(key, tail)| key[offset] = cells[tails.plus(tail, made)]),
                (Cells::Wide(cells), made) => keys.zip(batch.clone()).for_each(|(key, tail)| {
                    key[offset..][..4]
                        .copy_from_slice(&cells[tails.plus(tail, made)].to_le_bytes());
                }),
            }
            offset += strip.cells.width();
        }
    }

    /// The kind of a tail in the batch, and whether it is the first of it.
    #[inline]
    fn kind_of(&mut self, in_batch: usize, words: usize) -> (usize, bool) {
        let key = &self.batch_keys[in_batch * words..][..words];
        let mix = |hash: u64, &word| {
            (hash.rotate_left(29) ^ u64::from_le_bytes(word)).wrapping_mul(MIXER)
        };
        let hash = (key.iter().fold(0, mix) >> (64 - KINDS.ilog2())) as usize;
        let last = usize::from(self.by_hash[hash]);
        let is_same = |known: &[[u8; 8]]| known.iter().zip(key).all(|(one, other)| one == other);
        if self.kind_keys.get(last * words..(last + 1) * words).is_some_and(is_same) {
            return (last, false);
        }
        if self.kinds.len() == KINDS {
            self.forget_kinds();
        }
        self.by_hash[hash] = self.kinds.len() as u16;
        self.kind_keys.extend_from_slice(&self.batch_keys[in_batch * words..][..words]);
        self.kinds.push(Kind { won: Won::NOTHING, united: 0 });
        (self.kinds.len() - 1, true)
    }
}
