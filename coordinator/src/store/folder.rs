//! The store's folder: its format marker, its lock, and durable writes into it.

use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::{NamedTempFile, TempPath};

use super::StoreError;
use super::error::At;
use crate::ids::Digest;

const FORMAT: u64 = 1;
const MARKER: &str = "gamesweep-store.json";
const TEMPORARY_PREFIX: &str = ".gamesweep-";
const SUBFOLDERS: [&str; 6] = ["stages", "sweeps", "partials", "hints", "quarantine", "temporary"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IfMissing {
    Create,
    Refuse,
    /// Refuses a missing store, but replaces a damaged marker.
    Mend,
}

/// What the lock file says of the process that holds it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Holder {
    pub process: u32,
    pub address: String,
    /// It holds the store for one short command, so others should wait and not dial it.
    pub brief: bool,
    /// It is a `serve`, which others may expect back at this address.
    pub lasting: bool,
}

/// An open store folder. It is locked until the last clone is dropped.
#[derive(Clone, Debug)]
pub struct Folder {
    root: Arc<Path>,
    lock: Arc<File>,
}

impl Folder {
    pub fn open(root: &Path, if_missing: IfMissing) -> Result<Self, StoreError> {
        check_marker(root, if_missing)?;
        let path = root.join("lock");
        let options = File::options().create(true).truncate(false).write(true).clone();
        let lock = options.open(&path).writing(&path)?;
        match lock.try_lock() {
            Ok(()) => lock.set_len(0).writing(&path)?,
            Err(TryLockError::WouldBlock) => {
                let holder =
                    fs::read(&path).ok().and_then(|text| serde_json::from_slice(&text).ok());
                return Err(StoreError::Held { path: root.into(), holder });
            }
            Err(TryLockError::Error(cause)) => return Err(StoreError::io("lock", &path, cause)),
        }
        warn_of_a_network_file_system(root);
        let folder = Self { root: root.into(), lock: Arc::new(lock) };
        remove_all(&folder.path("temporary"))?;
        for name in SUBFOLDERS {
            fs::create_dir_all(folder.path(name)).writing(root)?;
        }
        sync_folder(root)?;
        Ok(folder)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.join(name)
    }

    pub fn announce(&self, holder: &Holder) -> Result<(), StoreError> {
        self.lock.write_all_at(&json(holder), 0).writing(&self.path("lock"))
    }

