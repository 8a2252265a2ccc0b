//! The stored spans of one game, from heap 0 on, and the span that should follow them.
//!
//! Any sweep's spans will do. So a longer sweep goes on from a shorter, and a shorter costs nothing.

use std::collections::BTreeMap;

use gamesweep_shared::octal::Game;
use gamesweep_shared::octal::normal::nanoseconds_for_a_heap;

use super::span::{Heading, Listed, Span, Values};
use crate::contract::*;

/// Most games prove their period in the first span.
const FIRST_SPAN: u64 = 4096;
/// A span is at most so many times as long as those before it, since heaps get dearer.
const GROWTH: u64 = 3;
const NANOSECONDS_IN_A_SPAN: u64 = 1_000_000_000;
/// Each span lists all the others, so in a long run it adds at least one part in this many.
const PARTS_OF_A_RUN: u64 = 64;
const SHORTEST_SPAN: u64 = 64;
/// Its output must fit into a partial.
const LONGEST_SPAN: u64 = 1 << 25;

pub struct Chain {
    pub game: String,
    pub spans: Vec<(Span, StageKey)>,
    /// Of the last span.
    pub heading: Heading,
    /// Where a stored span starts that lies past a gap.
    next_stored: Option<u64>,
}

impl Chain {
    pub fn new(game: &Game) -> Self {
        Self {
            game: game.name(),
            spans: Vec::new(),
            heading: Heading::default(),
            next_stored: None,
        }
    }

    /// How many heaps it has, if it proves no period.
    pub fn heaps(&self) -> u64 {
        self.spans.last().map_or(0, |(span, _)| span.to + 1)
    }

    pub fn is_finished(&self, to: u64) -> bool {
        self.heading.proof.is_some() || self.heaps() > to
    }

    /// Takes the stored spans that lead furthest, or just past heap `to`.
    pub fn update(&mut self, to: u64, outputs: &dyn Outputs) -> Result<(), ReadError> {
        if self.is_finished(to) && self.spans.iter().all(|(_, key)| outputs.contains(key)) {
            return Ok(());
        }
        let first = StageKey::of::<Values>(&Span { game: self.game.clone(), from: 0, to: 0 });
        let prefix = first.as_str().split_inclusive("\"from\"").next().unwrap_or_default();
        let with_span = |key: StageKey| Some((key.parameters::<Values>().ok()?, key));
        let mut stored =
            Vec::from_iter(outputs.keys_with_prefix(prefix).into_iter().filter_map(with_span));
        stored.sort_by_key(|(span, _)| (span.from, span.to));
        // By the heap after a span that earlier ones lead to.
        let mut ending_at = BTreeMap::new();
        for entry @ (span, _) in &stored {
            if span.from == 0 || ending_at.contains_key(&span.from) {
                ending_at.entry(span.to + 1).or_insert(entry);
            }
        }
        let last = ending_at.range(to + 1..).next().or(ending_at.last_key_value());
        let back = std::iter::successors(last.map(|it| *it.1), |(span, _)| {
            ending_at.get(&span.from).copied()
        });
        let mut spans = Vec::from_iter(back.cloned());
        spans.reverse();
        if spans.last() != self.spans.last() {
            self.heading = match spans.last() {
                Some((_, key)) => listed(key, outputs)?.heading,
                None => Heading::default(),
            };
        }
        self.spans = spans;
        self.next_stored =
            stored.iter().map(|(span, _)| span.from).find(|&from| from > self.heaps());
        Ok(())
    }

    /// With the number of its heaps.
    pub fn next_stage(&self, game: &Game, to: u64) -> (Stage, u64) {
        let from = self.heaps();
        let timely =
            NANOSECONDS_IN_A_SPAN / nanoseconds_for_a_heap(game, from, self.heading.rare_heaps);
        let length = match from {
            ..FIRST_SPAN => FIRST_SPAN - from,
            _ => timely
                .max(from / PARTS_OF_A_RUN)
                .clamp(SHORTEST_SPAN, LONGEST_SPAN.min(GROWTH * from)),
        };
        let end = (from + length).min(to + 1).min(self.next_stored.unwrap_or(u64::MAX));
        let span = Span { game: self.game.clone(), from, to: end - 1 };
        let title = format!("values of {} to heap {}", self.game, span.to);
        let mut stage = Stage::new::<Values>(&span, title, 1);
        stage.inputs = self.spans.iter().map(|(_, key)| key.clone()).collect();
        stage.advice = Advice::of::<Values>(&(span.to < to));
        stage.affinity = Some(format!("nim-values {}", self.game));
        (stage, end - from)
    }
}

/// Of a finished span.
pub fn listed(key: &StageKey, outputs: &dyn Outputs) -> Result<Listed<Blob>, ReadError> {
    let bytes = outputs.bytes(key)?.ok_or_else(|| ReadError::damaged(key, "it is gone"))?;
    Listed::new(bytes).map_err(|cause| ReadError::damaged(key, cause))
}
