//! The store's folder: its format marker, and durable writes into it.

use std::collections::BTreeSet;
use std::fs::{self, DirBuilder, File};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::{NamedTempFile, TempPath};
use tracing::warn;

use super::error::At;
use super::lock::Lock;
use super::{Holder, StoreError};
use crate::ids::Digest;

const FORMAT: u64 = 1;
const MARKER: &str = "gamesweep-store.json";
const TEMPORARY_PREFIX: &str = ".gamesweep-";
const SUBFOLDERS: [&str; 6] = ["stages", "sweeps", "partials", "hints", "quarantine", "temporary"];
const DAMAGED: &str = "damaged";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IfMissing {
    Create,
    Refuse,
    /// Refuses a missing store, but replaces a marker that is damaged or gone.
    Mend,
}

/// What would have gone into a store that is only read.
#[derive(Debug, Default)]
pub(super) struct Unwritten {
    pub findings: Vec<String>,
    set_aside: BTreeSet<String>,
}

/// An open store folder. It is locked until the last clone is dropped.
#[derive(Clone, Debug)]
pub struct Folder {
    root: Arc<Path>,
    lock: Arc<Mutex<Lock>>,
    /// Set if the store is only read. Then nothing is removed or set aside, except in memory.
    pub(super) unwritten: Option<Arc<Mutex<Unwritten>>>,
}

impl Folder {
    pub fn open(root: &Path, if_missing: IfMissing) -> Result<Self, StoreError> {
        if !has_marker(root, if_missing)? {
            let marker = format!("{{\"format\": {FORMAT}}}\n");
            fill(temporary_file(root, 0o666)?, &root.join(MARKER), marker.as_bytes())?;
        }
        let lock = Arc::new(Mutex::new(Lock::for_writing(root)?));
        if gamesweep_platform::is_on_a_network(root) {
            let store = root.display();
            warn!("{store} is on a network file system, whose locks and syncs may not hold");
        }
        let folder = Self { root: root.into(), lock, unwritten: None };
        folder.remove(&folder.path("temporary"))?;
        for name in SUBFOLDERS {
            create_private(&folder.path(name))?;
        }
        sync_folder(root)?;
        Ok(folder)
    }

    /// For a store on a disk that is read-only or full.
    pub fn open_read_only(root: &Path) -> Result<Self, StoreError> {
        has_marker(root, IfMissing::Mend)?;
        let lock = Arc::new(Mutex::new(Lock::for_reading(root)?));
        Ok(Self { root: root.into(), lock, unwritten: Some(Arc::default()) })
    }

    pub fn is_read_only(&self) -> bool {
        self.unwritten.is_some()
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.join(name)
    }

    pub fn announce(&self, holder: Holder) -> Result<(), StoreError> {
        if self.is_read_only() { Ok(()) } else { self.lock.lock().announce(holder) }
    }

    /// The folder stays locked if this fails, so that is no reason to stop.
    pub fn renew_lock(&self) {
        let _ = self.lock.lock().renew();
    }

    /// Lets the next coordinator in, even while readers still hold clones.
    pub fn unlock(&self) {
        self.lock.lock().release();
    }

    pub fn temporary_file(&self) -> Result<NamedTempFile, StoreError> {
        temporary_file(&self.path("temporary"), 0o666)
    }

    /// After a crash the file is whole, or as it was.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), StoreError> {
        fill(self.temporary_file()?, path, bytes)
    }

    /// As [`Self::write`], with mode 0600 from the first byte on.
    pub fn write_secret(&self, path: &Path, bytes: &[u8]) -> Result<(), StoreError> {
        fill(temporary_file(&self.path("temporary"), 0o600)?, path, bytes)
    }

    /// Removes a file or a folder, if it is there.
    pub fn remove(&self, path: &Path) -> Result<(), StoreError> {
        if self.is_read_only() {
            return Ok(());
        }
        match if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) } {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            outcome => outcome.writing(path),
        }
    }

    /// As [`Self::remove`], and no crash brings it back.
    pub fn remove_durably(&self, path: &Path) -> Result<(), StoreError> {
        self.remove(path)?;
        if self.is_read_only() { Ok(()) } else { sync_parent(path) }
    }

    /// A free place for something of this name that is damaged.
    pub(super) fn place_aside(&self, name: &str) -> Result<PathBuf, StoreError> {
        create_private(&self.path(DAMAGED))?;
        Ok(self.path(DAMAGED).join(format!("{name}.{:08x}", fastrand::u32(..))))
    }

    /// Keeps something that is damaged out of the way, and gives its place.
    pub fn set_aside(&self, path: &Path) -> Result<PathBuf, StoreError> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if let Some(unwritten) = &self.unwritten {
            unwritten.lock().set_aside.insert(name.into());
            return Ok(path.into());
        }
        let place = self.place_aside(&name)?;
        fs::rename(path, &place).writing(path)?;
        sync_parent(path)?;
        Ok(place)
    }

    /// All that is set aside, by the name that it had, with its place.
    pub fn damaged(&self) -> Result<Vec<(String, PathBuf)>, StoreError> {
        let mut found = self.list(DAMAGED, |name| Some(name.rsplit_once('.')?.0.to_owned()))?;
        for name in self.unwritten.iter().flat_map(|it| it.lock().set_aside.clone()) {
            found.push((name, self.path(DAMAGED)));
        }
        Ok(found)
    }

    /// The files of a subfolder whose names `parse` accepts. Others are not ours, and are left.
    pub fn list<T>(
        &self,
        subfolder: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Vec<(T, PathBuf)>, StoreError> {
        let path = self.path(subfolder);
        let mut found = Vec::new();
        let entries = match fs::read_dir(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(found),
            entries => entries.reading(&path)?,
        };
        for entry in entries {
            let entry = entry.reading(&path)?;
            found.extend(entry.file_name().to_str().and_then(&parse).map(|id| (id, entry.path())));
        }
        Ok(found)
    }

    /// The bytes of all files in the store.
    pub fn size(&self) -> u64 {
        size_of(&self.root)
    }
}

