//! Keeping a store to one coordinator, or to any number of commands that only read it.
//!
//! The file `lock` says who holds the store, and can be locked on a network file system too. But
//! people delete it, so the folder itself is locked as well.

use std::fs::{self, File, TryLockError};
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use super::error::{At, Holder, StoreError};

const FILE: &str = "lock";

#[derive(Debug)]
pub(super) struct Lock {
    root: PathBuf,
    folder: File,
    file: Option<File>,
    holder: Option<Holder>,
}

fn is_taken(attempt: Result<(), TryLockError>) -> bool {
    matches!(attempt, Err(TryLockError::WouldBlock))
}

fn held(root: &Path) -> StoreError {
    let holder = fs::read(root.join(FILE)).ok().and_then(|text| serde_json::from_slice(&text).ok());
    StoreError::Held { path: root.into(), holder }
}

fn lock_file(root: &Path) -> Result<File, StoreError> {
    let path = root.join(FILE);
    let file = File::options().create(true).truncate(false).write(true).mode(0o600).open(&path);
    let file = file.writing(&path)?;
    match file.try_lock() {
        Ok(()) => file.set_len(0).map(|()| file).writing(&path),
        Err(TryLockError::WouldBlock) => Err(held(root)),
        Err(TryLockError::Error(cause)) => Err(StoreError::io("lock", &path, cause)),
    }
}

impl Lock {
    pub fn for_writing(root: &Path) -> Result<Self, StoreError> {
        let folder = File::open(root).reading(root)?;
        if is_taken(folder.try_lock()) {
            // Readers leave the file as the last coordinator wrote it.
            return Err(match folder.try_lock_shared() {
                Ok(()) => StoreError::Held { path: root.into(), holder: None },
                Err(_) => held(root),
            });
        }
        Ok(Self { root: root.into(), folder, file: Some(lock_file(root)?), holder: None })
    }

    pub fn for_reading(root: &Path) -> Result<Self, StoreError> {
        let (folder, file) = (File::open(root).reading(root)?, File::open(root.join(FILE)).ok());
        if [&folder].into_iter().chain(&file).any(|it| is_taken(it.try_lock_shared())) {
            return Err(held(root));
        }
        Ok(Self { root: root.into(), folder, file, holder: None })
    }

    pub fn announce(&mut self, holder: Holder) -> Result<(), StoreError> {
        let text = serde_json::to_vec(self.holder.insert(holder)).expect("it is plain data");
        let written = self.file.iter().try_for_each(|file| file.write_all_at(&text, 0));
        written.writing(&self.root.join(FILE))
    }

    /// Writes the file again if it was deleted, so that other commands can find the holder.
    pub fn renew(&mut self) -> Result<(), StoreError> {
        let Some(holder) = self.holder.as_ref().filter(|_| !self.root.join(FILE).exists()) else {
            return Ok(());
        };
        self.file = Some(lock_file(&self.root)?);
        self.announce(holder.clone())
    }

    pub fn release(&mut self) {
        self.holder = None;
        self.file.iter().chain([&self.folder]).for_each(|it| _ = it.unlock());
    }
}
