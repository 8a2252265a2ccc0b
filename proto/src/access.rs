//! Access files: where a coordinator is, how to recognise it, and a secret for it.

use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// The version of the access files that this release writes.
pub const FORMAT: u32 = 1;

/// The name in every coordinator's certificate. The pin identifies it, so its host may change.
pub const SERVER_NAME: &str = "gamesweep";

const SIZE_LIMIT: u64 = 1 << 20;

/// What a secret allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Owner,
    Worker,
    Reader,
}

impl Role {
    pub const ALL: [Self; 3] = [Self::Owner, Self::Worker, Self::Reader];

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Owner => "access.json",
            Self::Worker => "worker.json",
            Self::Reader => "reader.json",
        }
    }
}

/// Kept out of logs by its `Debug`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Secret(pub String);

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Secret")
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Access {
    pub format: u32,
    pub role: Role,
    /// `HOST:PORT`, tried in order.
    pub addresses: Vec<String>,
    /// PEM. No other certificate is trusted.
    pub certificate: String,
    pub secret: Secret,
}

#[derive(Debug, thiserror::Error)]
pub enum AccessError {
    #[error("cannot read the access file {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: std::io::Error },
    #[error(
        "{} is not an access file: {cause}. `gamesweep serve` writes access.json, worker.json \
         and reader.json into its store",
        path.display()
    )]
    Malformed { path: PathBuf, cause: String },
    #[error("{} has format {format}, from a later gamesweep; upgrade this one", path.display())]
    Later { path: PathBuf, format: u64 },
}

impl Access {
    pub fn read(path: &Path) -> Result<Self, AccessError> {
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(SIZE_LIMIT).read_to_end(&mut bytes))
            .map_err(|cause| AccessError::Unreadable { path: path.into(), cause })?;
        let malformed = |cause: String| AccessError::Malformed { path: path.into(), cause };
        // An editor on the way may have added a byte order mark.
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let value: serde_json::Value = serde_json::from_slice(text)
            .map_err(|error| malformed(format!("it is not JSON in UTF-8 ({error})")))?;
        if let Some(format) = value["format"].as_u64().filter(|&format| format > FORMAT.into()) {
            return Err(AccessError::Later { path: path.into(), format });
        }
        // The error could quote a secret, so only a field's name is passed on.
        let access = Self::deserialize(&value).map_err(|error| match error.to_string() {
            cause if cause.starts_with("missing field") => malformed(cause),
            _ => malformed("a field has the wrong type or value".into()),
        })?;
        access.check().map_err(malformed)?;
        Ok(access)
    }

    fn check(&self) -> Result<(), String> {
        if self.addresses.is_empty() {
            return Err("it lists no address".into());
        }
        crate::dial::credential(self).map_err(|error| error.to_string())?;
        self.addresses.iter().try_for_each(|address| {
            crate::dial::endpoint(self, address).map(drop).map_err(|error| error.to_string())
        })
    }
}
