//! Reading an access file, and refusing one that could never be dialled.

use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::access::{Access, FORMAT};
use crate::dial;

const SIZE_LIMIT: u64 = 1 << 20;
const FIELDS: [&str; 5] = ["format", "role", "addresses", "certificate", "secret"];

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
        let missing = FIELDS.iter().find(|field| value.is_object() && value.get(field).is_none());
        // serde's own error could quote a secret.
        let access = Self::deserialize(&value).map_err(|_| match missing {
            Some(field) => malformed(format!("missing field `{field}`")),
            None => malformed("a field has the wrong type or value".into()),
        })?;
        access.check().map_err(malformed)?;
        Ok(access)
    }

    fn check(&self) -> Result<(), String> {
        if self.addresses.is_empty() {
            return Err("it lists no address".into());
        }
        dial::credential(self).map_err(|error| error.to_string())?;
        self.addresses.iter().try_for_each(|address| {
            dial::endpoint(self, address).map(drop).map_err(|error| error.to_string())
        })
    }
}
