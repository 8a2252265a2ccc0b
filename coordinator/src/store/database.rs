//! sled, made durable and made to fail cleanly.
//!
//! sled takes damage in its log for the end of the log, and drops what follows without a word. So
//! each commit stores a sum of all items and a count of commits, and the count goes into a file of
//! its own too.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::Path;
use std::time::Duration;

use rustix::io::Errno;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::error::At;
use super::folder::{create_private, sync_folder};
use super::{Folder, StoreError};

const CACHE_BYTES: u64 = 4 << 20;
const CHECKSUM_BYTES: usize = 8;
/// sled moves pages of larger values into files that it never syncs.
pub const VALUE_LIMIT: usize = 4096;
const COUNT_FILE: &str = "index-commits";
/// It comes after the keys of all stages.
const CONTENTS_KEY: [u8; 32] = [u8::MAX; 32];
const LOSS: &str = "shards of unfinished stages may be lost, and will be computed again";

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Contents {
    commits: u64,
    /// The exclusive or of the checksums of all other items.
    sum: u64,
}

pub struct Database {
    folder: Folder,
    sled: sled::Db,
    /// sled's own flush is not an fsync.
    file: File,
    contents: Contents,
    /// With `None` for a deletion.
    batch: BTreeMap<Vec<u8>, Option<Vec<u8>>>,
    /// Where the database is, if it is a copy.
    _copy: Option<TempDir>,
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

fn with_checksum<T: Serialize>(key: &[u8], value: &T) -> Vec<u8> {
    let bytes = gamesweep_census::encode(value);
    [&checksum(key, &bytes)[..], &bytes].concat()
}

fn checksum_in(value: &[u8]) -> u64 {
    value.first_chunk().map_or(0, |&bytes| u64::from_le_bytes(bytes))
}

/// At least so many commits were durable. The file holds the count and its complement.
fn counted_commits(folder: &Folder) -> u64 {
    let bytes = fs::read(folder.path(COUNT_FILE)).unwrap_or_default();
    match bytes.as_chunks().0.iter().map(|&it| u64::from_le_bytes(it)).collect::<Vec<_>>()[..] {
        [count, complement] if count == !complement => count,
        _ => 0,
    }
}

fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy_folder(&from, &to)?;
        } else {
            // Not `fs::copy`, which would keep a mode that forbids writing.
            io::copy(&mut File::open(from)?, &mut File::create(to)?)?;
        }
    }
    Ok(())
}

impl Database {
    pub fn open(folder: &Folder) -> Result<Self, StoreError> {
        if folder.is_read_only() {
            // The system's temporary folder may be on the disk that is full.
            return Self::open_to_read(folder, &std::env::temp_dir()).or_else(|error| {
                let copy = |place: &str| Self::open_to_read(folder, place.as_ref()).ok();
                gamesweep_platform::FOLDER_IN_MEMORY.and_then(copy).ok_or(error)
            });
        }
        let (path, counted) = (folder.path("index"), counted_commits(folder));
        if !path.exists() {
            if counted > 0 {
                folder.report(format!("the index was gone; {LOSS}"))?;
            }
            Self::create(folder, &path)?;
        } else if counted > 0 && !Self::copy(folder, &folder.path("temporary"))?.1 {
            // Tried on a copy, since opening it overwrites all that follows the damage.
            let place = folder.place_aside("index")?;
            copy_folder(&path, &place).writing(&place)?;
            folder.report(format!(
                "the index was damaged, and is kept as {}; {LOSS}",
                place.display()
            ))?;
        }
        let (mut database, is_whole) = Self::at(folder, &path, None)?;
        if !is_whole {
            database.write_batch()?;
        }
        Ok(database)
    }

    /// Made aside, since sled cannot open an index whose making was cut short.
    fn create(folder: &Folder, path: &Path) -> Result<(), StoreError> {
        let new = folder.path("temporary").join("index");
        create_private(&new)?;
        let sled = start(folder, &new)?;
        guard(folder, || sled.flush())?;
        drop(sled);
        for name in ["conf", "db", "."] {
            sync_folder(&new.join(name))?;
        }
        fs::rename(&new, path).writing(path)?;
        sync_folder(folder.root())
    }

    /// No damage in the index keeps the finished stages from being read.
    fn open_to_read(folder: &Folder, place: &Path) -> Result<Self, StoreError> {
        let (database, is_whole) = match Self::copy(folder, place) {
            Err(StoreError::IndexDamaged { .. }) => {
                let empty = tempfile::tempdir_in(place).writing(place)?;
                (Self::at(folder, &empty.path().join("index"), Some(empty))?.0, false)
            }
            outcome => outcome?,
        };
        if !is_whole {
            folder.report(format!("the index is damaged; {LOSS}"))?;
        }
        Ok(database)
    }

