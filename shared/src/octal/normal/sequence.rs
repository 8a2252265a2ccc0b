//! A game's Grundy values, listed until they prove their period.

use std::ops::Range;

use super::dense::Dense;
use super::method::Method;
use super::period::{Finding, Proof, Theorem};
use super::sparse::Sparse;
use crate::budget::{Budget, Stop};
use crate::octal::rules::Game;

/// So many values are copied at once.
const BATCH: usize = 1 << 16;

/// After a [`Stop`] it must be dropped.
pub struct Sequence {
    game: Game,
    method: Box<dyn Method>,
    proof: Option<Proof>,
    /// No period without a saltus is proved below this heap.
    no_period_before: u64,
    steps: u64,
}

/// The fastest method that can list such a value.
fn method_for(game: &Game, value: u32, budget: &Budget) -> Result<Box<dyn Method>, Stop> {
    let code = game.code().filter(|code| code.is_finite() && code.most_parts() <= 2);
    Ok(match code {
        Some(code) if value <= u8::MAX.into() => Box::new(Sparse::<u8>::new(code, budget)?),
        Some(code) if value <= u16::MAX.into() => Box::new(Sparse::<u16>::new(code, budget)?),
        _ => Box::new(Dense::new(game, budget)?),
    })
}

impl Sequence {
    /// With no values yet.
    pub fn new(game: &Game, budget: &Budget) -> Result<Self, Stop> {
        let method = method_for(game, 0, budget)?;
        Ok(Self { game: game.clone(), method, proof: None, no_period_before: 0, steps: 0 })
    }

    /// How many heaps are listed, from heap 0 on. They end with a proof.
    pub fn heaps(&self) -> u64 {
        self.proof.map_or(self.method.count() as u64, |proof| proof.heap + 1)
    }

    pub fn proof(&self) -> Option<Proof> {
        self.proof
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Of a listed heap, or of any once a period is proved. A saltus may take it past 64 bits.
    pub fn value(&self, heap: u64) -> u128 {
        let (listed, more) = self.proof.map_or((heap, 0), |proof| proof.period.reduce(heap));
        u128::from(self.method.value(listed as usize)) + more
    }

    /// The values of some listed heaps, a few thousand at a time.
    pub fn batches(&self, heaps: Range<u64>) -> impl Iterator<Item = Vec<u32>> {
        let (first, end) = (heaps.start as usize, heaps.end as usize);
        (first..end)
            .step_by(BATCH)
            .map(move |start| self.method.values(start..end.min(start + BATCH)))
    }

    /// How many heaps are rare under the best mask, in a game that the sparse method takes.
    pub fn rare_heaps(&mut self) -> Option<u64> {
        self.method.rare_heaps()
    }

    /// Adds the values of the next heaps, which were found earlier.
    pub fn adopt(&mut self, values: &[u32], budget: &Budget) -> Result<(), Stop> {
        budget.advance(1)?;
        self.allow(values.iter().copied().max().unwrap_or(0), budget)?;
        self.method.adopt(values)
    }

    fn allow(&mut self, value: u32, budget: &Budget) -> Result<(), Stop> {
        if value > self.method.largest_allowed() {
            let mut wider = method_for(&self.game, value, budget)?;
            self.batches(0..self.heaps()).try_for_each(|values| wider.adopt(&values))?;
            self.method = wider;
        }
        Ok(())
    }

    /// Goes on to heap `to`, or to the end of a proof if that comes first.
    pub fn extend(&mut self, to: u64, budget: &Budget) -> Result<(), Stop> {
        while self.proof.is_none() && self.heaps() <= to {
            // A review reads all the values, so reviews come at growing intervals.
            let soonest = self.heaps() + self.heaps() / 16 + 32;
            let is_octal = self.game.octal_code().is_some();
            let review = if is_octal { soonest.max(self.no_period_before) } else { soonest };
            let count = review.min(to) as usize + 1;
            self.steps += self.method.extend(count, budget)?;
            while self.method.count() < count {
                self.allow(self.method.largest_allowed() + 1, budget)?;
                self.steps += self.method.extend(count, budget)?;
            }
            self.review(budget)?;
        }
        Ok(())
    }

    fn review(&mut self, budget: &Budget) -> Result<(), Stop> {
        let Some(theorem) = Theorem::covering(&self.game, 1) else { return Ok(()) };
        if self.heaps() > self.no_period_before {
            match self.method.period(theorem, budget)? {
                Finding::Proved(proof) => self.proof = Some(proof),
                Finding::NotBefore(heap) => self.no_period_before = heap,
            }
        }
        if self.proof.is_none() {
            self.proof = self.method.saltus(budget)?;
        }
        Ok(())
    }
}