/// False if one is to be written. The folder is there in either case.
fn has_marker(root: &Path, if_missing: IfMissing) -> Result<bool, StoreError> {
    let path = root.join(MARKER);
    let not_a_store = |cause| Err(StoreError::NotAStore { path: root.into(), cause });
    let damaged = || match if_missing {
        IfMissing::Mend => Ok(false),
        _ => Err(StoreError::IdentityDamaged { store: root.into(), file: MARKER }),
    };
    let is_foreign = |entry: fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        !name.starts_with(TEMPORARY_PREFIX) && name != "lost+found"
    };
    match fs::read(&path) {
        Ok(text) => {
            let marker: serde_json::Value = serde_json::from_slice(&text).unwrap_or_default();
            match marker["format"].as_u64() {
                Some(FORMAT) => Ok(true),
                Some(format) if format > FORMAT => {
                    Err(StoreError::Later { path: root.into(), format })
                }
                _ => damaged(),
            }
        }
        Err(error) if error.kind() == ErrorKind::NotADirectory => not_a_store("it is not a folder"),
        Err(cause) if cause.kind() != ErrorKind::NotFound => {
            Err(StoreError::io("read", &path, cause))
        }
        Err(_) if fs::read_dir(root).into_iter().flatten().flatten().any(is_foreign) => {
            if path.exists() {
                // Another process has made the store just now.
                has_marker(root, if_missing)
            } else if ["stages", "sweeps", "identity"].iter().all(|it| root.join(it).exists()) {
                damaged()
            } else {
                not_a_store("it holds other files")
            }
        }
        Err(_) if if_missing != IfMissing::Create => Err(StoreError::Missing(root.into())),
        Err(_) => {
            let parents = root.parent().map_or(Ok(()), fs::create_dir_all);
            parents.map_err(|cause| StoreError::io("create", root, cause))?;
            create_private(root)?;
            sync_folder(&root.join("..")).ok();
            Ok(false)
        }
    }
}

/// Other users cannot look into a new folder. One that is there keeps its mode.
pub(super) fn create_private(path: &Path) -> Result<(), StoreError> {
    let created = DirBuilder::new().recursive(true).mode(0o700).create(path);
    created.map_err(|cause| StoreError::io("create", path, cause))
}

fn temporary_file(folder: &Path, mode: u32) -> Result<NamedTempFile, StoreError> {
    // Opened here, so that an error keeps its cause and does not quote the temporary name.
    let create =
        |path: &Path| File::options().read(true).write(true).create_new(true).mode(mode).open(path);
    tempfile::Builder::new().prefix(TEMPORARY_PREFIX).make_in(folder, create).writing(folder)
}

fn fill(mut file: NamedTempFile, path: &Path, bytes: &[u8]) -> Result<(), StoreError> {
    file.as_file_mut().write_all(bytes).writing(path)?;
    install(file.into_temp_path(), path)
}

/// Syncs a file, renames it into place, and syncs the folder.
fn install(file: TempPath, path: &Path) -> Result<(), StoreError> {
    move_into_place(file, path)?;
    sync_parent(path)
}

/// Its name is durable only once the folder is synced.
pub(super) fn move_into_place(file: TempPath, path: &Path) -> Result<(), StoreError> {
    File::open(&file).and_then(|file| file.sync_all()).writing(path)?;
    file.persist(path).map_err(|error| error.error).writing(path)
}

pub(super) fn sync_folder(path: &Path) -> Result<(), StoreError> {
    File::open(path).and_then(|folder| folder.sync_all()).writing(path)
}

pub(super) fn sync_parent(path: &Path) -> Result<(), StoreError> {
    path.parent().map_or(Ok(()), sync_folder)
}

pub(super) fn size_of(path: &Path) -> u64 {
    let size = |entry: fs::DirEntry| match entry.metadata() {
        Ok(metadata) if metadata.is_dir() => size_of(&entry.path()),
        metadata => metadata.map_or(0, |metadata| metadata.len()),
    };
    fs::read_dir(path).into_iter().flatten().flatten().map(size).sum()
}

/// A line with the checksum of the rest, and then JSON.
pub(super) fn seal<T: Serialize>(value: &T) -> Vec<u8> {
    let mut text = serde_json::to_vec(value).expect("stored values are plain data");
    text.push(b'\n');
    [format!("{}\n", Digest::of(&text)).into_bytes(), text].concat()
}

pub(super) fn unseal<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    let (checksum, text) = bytes.split_at_checked(65).ok_or("it is cut short")?;
    if checksum != format!("{}\n", Digest::of(text)).as_bytes() {
        return Err("its checksum does not match".into());
    }
    serde_json::from_slice(text).map_err(|error| error.to_string())
}
