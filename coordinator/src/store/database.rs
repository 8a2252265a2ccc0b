//! sled, made durable and made to fail cleanly.

use std::fs::File;
use std::io::ErrorKind;
use std::ops::Range;
use std::time::Duration;

use rustix::io::Errno;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::error::At;
use super::folder::{remove_all, sync_folder};
use super::{Folder, StoreError};

const CACHE_BYTES: u64 = 4 << 20;
const CHECKSUM_BYTES: usize = 8;
/// sled moves pages of larger values into files that it never syncs.
pub const VALUE_LIMIT: usize = 4096;

pub struct Database {
    folder: Folder,
    sled: sled::Db,
    /// sled's own flush is not an fsync.
    file: File,
    batch: Option<sled::Batch>,
}

pub struct Item {
    pub key: sled::IVec,
    value: sled::IVec,
}

impl Item {
    /// `None` if it is damaged.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        let (sum, bytes) = self.value.split_at_checked(CHECKSUM_BYTES)?;
        (sum == checksum(&self.key, bytes)).then(|| postcard::from_bytes(bytes).ok())?
    }
}

fn checksum(key: &[u8], value: &[u8]) -> [u8; CHECKSUM_BYTES] {
    let hash = blake3::Hasher::new().update(key).update(value).finalize();
    std::array::from_fn(|index| hash.as_bytes()[index])
}

impl Database {
    pub fn open(folder: &Folder) -> Result<Self, StoreError> {
        let path = folder.path("index");
        if !path.exists() {
            // Made aside, since sled cannot open an index whose making was cut short.
            let new = folder.path("temporary").join("index");
            let sled = start(folder, &new)?;
            guard(folder, || sled.flush())?;
            drop(sled);
            for name in ["conf", "db", "."] {
                sync_folder(&new.join(name))?;
            }
            std::fs::rename(&new, &path).writing(&path)?;
            sync_folder(folder.root())?;
        }
        let sled = start(folder, &path)?;
        let file = File::open(path.join("db")).reading(&path)?;
        Ok(Self { folder: folder.clone(), sled, file, batch: None })
    }

    /// Reads every item and writes one, to meet any damage that use would meet.
    pub fn exercise(mut self) -> Result<(), StoreError> {
        self.scan(Vec::new()..vec![u8::MAX; 64]).try_for_each(|item| item.map(drop))?;
        let unused = [u8::MAX; 64];
        self.put(unused.to_vec(), &());
        self.commit()?;
        self.delete(&unused);
        self.commit()
    }

    /// Replaces the database by an empty one, since sled hardly ever shrinks its file.
    pub fn start_afresh(&mut self) -> Result<(), StoreError> {
        let (path, old) = (self.folder.path("index"), self.folder.path("temporary").join("old"));
        std::fs::rename(&path, &old).writing(&path)?;
        *self = Self::open(&self.folder)?;
        remove_all(&old)
    }

    pub fn put<T: Serialize>(&mut self, key: Vec<u8>, value: &T) {
        let bytes = gamesweep_shared::census::encode(value);
        let value = [&checksum(&key, &bytes)[..], &bytes].concat();
        debug_assert!(value.len() <= VALUE_LIMIT);
        self.batch.get_or_insert_default().insert(key, value);
    }

    pub fn delete(&mut self, key: &[u8]) {
        self.batch.get_or_insert_default().remove(key);
    }

    /// Makes every `put` and `delete` since the last commit durable: all of them, or none.
    pub fn commit(&mut self) -> Result<(), StoreError> {
        let Some(batch) = self.batch.take() else { return Ok(()) };
        guard(&self.folder, || self.sled.apply_batch(batch).and_then(|()| self.sled.flush()))?;
        self.file.sync_all().writing(&self.folder.path("index"))
    }

    /// Committed items, in order of their keys.
    pub fn scan(
        &self,
        keys: Range<Vec<u8>>,
    ) -> impl Iterator<Item = Result<Item, StoreError>> + use<> {
        let (folder, mut items) = (self.folder.clone(), self.sled.range(keys));
        std::iter::from_fn(move || {
            let item = guard(&folder, || items.next().transpose()).transpose()?;
            Some(item.map(|(key, value)| Item { key, value }))
        })
    }
}

fn start(folder: &Folder, path: &std::path::Path) -> Result<sled::Db, StoreError> {
    let config = sled::Config::new().path(path).cache_capacity(CACHE_BYTES).flush_every_ms(None);
    guard(folder, || {
        // We hold the store's lock, so sled's can only be held by its threads winding down.
        for _ in 0..400 {
            match config.open() {
                Err(error) if error.to_string().contains("could not acquire lock") => {
                    std::thread::sleep(Duration::from_millis(5));
                }
                outcome => return outcome,
            }
        }
        config.open()
    })
}

/// Turns sled's errors, and the panics that damage can cause in it, into ours.
fn guard<T>(folder: &Folder, call: impl FnOnce() -> sled::Result<T>) -> Result<T, StoreError> {
    let damaged = |cause| StoreError::IndexDamaged { store: folder.root().into(), cause };
    match crate::panics::contain(call).map_err(damaged)? {
        Ok(value) => Ok(value),
        Err(sled::Error::Io(cause))
            if Errno::from_io_error(&cause) != Some(Errno::IO)
                && !matches!(
                    cause.kind(),
                    ErrorKind::InvalidData
                        | ErrorKind::InvalidInput
                        | ErrorKind::UnexpectedEof
                        | ErrorKind::NotFound
                        | ErrorKind::Other
                ) =>
        {
            let cause = if cause.raw_os_error().is_some() { cause } else { cause.kind().into() };
            Err(StoreError::io("write to", &folder.path("index"), cause))
        }
        Err(error) => Err(damaged(error.to_string())),
    }
}
