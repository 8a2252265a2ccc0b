//! Plain search, the second method. It shares no reasoning with the diagram, and so checks it.

use smallvec::SmallVec;

use super::bits::Bits;
use crate::budget::{Budget, Reservation, Stop};
use crate::octal::records::Records;
use crate::octal::rules::{Game, Heap, MAX_HEAP, Parts, multisets};

/// Heaps that have a move, ascending.
type Position = SmallVec<[Heap; 32]>;

/// Misère outcomes by the definition, remembered.
pub struct Search {
    game: Game,
    /// For each heap met so far.
    options: Vec<Vec<SmallVec<[Heap; 8]>>>,
    reserved: Reservation,
    known: Records,
}

impl Search {
    pub fn new(game: &Game, budget: &Budget) -> Result<Self, Stop> {
        Ok(Self {
            game: game.clone(),
            options: Vec::new(),
            reserved: budget.reserve(0)?,
            known: Records::new(budget)?,
        })
    }

    /// As [`super::Solver::layer`].
    pub fn layer(&mut self, count: usize, heap: Heap, budget: &Budget) -> Result<Vec<u8>, Stop> {
        let (mut bits, mut position) = (Bits::new(budget)?, vec![0; count]);
        position[count - 1] = heap;
        while position[count - 1] == heap {
            budget.advance(1)?;
            bits.push(self.is_p(&position, budget)?)?;
            multisets::advance(&mut position);
        }
        Ok(bits.into_bytes())
    }

    pub fn is_p(&mut self, heaps: &[Heap], budget: &Budget) -> Result<bool, Stop> {
        for heap in self.options.len() as Heap..=heaps.iter().copied().max().unwrap_or(0) {
            let numbered = |option: Parts| option.iter().map(|&size| size as Heap).collect();
            let options = Vec::from_iter(self.game.options(heap.into()).map(numbered));
            self.reserved.add(size_of_val(&options[..]))?;
            self.options.push(options);
        }
        self.look_up(&self.sum(&[], heaps), budget)
    }

    fn sum(&self, position: &[Heap], heaps: &[Heap]) -> Position {
        let mut sum = Position::from_slice(position);
        for &heap in heaps.iter().filter(|&&heap| !self.options[usize::from(heap)].is_empty()) {
            sum.insert(sum.partition_point(|&other| other <= heap), heap);
        }
        sum
    }

    fn look_up(&mut self, position: &[Heap], budget: &Budget) -> Result<bool, Stop> {
        let mut key: SmallVec<[u32; 16]> = SmallVec::from_slice(&[position.len() as u32]);
        let pack =
            |heaps: &[Heap]| heaps.iter().fold(0, |word, &heap| word << 10 | u32::from(heap));
        key.extend(position.chunks(3).map(pack));
        if let Some([is_p]) = self.known.get(&key) {
            return Ok(is_p == 1);
        }
        budget.advance(1)?;
        let is_p = !stacker::maybe_grow(64 << 10, 1 << 20, || self.is_won(position, budget))?;
        self.known.set(&key, [is_p.into()])?;
        Ok(is_p)
    }

    fn is_won(&mut self, position: &[Heap], budget: &Budget) -> Result<bool, Stop> {
        for (index, &heap) in position.iter().enumerate().rev() {
            if position.get(index + 1) == Some(&heap) {
                continue;
            }
            let mut others = Position::from_slice(position);
            others.remove(index);
            for option in 0..self.options[usize::from(heap)].len() {
                let after = self.sum(&others, &self.options[usize::from(heap)][option]);
                if self.look_up(&after, budget)? {
                    return Ok(true);
                }
            }
        }
        Ok(position.is_empty())
    }
}

// Three heaps share a word of a key.
const _: () = assert!(MAX_HEAP < 1 << 10);