    /// Opens a copy of the index, in a folder under `place` that goes with it.
    fn copy(folder: &Folder, place: &Path) -> Result<(Self, bool), StoreError> {
        let (copy, index) = (tempfile::tempdir_in(place).writing(place)?, folder.path("index"));
        let path = copy.path().join("index");
        create_private(&path)?;
        if index.exists() {
            copy_folder(&index, &path).map_err(|cause| StoreError::io("copy", &index, cause))?;
        }
        Self::at(folder, &path, Some(copy))
    }

    /// Also says whether it holds all that was committed.
    fn at(
        folder: &Folder,
        path: &Path,
        _copy: Option<TempDir>,
    ) -> Result<(Self, bool), StoreError> {
        let sled = start(folder, path)?;
        let file = File::open(path.join("db")).reading(path)?;
        let contents = Contents { commits: counted_commits(folder), sum: 0 };
        let mut database =
            Self { folder: folder.clone(), sled, file, contents, batch: BTreeMap::new(), _copy };
        for item in database.scan(Vec::new()..CONTENTS_KEY.into()) {
            database.contents.sum ^= checksum_in(&item?.value);
        }
        let stored = database.get(&CONTENTS_KEY)?.and_then(|item| item.read::<Contents>());
        let Contents { commits, sum } =
            stored.unwrap_or(Contents { commits: 0, ..database.contents });
        let is_whole = commits >= database.contents.commits && sum == database.contents.sum;
        database.contents.commits = database.contents.commits.max(commits);
        Ok((database, is_whole))
    }

    /// Reads every item and writes one, to meet any damage that use would meet.
    pub fn exercise(mut self) -> Result<(), StoreError> {
        self.scan(Vec::new()..vec![u8::MAX; 64]).try_for_each(|item| item.map(drop))?;
        let unused = [u8::MAX; 24];
        self.put(unused.to_vec(), &());
        self.commit()?;
        self.delete(&unused);
        self.commit()
    }

    /// Replaces the database by an empty one, since sled hardly ever shrinks its file.
    pub fn start_afresh(&mut self) -> Result<(), StoreError> {
        let (path, old) = (self.folder.path("index"), self.folder.path("temporary").join("old"));
        self.folder.remove_durably(&self.folder.path(COUNT_FILE))?;
        fs::rename(&path, &old).writing(&path)?;
        *self = Self::open(&self.folder)?;
        self.folder.remove(&old)
    }

    pub fn put<T: Serialize>(&mut self, key: Vec<u8>, value: &T) {
        let value = with_checksum(&key, value);
        debug_assert!(value.len() <= VALUE_LIMIT);
        self.batch.insert(key, Some(value));
    }

    pub fn delete(&mut self, key: &[u8]) {
        self.batch.insert(key.into(), None);
    }

    /// Makes every `put` and `delete` since the last commit durable: all of them, or none.
    pub fn commit(&mut self) -> Result<(), StoreError> {
        if self.batch.is_empty() { Ok(()) } else { self.write_batch() }
    }

    fn write_batch(&mut self) -> Result<(), StoreError> {
        let mut batch = sled::Batch::default();
        for (key, value) in std::mem::take(&mut self.batch) {
            let old = self.get(&key)?.map_or(0, |item| checksum_in(&item.value));
            self.contents.sum ^= old ^ value.as_deref().map_or(0, checksum_in);
            match value {
                Some(value) => batch.insert(key, value),
                None => batch.remove(key),
            }
        }
        self.contents.commits += 1;
        batch.insert(&CONTENTS_KEY, with_checksum(&CONTENTS_KEY, &self.contents));
        guard(&self.folder, || self.sled.apply_batch(batch).and_then(|()| self.sled.flush()))?;
        self.file.sync_all().writing(&self.folder.path("index"))?;
        if self.folder.is_read_only() {
            return Ok(());
        }
        // It is not synced: a count that lags behind only notices less.
        let (path, count) = (self.folder.path(COUNT_FILE), self.contents.commits);
        let file = File::options().create(true).truncate(false).write(true).mode(0o600).open(&path);
        let bytes = [count, !count].map(u64::to_le_bytes);
        file.and_then(|file| file.write_all_at(bytes.as_flattened(), 0)).writing(&path)
    }

    /// The item, as it was last committed.
    pub fn get(&self, key: &[u8]) -> Result<Option<Item>, StoreError> {
        let value = guard(&self.folder, || self.sled.get(key))?;
        Ok(value.map(|value| Item { key: key.into(), value }))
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

fn start(folder: &Folder, path: &Path) -> Result<sled::Db, StoreError> {
    // We hold the store's lock, so sled's can only be held by its threads winding down.
    if let Ok(file) = File::options().write(true).open(path.join("db")) {
        let is_held = |_: &u32| matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock));
        (0..400).take_while(is_held).for_each(|_| std::thread::sleep(Duration::from_millis(5)));
        let _ = file.unlock();
    }
    let config = sled::Config::new().path(path).cache_capacity(CACHE_BYTES).flush_every_ms(None);
    guard(folder, || config.open())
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
