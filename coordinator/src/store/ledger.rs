//! The results of an unfinished stage, copied from the index so that any thread can read them.

use std::path::PathBuf;

use gamesweep_census::decode;
use serde::{Deserialize, Serialize};

use super::StoreError;
use super::error::At;
use super::folder::size_of;
use crate::ids::Digest;
use crate::provenance::{Convicts, Record};

pub type Shard = (Record, Vec<u8>);

#[derive(Serialize, Deserialize)]
pub enum Entry {
    Inline(Record, Vec<u8>),
    /// The partial is a file of its own.
    Filed(Record),
    /// A file of consecutive shards, by its digest. It stands or falls as one.
    Bundle(Digest),
}

pub struct Ledger {
    /// In order, each with its key. `None` if it is damaged.
    pub(super) entries: Vec<(Vec<u8>, Option<Entry>)>,
    /// The folder of the files that they name.
    pub(super) partials: PathBuf,
}

impl Ledger {
    /// Whether reading it takes more than about a millisecond.
    pub fn is_long(&self) -> bool {
        self.entries.len() >= 1024 || size_of(&self.partials) >= 1 << 20
    }

    /// Gives the sound records in order, with their partials, and returns the keys of the others:
    /// those that are damaged, overlap an earlier one, or rest on a convict's word.
    pub fn read(
        &self,
        convicts: &Convicts,
        mut visit: impl FnMut(&Record, &[u8]) -> Result<(), StoreError>,
    ) -> Result<Vec<Vec<u8>>, StoreError> {
        let (mut unsound, mut covered) = (Vec::new(), 0);
        for (key, entry) in &self.entries {
            let shards = self.shards(entry)?;
            let end = shards.iter().try_fold(covered, |covered, (record, partial)| {
                let is_sound = record.units.start >= covered
                    && !record.units.is_empty()
                    && record.digest == Digest::of(partial)
                    && record.is_trusted(convicts);
                is_sound.then_some(record.units.end)
            });
            match end.filter(|_| !shards.is_empty()) {
                Some(end) => {
                    covered = end;
                    shards.iter().try_for_each(|(record, partial)| visit(record, partial))?;
                }
                None => unsound.push(key.clone()),
            }
        }
        Ok(unsound)
    }

    /// Empty if the entry is damaged, or its file is gone.
    fn shards(&self, entry: &Option<Entry>) -> Result<Vec<Shard>, StoreError> {
        Ok(match entry {
            None => Vec::new(),
            Some(Entry::Inline(record, partial)) => vec![(record.clone(), partial.clone())],
            Some(Entry::Filed(record)) => {
                Vec::from_iter(self.file(record.digest)?.map(|bytes| (record.clone(), bytes)))
            }
            Some(Entry::Bundle(digest)) => {
                let bytes = self.file(*digest)?.filter(|bytes| Digest::of(bytes) == *digest);
                bytes.and_then(|bytes| decode(&bytes).ok()).unwrap_or_default()
            }
        })
    }

    fn file(&self, digest: Digest) -> Result<Option<Vec<u8>>, StoreError> {
        let path = self.partials.join(digest.to_string());
        match std::fs::read(&path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
            bytes => bytes.reading(&path).map(Some),
        }
    }
}
