//! The multisets of large heaps that can arise from a few heaps, by their total of counters.
//!
//! Moves lower the total, so the multisets of one total can be solved side by side. They are packed
//! into [`Bins`] greedily, which may miss a few; those are solved when they are needed.

use std::ops::Range;

use super::Heap;
use super::bins::Bins;
use super::moves::Large;
use super::ruleset::{Ruleset, Weight};

/// The multisets of one total are dealt into so many hands of about equal size.
pub const HANDS: u64 = 1024;
/// Those that share this many of their largest heaps stay together.
const DEALT_AT: usize = 3;

pub struct Packings {
    /// The large heaps that have a move, ascending, with their weights.
    heaps: Vec<(Heap, Weight)>,
    bins: Bins,
    /// For the first so many of `heaps`, and by the room in a bin: the most counters that fit.
    most: Vec<Vec<u32>>,
}

struct Deal<'a, Visit> {
    packings: &'a Packings,
    hands: Range<u64>,
    dealt: u64,
    large: Large,
    bins: Bins,
    visit: Visit,
}

impl Packings {
    /// Of the heaps above `floor`.
    pub fn new(rules: &Ruleset, floor: Heap, bins: Bins) -> Self {
        let heaps = bins.heaps_above(rules, floor);
        let capacity = rules.weight(&[bins.largest]);
        let mut most = vec![vec![0; capacity as usize + 1]];
        for &(heap, weight) in &heaps {
            let mut next = most[most.len() - 1].clone();
            for room in weight as usize..next.len() {
                next[room] = next[room].max(next[room - weight as usize] + u32::from(heap));
            }
            most.push(next);
        }
        Self { heaps, bins, most }
    }

    /// Visits the multisets of `total` counters in some of the hands.
    pub fn deal<E>(
        &self,
        total: u32,
        hands: Range<u64>,
        visit: impl FnMut(&[Heap]) -> Result<(), E>,
    ) -> Result<(), E> {
        let (large, bins) = (Large::new(), self.bins.clone());
        // Each total starts elsewhere, so that one hand is a fair sample of them all.
        let dealt = u64::from(total) * 389;
        Deal { packings: self, hands, dealt, large, bins, visit }.extend(self.heaps.len(), total)
    }
}

impl<E, Visit: FnMut(&[Heap]) -> Result<(), E>> Deal<'_, Visit> {
    /// Adds `counters` in heaps that are among the first `kinds`.
    fn extend(&mut self, kinds: usize, counters: u32) -> Result<(), E> {
        let Packings { heaps, most, .. } = self.packings;
        if self.large.len() == DEALT_AT || self.large.len() < DEALT_AT && counters == 0 {
            self.dealt += 1;
            if !self.hands.contains(&(self.dealt % HANDS)) {
                return Ok(());
            }
        }
        if counters == 0 {
            return (self.visit)(&self.large);
        }
        let kinds = heaps[..kinds].partition_point(|&(heap, _)| u32::from(heap) <= counters);
        for (kind, &(heap, weight)) in heaps[..kinds].iter().enumerate().rev() {
            let left = counters - u32::from(heap);
            if 0 < left && left < heaps[0].0.into() {
                continue;
            }
            let room = self.bins.rooms.iter().map(|&room| most[kind + 1][room as usize]);
            if room.sum::<u32>() < counters {
                break;
            }
            let Some(bin) = self.bins.put(weight) else { continue };
            self.large.push(heap);
            self.extend(kind + 1, left)?;
            self.large.pop();
            self.bins.take_out(bin, weight);
        }
        Ok(())
    }
}
