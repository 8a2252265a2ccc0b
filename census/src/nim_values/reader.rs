//! The values of one game, as far as a sweep has them.

use gamesweep_shared::octal::Game;
use gamesweep_shared::octal::normal::Proof;

use super::chain::{Chain, listed};
use super::span::{Largest, Listed};
use crate::contract::*;

pub struct Reader<'a> {
    pub chain: Chain,
    /// Only if it ends by the sweep's last heap, so that no row depends on what others have stored.
    pub proof: Option<Proof>,
    /// How many heaps have a value, from heap 0 to at most the sweep's last.
    pub heaps: u64,
    outputs: &'a dyn Outputs,
    /// Each span is read when it is first needed.
    spans: Vec<Option<Listed<Blob>>>,
}

impl<'a> Reader<'a> {
    pub fn new(game: &Game, to: u64, outputs: &'a dyn Outputs) -> Result<Self, ReadError> {
        let mut chain = Chain::new(game);
        chain.update(to, outputs)?;
        Ok(Self {
            proof: chain.heading.proof.filter(|proof| proof.heap <= to),
            heaps: if chain.is_finished(to) { to + 1 } else { chain.heaps() },
            spans: chain.spans.iter().map(|_| None).collect(),
            chain,
            outputs,
        })
    }

    fn span(&mut self, place: usize) -> Result<&Listed<Blob>, ReadError> {
        Ok(match &mut self.spans[place] {
            Some(known) => known,
            unread => unread.insert(listed(&self.chain.spans[place].1, self.outputs)?),
        })
    }

    pub fn value(&mut self, heap: u64) -> Result<u64, ReadError> {
        let (heap, more) = self.proof.map_or((heap, 0), |proof| proof.period.reduce(heap));
        let place = self.chain.spans.partition_point(|(span, _)| span.to < heap);
        let from = self.chain.spans[place].0.from;
        match self.span(place)?.value(heap - from) {
            Some(value) => Ok(u64::from(value) + more as u64),
            None => Err(ReadError::damaged(&self.chain.spans[place].1, "it ends too soon")),
        }
    }

    /// Among all the heaps, of which there must be some.
    pub fn largest(&mut self) -> Result<Largest, ReadError> {
        let last = self.spans.len() - 1;
        let (mut largest, mut from) = (self.chain.heading.largest, self.heaps);
        if let Some(Proof { period, heap }) = self.proof {
            from = (heap + 1).max(self.heaps - period.length);
        } else if largest.heap >= self.heaps {
            from = self.chain.spans[last].0.from;
            largest =
                if last > 0 { self.span(last - 1)?.heading.largest } else { Largest::default() };
        }
        (from..self.heaps)
            .try_fold(largest, |largest, heap| Ok(largest.with(heap, self.value(heap)?)))
    }

    /// A proof starts at heap 1 or later, but heap 0 may fit the period too.
    pub fn preperiod(&mut self) -> Result<Option<u64>, ReadError> {
        let Some(Proof { period, .. }) = self.proof else { return Ok(None) };
        let fits = period.start == 1 && self.value(period.length)? == period.saltus;
        Ok(Some(if fits { 0 } else { period.start }))
    }
}
