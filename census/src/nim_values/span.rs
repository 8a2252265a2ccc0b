//! The values of a span of heaps. Its inputs are the spans before it, however those were cut.
//!
//! The output is a [`Heading`], and then the values, each in the fewest of 1, 2 or 4 little-endian
//! bytes that hold the largest so far. They end early with the proof of a period.

use gamesweep_shared::octal::normal::{Period, Proof, Sequence};
use serde::{Deserialize, Serialize};

use crate::contract::*;
use crate::heap_games::read_game;

/// Heaps are counted in 32 bits.
pub const LAST_HEAP: u64 = 4_000_000_000;
/// So many values are decoded at once.
const BATCH: u64 = 1 << 16;

pub struct Values;

/// It includes both ends.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub game: String,
    pub from: u64,
    pub to: u64,
}

/// A value, and the first heap that has it.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Largest {
    pub value: u64,
    pub heap: u64,
}

impl Largest {
    /// Heaps must come in order.
    pub fn with(self, heap: u64, value: u64) -> Self {
        if value > self.value { Self { value, heap } } else { self }
    }
}

/// What holds of all the heaps from 0 to the end of a span.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Heading {
    pub proof: Option<Proof>,
    pub largest: Largest,
    /// It tells a planner how fast the next span will go.
    pub rare_heaps: Option<u64>,
}

impl Heading {
    fn width(self) -> usize {
        match self.largest.value {
            ..0x100 => 1,
            0x100..0x10000 => 2,
            _ => 4,
        }
    }
}

/// The output of a span.
pub struct Listed<B> {
    pub heading: Heading,
    bytes: B,
    /// Where the values start.
    start: usize,
}

impl<B: std::ops::Deref<Target: AsRef<[u8]>>> Listed<B> {
    pub fn new(bytes: B) -> Result<Self, Malformed> {
        let all = bytes.as_ref();
        let (heading, rest) = postcard::take_from_bytes(all).map_err(malformed)?;
        Ok(Self { heading, start: all.len() - rest.len(), bytes })
    }

    fn cells(&self) -> &[u8] {
        &self.bytes.as_ref()[self.start..]
    }

    /// By its place in the span.
    pub fn value(&self, place: u64) -> Option<u32> {
        let cell = self.cells().chunks_exact(self.heading.width()).nth(place as usize)?;
        Some(cell.iter().rfold(0, |value, &byte| value << 8 | u32::from(byte)))
    }

    fn batches(&self) -> impl Iterator<Item = Vec<u32>> {
        let width = self.heading.width();
        self.cells().chunks(BATCH as usize * width).map(move |cells| match width {
            1 => cells.iter().map(|&cell| cell.into()).collect(),
            2 => cells.as_chunks().0.iter().map(|&cell| u16::from_le_bytes(cell).into()).collect(),
            _ => cells.as_chunks().0.iter().map(|&cell| u32::from_le_bytes(cell)).collect(),
        })
    }
}

/// A sequence that a worker has kept, with the digests of the spans that it holds.
struct Warm {
    sequence: Sequence,
    spans: Vec<blake3::Hash>,
}

stage_kind!(Values(Span) = "nim-values", version 1);

impl Concatenated for Values {
    fn compute(span: &Span, _: Units, context: &Context) -> Result<Vec<u8>, ShardError> {
        require(span.from <= span.to && span.to <= LAST_HEAP, "there is no such span")?;
        let (game, budget) = (read_game(&span.game, context)?, context.budget);
        let earlier = context.inputs.len().saturating_sub(game.last_heap().is_some().into());
        let (earlier, cache) = (&context.inputs[..earlier], format!("nim-values {}", span.game));
        let mut spans = Vec::from_iter(earlier.iter().map(|bytes| blake3::hash(bytes)));
        let warm =
            context.caches.take::<Warm>(&cache).filter(|warm| spans.starts_with(&warm.spans));
        let (held, mut sequence) = match warm {
            Some(Warm { sequence, spans }) => (spans.len(), sequence),
            None => (0, Sequence::new(&game, budget)?),
        };
        let mut largest = Largest::default();
        for (place, bytes) in earlier.iter().enumerate() {
            let listed = Listed::new(&bytes[..])?;
            largest = listed.heading.largest;
            if place >= held {
                listed.batches().try_for_each(|values| sequence.adopt(&values, budget))?;
            }
        }
        require(sequence.heaps() == span.from, "the inputs are not the earlier heaps")?;
        sequence.extend(span.to, budget)?;
        require(sequence.heaps() > span.from, "the inputs already prove a period")?;
        let bytes = written(&mut sequence, span.from, largest);
        if sequence.proof().is_none() && context.advice.read::<Self>() {
            spans.push(blake3::hash(&bytes));
            context.caches.keep(&cache, Warm { sequence, spans });
        }
        Ok(bytes)
    }

    fn validate(span: &Span, _: Units, bytes: &[u8]) -> Result<(), Malformed> {
        let listed = Listed::new(bytes)?;
        let Heading { proof, largest, rare_heaps } = listed.heading;
        let last = proof.map_or(span.to, |proof| proof.heap);
        require(
            (span.from..=span.to.min(LAST_HEAP)).contains(&last)
                && listed.cells().len() as u64
                    == (last - span.from + 1) * listed.heading.width() as u64,
            "there is not one value for each heap",
        )?;
        let fits = |Period { start, length, saltus }| {
            start.min(length) > 0
                && start.saturating_add(length) <= last + 1
                && saltus <= largest.value
        };
        require(proof.is_none_or(|proof| fits(proof.period)), "the period does not fit")?;
        let most = listed.batches().filter_map(|values| values.into_iter().max()).max();
        require(
            (most.unwrap_or(0).into()..=u32::MAX.into()).contains(&largest.value)
                && largest.heap.max(rare_heaps.unwrap_or(0)) <= last
                && encode(&listed.heading).len() == listed.start,
            "the heading does not fit the values",
        )
    }
}

/// Whether another span will follow, for which the sequence is worth keeping.
impl Advised for Values {
    type Advice = bool;
}

/// `largest` is that of the heaps before `from`.
fn written(sequence: &mut Sequence, from: u64, mut largest: Largest) -> Vec<u8> {
    let (heaps, proof, mut heap) = (from..sequence.heaps(), sequence.proof(), from);
    for values in sequence.batches(heaps.clone()) {
        if values.iter().copied().max().is_some_and(|most| u64::from(most) > largest.value) {
            largest = (heap..)
                .zip(&values)
                .fold(largest, |it, (heap, &value)| it.with(heap, value.into()));
        }
        heap += values.len() as u64;
    }
    let rare_heaps = proof.map_or_else(|| sequence.rare_heaps(), |_| None);
    let heading = Heading { proof, largest, rare_heaps };
    let mut bytes = encode(&heading);
    bytes.reserve_exact((heaps.end - from) as usize * heading.width());
    for values in sequence.batches(heaps) {
        match heading.width() {
            1 => bytes.extend(values.iter().map(|&value| value as u8)),
            2 => bytes.extend(values.iter().flat_map(|&value| (value as u16).to_le_bytes())),
            _ => bytes.extend(values.iter().flat_map(|value| value.to_le_bytes())),
        }
    }
    bytes
}