    /// Lets the next coordinator in, even while readers still hold clones.
    pub fn unlock(&self) {
        let _ = self.lock.unlock();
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

    /// Keeps something that is damaged out of the way, and gives its new place.
    pub fn set_aside(&self, path: &Path) -> Result<PathBuf, StoreError> {
        let aside = self.path("damaged");
        fs::create_dir_all(&aside).writing(&aside)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let place = aside.join(format!("{name}.{:08x}", fastrand::u32(..)));
        fs::rename(path, &place).writing(path)?;
        sync_parent(path)?;
        Ok(place)
    }

    /// The files of a subfolder whose names `parse` accepts. Others are not ours, and are left.
    pub fn list<T>(
        &self,
        subfolder: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Vec<(T, PathBuf)>, StoreError> {
        let path = self.path(subfolder);
        let mut found = Vec::new();
        for entry in fs::read_dir(&path).reading(&path)? {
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

fn check_marker(root: &Path, if_missing: IfMissing) -> Result<(), StoreError> {
    let path = root.join(MARKER);
    let not_a_store = |cause| StoreError::NotAStore { path: root.into(), cause };
    match fs::read(&path) {
        Ok(text) => {
            let marker: serde_json::Value = serde_json::from_slice(&text).unwrap_or_default();
            match marker["format"].as_u64() {
                Some(FORMAT) => return Ok(()),
                Some(format) if format > FORMAT => {
                    return Err(StoreError::Later { path: root.into(), format });
                }
                _ if if_missing == IfMissing::Mend => {}
                _ => return Err(StoreError::IdentityDamaged { store: root.into(), file: MARKER }),
            }
        }
        Err(error) if error.kind() == ErrorKind::NotADirectory => {
            return Err(not_a_store("it is not a folder"));
        }
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let is_foreign = |entry: fs::DirEntry| {
                let name = entry.file_name().to_string_lossy().into_owned();
                !name.starts_with(TEMPORARY_PREFIX) && name != "lost+found"
            };
            if fs::read_dir(root).into_iter().flatten().flatten().any(is_foreign) {
                // Another process may have made the store just now.
                let again = path.exists().then(|| check_marker(root, if_missing));
                return again.unwrap_or(Err(not_a_store("it holds other files")));
            }
            if if_missing != IfMissing::Create {
                return Err(StoreError::Missing(root.into()));
            }
            fs::create_dir_all(root).map_err(|cause| StoreError::io("create", root, cause))?;
            sync_folder(&root.join("..")).ok();
        }
        Err(cause) => return Err(StoreError::io("read", &path, cause)),
    }
    fill(temporary_file(root, 0o666)?, &path, format!("{{\"format\": {FORMAT}}}\n").as_bytes())
}

fn temporary_file(folder: &Path, mode: u32) -> Result<NamedTempFile, StoreError> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(TEMPORARY_PREFIX).permissions(fs::Permissions::from_mode(mode));
    // The temporary name, which the error would quote, means nothing to a user.
    builder.tempfile_in(folder).map_err(|error| error.kind().into()).writing(folder)
}

fn fill(mut file: NamedTempFile, path: &Path, bytes: &[u8]) -> Result<(), StoreError> {
    file.as_file_mut().write_all(bytes).writing(path)?;
    install(file.into_temp_path(), path)
}

/// Syncs a file, renames it into place, and syncs the folder.
pub(super) fn install(file: TempPath, path: &Path) -> Result<(), StoreError> {
    File::open(&file).and_then(|file| file.sync_all()).writing(path)?;
    file.persist(path).map_err(|error| error.error).writing(path)?;
    sync_parent(path)
}

pub(super) fn sync_folder(path: &Path) -> Result<(), StoreError> {
    File::open(path).and_then(|folder| folder.sync_all()).writing(path)
}

pub(super) fn sync_parent(path: &Path) -> Result<(), StoreError> {
    path.parent().map_or(Ok(()), sync_folder)
}

/// Removes a file or a folder, if it is there.
pub(super) fn remove_all(path: &Path) -> Result<(), StoreError> {
    match if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) } {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        outcome => outcome.writing(path),
    }
}

pub(super) fn size_of(path: &Path) -> u64 {
    let size = |entry: fs::DirEntry| match entry.metadata() {
        Ok(metadata) if metadata.is_dir() => size_of(&entry.path()),
        metadata => metadata.map_or(0, |metadata| metadata.len()),
    };
    fs::read_dir(path).into_iter().flatten().flatten().map(size).sum()
}

pub(super) fn json<T: Serialize>(value: &T) -> Vec<u8> {
    serde_json::to_vec(value).expect("stored values are plain data")
}

/// A line with the checksum of the rest, and then JSON.
pub(super) fn seal<T: Serialize>(value: &T) -> Vec<u8> {
    let text = [json(value), b"\n".to_vec()].concat();
    [format!("{}\n", Digest::of(&text)).into_bytes(), text].concat()
}

pub(super) fn unseal<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    let (checksum, text) = bytes.split_at_checked(65).ok_or("it is cut short")?;
    if checksum != format!("{}\n", Digest::of(text)).as_bytes() {
        return Err("its checksum does not match".into());
    }
    serde_json::from_slice(text).map_err(|error| error.to_string())
}

#[cfg(target_os = "linux")]
fn warn_of_a_network_file_system(root: &Path) {
    // From statfs(2): NFS, SMB, CIFS, SMB2, AFS, Ceph, 9P, Lustre, GPFS.
    const NETWORK_TYPES: [u32; 9] = [
        0x6969,
        0x517b,
        0xff53_4d42,
        0xfe53_4d42,
        0x5346_414f,
        0x00c3_6400,
        0x0102_1997,
        0x0bd0_0bd0,
        0x4750_4653,
    ];
    if rustix::fs::statfs(root).is_ok_and(|found| NETWORK_TYPES.contains(&(found.f_type as u32))) {
        let store = root.display();
        tracing::warn!("{store} is on a network file system, whose locks and syncs may not hold");
    }
}

#[cfg(not(target_os = "linux"))]
fn warn_of_a_network_file_system(_: &Path) {}
