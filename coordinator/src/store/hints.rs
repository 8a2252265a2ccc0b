//! Hints, by topic, and who has given or taken them.
//!
//! A hint is a file named by its place in the order of arrival, and sealed with its author's name.
//! Beside the hints is an empty file for each author that touched them. Those stay, since a worker
//! may be found wrong long after its hints have done their harm.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::SystemTime;

use gamesweep_census::{decode, encode};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::error::At;
use super::folder::{size_of, sync_parent};
use super::{Folder, StoreError};
use crate::ids::{Author, Digest, TopicId};
use crate::provenance::{Convicts, Topic};

/// Past this, further hints on a topic are lost.
const TOPIC_LIMIT: u64 = 64 << 30;
const AUTHOR_PREFIX: &str = "by-";
const HINT_PREFIX: &str = "sealed-";
/// Apart from the identity, so that revoking the access files spoils no hint.
const KEY_FILE: &str = "hints/key";

#[derive(Serialize, Deserialize)]
pub struct Hint {
    pub place: u64,
    pub author: Author,
    pub data: Vec<u8>,
}

struct Listing {
    places: BTreeSet<u64>,
    bytes: u64,
}

#[derive(Default)]
struct State {
    era: u64,
    key: Option<[u8; 32]>,
    listings: BTreeMap<TopicId, Listing>,
}

/// Used by the services and by the keeper, from threads that may block.
pub struct HintStore {
    folder: Folder,
    state: Mutex<State>,
}

fn subfolder(topic: TopicId) -> String {
    format!("hints/{topic}")
}

fn place_in(name: &str) -> Option<u64> {
    name.strip_prefix(HINT_PREFIX)?.parse().ok()
}

fn seal(key: &[u8; 32], topic: TopicId, hint: &[u8]) -> [u8; 32] {
    blake3::Hasher::new_keyed(key).update(&topic.0).update(hint).finalize().into()
}

impl HintStore {
    pub fn new(folder: &Folder, convicts: &Convicts) -> Self {
        let state = State { era: convicts.era(), ..State::default() };
        Self { folder: folder.clone(), state: Mutex::new(state) }
    }

    /// From now on, shards that began before this conviction give and take nothing.
    pub fn begin_era(&self, convicts: &Convicts) {
        self.state.lock().era = convicts.era();
    }

    fn path(&self, topic: TopicId, name: impl ToString) -> PathBuf {
        self.folder.path(subfolder(topic)).join(name.to_string())
    }

    /// Makes one if the store has none.
    fn key(&self, state: &mut State) -> Result<[u8; 32], StoreError> {
        let path = self.folder.path(KEY_FILE);
        if let Some(key) = state.key.or_else(|| std::fs::read(&path).ok()?.try_into().ok()) {
            return Ok(*state.key.insert(key));
        }
        let mut key = [0; 32];
        getrandom::fill(&mut key).map_err(|cause| StoreError::Internal(cause.to_string()))?;
        self.folder.write_secret(&path, &key)?;
        Ok(*state.key.insert(key))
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

    pub fn give(&self, topic: Topic, author: &Author, data: Vec<u8>) -> Result<(), StoreError> {
        let mut state = self.state.lock();
        let (key, listing) = (self.key(&mut state)?, self.enter(&mut state, topic, author)?);
        let Some(listing) = listing.filter(|listing| listing.bytes < TOPIC_LIMIT) else {
            return Ok(());
        };
        // By the clock, so that a worker's cursor still holds after the topic was cleared.
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64;
        let place = listing.places.last().map_or(now, |last| now.max(last.saturating_add(1)));
        let hint = encode(&Hint { place, author: author.clone(), data });
        let path = self.path(topic.id, format!("{HINT_PREFIX}{place}"));
        self.folder.write(&path, &[&seal(&key, topic.id, &hint)[..], &hint].concat())?;
        listing.places.insert(place);
        listing.bytes += hint.len() as u64;
        Ok(())
    }

    /// The first sound hint after `cursor`. Those that were altered are reported and set aside.
    pub fn take(
        &self,
        topic: Topic,
        author: &Author,
        cursor: u64,
    ) -> Result<Option<Hint>, StoreError> {
        let mut state = self.state.lock();
        let (key, listing) = (self.key(&mut state)?, self.enter(&mut state, topic, author)?);
        let Some(Listing { places, .. }) = listing else { return Ok(None) };
        while let Some(&place) = places.range(cursor.saturating_add(1)..).next() {
            let path = self.path(topic.id, format!("{HINT_PREFIX}{place}"));
            let bytes = std::fs::read(&path);
            let sealed = bytes.as_ref().ok().and_then(|bytes| bytes.split_first_chunk());
            let sealed = sealed.filter(|(stored, hint)| **stored == seal(&key, topic.id, hint));
            if let Some(hint) = sealed.and_then(|(_, hint)| decode(hint).ok()) {
                return Ok(Some(hint));
            }
            places.remove(&place);
            if bytes.is_ok() {
                let path = self.folder.set_aside(&path)?;
                self.folder
                    .report(format!("a hint was damaged, and is kept as {}", path.display()))?;
            }
        }
        Ok(None)
    }

    /// From now on, a conviction of this author taints the topic.
    pub fn involve(&self, topic: Topic, author: &Author) -> Result<(), StoreError> {
        self.enter(&mut self.state.lock(), topic, author).map(drop)
    }

    /// Whether more than one author has touched it.
    pub fn is_shared(&self, topic: TopicId) -> bool {
        let is_mark = |name: &str| name.starts_with(AUTHOR_PREFIX).then_some(());
        self.folder.list(&subfolder(topic), is_mark).is_ok_and(|marks| marks.len() > 1)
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
        let mut state = self.state.lock();
        state.listings.remove(&topic);
        let is_hint = |name: &str| (!name.starts_with(AUTHOR_PREFIX)).then_some(());
        let hints = self.folder.list(&subfolder(topic), is_hint)?;
        hints.iter().try_for_each(|(_, path)| self.folder.remove(path))
    }

    /// Deletes all of a topic, the names last.
    pub fn remove(&self, topic: TopicId) -> Result<(), StoreError> {
        self.clear(topic)?;
        self.folder.remove(&self.folder.path(subfolder(topic)))
    }
}
