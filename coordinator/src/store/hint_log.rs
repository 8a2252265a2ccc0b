//! The hints on one topic, in their order of arrival. The latest are in memory too.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};

use crate::ids::{Author, Digest, Fingerprint};

/// Past this, further hints on a topic are lost.
const TOPIC_LIMIT: u64 = 64 << 30;
const RECENT_BYTES: usize = 32 << 20;
/// With one more hint, a file or a reply still fits in a message.
const BATCH_BYTES: usize = 2 << 20;
/// A kill loses the hints of this long.
const WRITE_INTERVAL: Duration = Duration::from_secs(2);
/// Of an author's hints, one in this many microseconds may be checked.
const SAMPLE_INTERVAL: u64 = 200_000;

#[derive(Clone, Serialize, Deserialize)]
pub struct Hint {
    /// By the clock, in microseconds, so that a worker's cursor still holds after a topic was cleared.
    pub place: u64,
    pub author: Author,
    pub data: Vec<u8>,
}

pub struct Entry {
    pub hint: Hint,
    pub digest: Digest,
    /// The reader that gave it, unless it comes from a file.
    pub giver: Option<u64>,
}

impl Entry {
    /// With its share of a message.
    fn size(&self) -> usize {
        self.hint.data.len() + 64
    }
}

#[derive(Clone, Copy)]
pub struct Visitor<'a> {
    pub author: &'a Author,
    pub stage: Fingerprint,
    pub reader: u64,
}

#[derive(Default)]
pub struct Taken {
    pub hints: Vec<Arc<Entry>>,
    pub to_sample: Vec<Hint>,
    pub cursor: u64,
    pub is_behind: bool,
}

#[derive(Default)]
pub struct HintLog {
    /// Each by the place of its last hint.
    pub files: BTreeSet<u64>,
    /// Those who are known to be noted on disk.
    pub authors: BTreeSet<Author>,
    bytes: u64,
    /// All hints after `last_forgotten`.
    recent: VecDeque<Arc<Entry>>,
    recent_bytes: usize,
    last_forgotten: u64,
    unwritten: Vec<Arc<Entry>>,
    unwritten_bytes: usize,
    last_write: Option<Instant>,
    last_sampled: BTreeMap<(Fingerprint, Author), u64>,
}

impl HintLog {
    pub fn new(files: BTreeSet<u64>, bytes: u64) -> Self {
        Self { last_forgotten: files.last().copied().unwrap_or(0), files, bytes, ..Self::default() }
    }

    fn last_place(&self) -> u64 {
        self.recent.back().map_or(self.last_forgotten, |entry| entry.hint.place)
    }

    /// Gives the hints that are now due to be written, as one file.
    pub fn add(&mut self, visitor: Visitor, data: Vec<u8>, digest: Digest) -> Vec<Arc<Entry>> {
        if self.bytes >= TOPIC_LIMIT {
            return Vec::new();
        }
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64;
        let place = now.max(self.last_place().saturating_add(1));
        let hint = Hint { place, author: visitor.author.clone(), data };
        let entry = Arc::new(Entry { hint, digest, giver: Some(visitor.reader) });
        self.bytes += entry.size() as u64;
        self.recent_bytes += entry.size();
        self.unwritten_bytes += entry.size();
        self.unwritten.push(Arc::clone(&entry));
        self.recent.push_back(entry);
        while self.recent_bytes > RECENT_BYTES
            && let Some(oldest) = self.recent.pop_front()
        {
            self.recent_bytes -= oldest.size();
            self.last_forgotten = oldest.hint.place;
        }
        let is_early = self.last_write.is_some_and(|last| last.elapsed() < WRITE_INTERVAL);
        if is_early && self.unwritten_bytes < BATCH_BYTES {
            return Vec::new();
        }
        (self.last_write, self.unwritten_bytes) = (Some(Instant::now()), 0);
        std::mem::take(&mut self.unwritten)
    }

    /// The file with the next hints after `cursor`, unless they are in memory.
    pub fn file_after(&self, cursor: u64) -> Option<u64> {
        let later = (cursor < self.last_forgotten).then(|| self.files.range(cursor + 1..));
        later?.next().copied()
    }

    /// The next hints after `cursor`, from a file or else from memory.
    pub fn take(&mut self, file: Option<Vec<Arc<Entry>>>, visitor: Visitor, cursor: u64) -> Taken {
        let source = file.map(VecDeque::from);
        let source = source.as_ref().unwrap_or(&self.recent);
        let (mut taken, mut bytes) = (Taken { cursor, ..Taken::default() }, 0);
        for entry in source.range(source.partition_point(|it| it.hint.place <= cursor)..) {
            if bytes >= BATCH_BYTES {
                break;
            }
            let Hint { place, author, .. } = &entry.hint;
            let last = self.last_sampled.entry((visitor.stage, author.clone())).or_default();
            if *place > last.saturating_add(SAMPLE_INTERVAL) {
                *last = *place;
                taken.to_sample.push(entry.hint.clone());
            }
            if entry.giver != Some(visitor.reader) {
                bytes += entry.size();
                taken.hints.push(Arc::clone(entry));
            }
            taken.cursor = *place;
        }
        taken.is_behind = cursor < taken.cursor && taken.cursor < self.last_place();
        taken
    }
}
