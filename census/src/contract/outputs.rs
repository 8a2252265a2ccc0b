//! Finished stages, as plans and tables read them.

use super::{Blob, Folded, StageKey, decode};

/// Why a plan or a table could not be made.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The engine computes such a stage again.
    #[error("the output of {key} is damaged: {cause}")]
    Damaged { key: StageKey, cause: String },
    #[error("{0}")]
    Failed(String),
    /// Whoever asked for the rows wants no more.
    #[error("the reader has gone")]
    ReaderGone,
}

impl ReadError {
    pub fn damaged(key: &StageKey, cause: impl ToString) -> Self {
        Self::Damaged { key: key.clone(), cause: cause.to_string() }
    }
}

/// The outputs of finished stages, of this sweep or any other.
pub trait Outputs {
    fn length(&self, key: &StageKey) -> Option<u64>;
    fn bytes(&self, key: &StageKey) -> Result<Option<Blob>, ReadError>;
    /// In order.
    fn keys_with_prefix(&self, prefix: &str) -> Vec<StageKey>;

    /// Whether a finished stage was computed from this input. A store that is never damaged need not know.
    fn was_read_by(&self, _input: &StageKey, _reader: &StageKey) -> bool {
        false
    }
}

impl dyn Outputs + '_ {
    pub fn contains(&self, key: &StageKey) -> bool {
        self.length(key).is_some()
    }

    /// The finished stages of one version of a kind, in order.
    pub fn keys_of(&self, name: &str, version: u32) -> Vec<StageKey> {
        self.keys_with_prefix(&format!("{name}/v{version}/"))
    }

    /// The total of a folded stage, if it is finished.
    pub fn folded<K: Folded>(
        &self,
        parameters: &K::Parameters,
    ) -> Result<Option<K::Partial>, ReadError> {
        let key = StageKey::of::<K>(parameters);
        let Some(bytes) = self.bytes(&key)? else { return Ok(None) };
        decode(&bytes).map(Some).map_err(|cause| ReadError::damaged(&key, cause))
    }
}
