//! Hints, by topic, and who has given or taken them.
//!
//! A file holds some hints with their authors' names. It is sealed, and named by the place of the last.
//! Beside the hints is an empty file for each author that touched them. Those stay, since a worker
//! may be found wrong long after its hints have done their harm.

use std::collections::{BTreeMap, BTreeSet, btree_map};
use std::path::PathBuf;
use std::sync::Arc;

use gamesweep_census::encode;
use parking_lot::Mutex;

use super::error::At;
use super::folder::{size_of, sync_parent};
use super::hint_log::{Entry, Hint, HintLog, Taken, Visitor};
use super::{Folder, StoreError};
use crate::ids::{Author, Digest, TopicId};
use crate::provenance::{Convicts, Topic};

const AUTHOR_PREFIX: &str = "by-";
const HINT_PREFIX: &str = "batch-";
/// Apart from the identity, so that revoking the access files spoils no hint.
const KEY_FILE: &str = "hints/key";

#[derive(Default)]
struct State {
    era: u64,
    key: Option<[u8; 32]>,
    logs: BTreeMap<TopicId, HintLog>,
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
    ) -> Result<Option<&'a mut HintLog>, StoreError> {
        if topic.era != state.era {
            return Ok(None);
        }
        let place = || self.folder.path(subfolder(topic.id));
        let log = match state.logs.entry(topic.id) {
            btree_map::Entry::Occupied(entry) => entry.into_mut(),
            btree_map::Entry::Vacant(entry) => {
                std::fs::create_dir_all(place()).writing(&place())?;
                sync_parent(&place())?;
                let files = self.folder.list(&subfolder(topic.id), place_in)?;
                entry.insert(HintLog::new(files.iter().map(|it| it.0).collect(), size_of(&place())))
            }
        };
        if !log.authors.contains(author) {
            let mark = self.path(topic.id, format!("{AUTHOR_PREFIX}{}", Convicts::name(author)));
            if !mark.exists() {
                self.folder.write(&mark, &[])?;
            }
            log.authors.insert(author.clone());
        }
        Ok(Some(log))
    }

    /// Adds a hint, if one is given, and takes the next sound ones after `cursor`.
    pub fn exchange(
        &self,
        topic: Topic,
        visitor: Visitor,
        given: Option<(Vec<u8>, Digest)>,
        cursor: u64,
    ) -> Result<Taken, StoreError> {
        let mut state = self.state.lock();
        let (key, log) = (self.key(&mut state)?, self.enter(&mut state, topic, visitor.author)?);
        let Some(log) = log else { return Ok(Taken::default()) };
        let due = given.map(|(data, digest)| log.add(visitor, data, digest)).unwrap_or_default();
        if let Some(place) = due.last().map(|entry| entry.hint.place) {
            let hints = Vec::from_iter(due.iter().map(|entry| encode(&entry.hint))).concat();
            let path = self.path(topic.id, format!("{HINT_PREFIX}{place}"));
            self.folder.write(&path, &[&seal(&key, topic.id, &hints)[..], &hints].concat())?;
            log.files.insert(place);
        }
        while let Some(place) = log.file_after(cursor) {
            match self.read(&key, topic.id, place)? {
                Some(file) => return Ok(log.take(Some(file), visitor, cursor)),
                None => log.files.remove(&place),
            };
        }
        Ok(log.take(None, visitor, cursor))
    }

    /// A file that was altered is reported and set aside.
    fn read(
        &self,
        key: &[u8; 32],
        topic: TopicId,
        place: u64,
    ) -> Result<Option<Vec<Arc<Entry>>>, StoreError> {
        let path = self.path(topic, format!("{HINT_PREFIX}{place}"));
        let Ok(bytes) = std::fs::read(&path) else { return Ok(None) };
        let sealed = bytes.split_first_chunk();
        let sealed = sealed.filter(|(stored, hints)| **stored == seal(key, topic, hints));
        let Some((_, mut rest)) = sealed else {
            let path = self.folder.set_aside(&path)?;
            self.folder.report(format!("a hint was damaged, and is kept as {}", path.display()))?;
            return Ok(None);
        };
        let mut entries = Vec::new();
        while let Ok((hint, later)) = postcard::take_from_bytes::<Hint>(rest) {
            entries.push(Arc::new(Entry { digest: Digest::of(&hint.data), hint, giver: None }));
            rest = later;
        }
        Ok(Some(entries))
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
        state.logs.remove(&topic);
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
