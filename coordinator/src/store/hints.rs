//! Hints, by topic, and who has given or taken them.
//!
//! A hint is a checksummed file named by its place in the order of arrival. Beside the hints is an
//! empty file for each author that touched them. Those stay, since a worker may be found wrong
//! long after its hints have done their harm.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::SystemTime;

use super::error::At;
use super::folder::{remove_all, size_of, sync_parent};
use super::{Folder, StoreError};
use crate::ids::{Author, Digest, TopicId};
use crate::lock;
use crate::provenance::{Convicts, Topic};

/// Past this, further hints on a topic are lost.
const TOPIC_LIMIT: u64 = 64 << 30;
const AUTHOR_PREFIX: &str = "by-";

struct Listing {
    places: BTreeSet<u64>,
    bytes: u64,
}

#[derive(Default)]
struct State {
    era: u64,
    listings: BTreeMap<TopicId, Listing>,
}

/// Used by the services and by the keeper, from threads that may block.
pub struct HintShelf {
    folder: Folder,
    state: Mutex<State>,
}

fn subfolder(topic: TopicId) -> String {
    format!("hints/{topic}")
}

fn place_in(name: &str) -> Option<u64> {
    name.parse().ok()
}

impl HintShelf {
    pub fn new(folder: &Folder, convicts: &Convicts) -> Self {
        let state = State { era: convicts.era(), ..State::default() };
        Self { folder: folder.clone(), state: Mutex::new(state) }
    }

    /// From now on, shards that began before this conviction give and take nothing.
    pub fn begin_era(&self, convicts: &Convicts) {
        lock(&self.state).era = convicts.era();
    }

    fn path(&self, topic: TopicId, name: impl ToString) -> PathBuf {
        self.folder.path(subfolder(topic)).join(name.to_string())
    }

    /// Notes the author, durably, before it touches a hint.
    fn enter<'a>(
        &self,
        state: &'a mut State,
        topic: Topic,
        author: &Author,
    ) -> Result<Option<&'a mut Listing>, StoreError> {
        if topic.era != state.era {
            return Ok(None);
        }
        let place = self.folder.path(subfolder(topic.id));
        let mark = self.path(topic.id, format!("{AUTHOR_PREFIX}{}", Convicts::name(author)));
        if !mark.exists() {
            std::fs::create_dir_all(&place).writing(&place)?;
            sync_parent(&place)?;
            self.folder.write(&mark, &[])?;
        }
        if let std::collections::btree_map::Entry::Vacant(entry) = state.listings.entry(topic.id) {
            let hints = self.folder.list(&subfolder(topic.id), place_in)?;
            let places = hints.into_iter().map(|(place, _)| place).collect();
            entry.insert(Listing { places, bytes: size_of(&place) });
        }
        Ok(state.listings.get_mut(&topic.id))
    }

    pub fn give(&self, topic: Topic, author: &Author, hint: &[u8]) -> Result<(), StoreError> {
        let mut state = lock(&self.state);
        let listing = self.enter(&mut state, topic, author)?;
        let Some(listing) = listing.filter(|listing| listing.bytes < TOPIC_LIMIT) else {
            return Ok(());
        };
        // By the clock, so that a worker's cursor still holds after the topic was cleared.
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64;
        let place = listing.places.last().map_or(now, |last| now.max(last.saturating_add(1)));
        self.folder.write(&self.path(topic.id, place), &[&Digest::of(hint).0, hint].concat())?;
        listing.places.insert(place);
        listing.bytes += hint.len() as u64;
        Ok(())
    }

    /// The first sound hint after `cursor`, with its own place.
    pub fn take(
        &self,
        topic: Topic,
        author: &Author,
        cursor: u64,
    ) -> Result<Option<(u64, Vec<u8>)>, StoreError> {
        let mut state = lock(&self.state);
        let Some(listing) = self.enter(&mut state, topic, author)? else { return Ok(None) };
        Ok(listing.places.range(cursor.saturating_add(1)..).find_map(|&place| {
            let bytes = std::fs::read(self.path(topic.id, place)).ok()?;
            let (checksum, hint) = bytes.split_first_chunk()?;
            (*checksum == Digest::of(hint).0).then(|| (place, hint.to_vec()))
        }))
    }

    pub fn topics(&self) -> Result<BTreeSet<TopicId>, StoreError> {
        Ok(self.folder.list("hints", TopicId::from_hex)?.into_iter().map(|(id, _)| id).collect())
    }

    /// The topics that a convict has touched. One that only took hints may have been misled by them.
    pub fn tainted(&self, convicts: &Convicts) -> Result<BTreeSet<TopicId>, StoreError> {
        let mut topics = self.topics()?;
        let has =
            |topic, name: &Digest| self.path(topic, format!("{AUTHOR_PREFIX}{name}")).exists();
        topics.retain(|&topic| convicts.0.iter().any(|name| has(topic, name)));
        Ok(topics)
    }

    /// Deletes a topic's hints, and keeps the names of those who touched them.
    pub fn clear(&self, topic: TopicId) -> Result<(), StoreError> {
        let mut state = lock(&self.state);
        state.listings.remove(&topic);
        if !self.folder.path(subfolder(topic)).exists() {
            return Ok(());
        }
        let hints = self.folder.list(&subfolder(topic), place_in)?;
        hints.iter().try_for_each(|(_, path)| remove_all(path))
    }

    /// Deletes all of a topic, the names last.
    pub fn remove(&self, topic: TopicId) -> Result<(), StoreError> {
        self.clear(topic)?;
        remove_all(&self.folder.path(subfolder(topic)))
    }
}
