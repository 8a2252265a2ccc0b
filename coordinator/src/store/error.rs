//! What can go wrong with a store.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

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

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("there is no store at {}; name one with --store, or start one with `gamesweep run`", .0.display())]
    Missing(PathBuf),
    #[error("{} is not a gamesweep store: {cause}; name a store, or a new or empty folder", path.display())]
    NotAStore { path: PathBuf, cause: &'static str },
    #[error("the store {} has format {format}, from a later gamesweep; upgrade this one", path.display())]
    Later { path: PathBuf, format: u64 },
    #[error("another coordinator{} holds the store {}", holder.as_ref().map(|holder| format!(" (process {})", holder.process)).unwrap_or_default(), path.display())]
    Held { path: PathBuf, holder: Option<Holder> },
    #[error("no room left to write {}: {cause}. Nothing acknowledged is lost; make room, and run the same command again", path.display())]
    Full { path: PathBuf, cause: io::Error },
    #[error("cannot {action} {}: {cause}", path.display())]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
    #[error("{} is damaged: {cause}", path.display())]
    Damaged { path: PathBuf, cause: String },
    #[error("the index of the store is damaged ({cause}); `gamesweep rebuild --store {}` replaces it and keeps every finished stage", store.display())]
    IndexDamaged { store: PathBuf, cause: String },
    #[error("the store's {file} is damaged or gone; `gamesweep rebuild --store {}` replaces it and keeps every finished stage", store.display())]
    IdentityDamaged { store: PathBuf, file: &'static str },
    #[error("{0}")]
    Internal(String),
}

impl StoreError {
    pub(super) fn io(action: &'static str, path: &Path, cause: io::Error) -> Self {
        let path = path.to_owned();
        match cause.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                Self::Full { path, cause }
            }
            _ => Self::Io { action, path, cause },
        }
    }

    /// Whether a command that only reads could still get at the store.
    pub fn forbids_writing(&self) -> bool {
        use ErrorKind::{PermissionDenied, ReadOnlyFilesystem};
        match self {
            Self::Io { cause, .. } => matches!(cause.kind(), PermissionDenied | ReadOnlyFilesystem),
            other => matches!(other, Self::Full { .. }),
        }
    }

    pub(super) fn damaged(path: &Path, cause: impl ToString) -> Self {
        Self::Damaged { path: path.to_owned(), cause: cause.to_string() }
    }
}

/// Names the file in an I/O error.
pub(super) trait At<T> {
    fn reading(self, path: &Path) -> Result<T, StoreError>;
    fn writing(self, path: &Path) -> Result<T, StoreError>;
}

impl<T> At<T> for io::Result<T> {
    fn reading(self, path: &Path) -> Result<T, StoreError> {
        self.map_err(|cause| StoreError::io("read", path, cause))
    }

    fn writing(self, path: &Path) -> Result<T, StoreError> {
        self.map_err(|cause| StoreError::io("write to", path, cause))
    }
}
