//! What can go wrong on either side of the contract.

use super::StageKey;
use gamesweep_shared::budget::Stop;

/// Parameters that name no sweep. The text quotes the input, gives the cause and shows an example.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadParameters(pub String);

/// Bytes that are not what their stage could have produced.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Malformed(pub String);

/// Why a shard has no partial.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ShardError {
    /// Cancelled or out of memory: neither is stored, nor blamed on the worker.
    #[error(transparent)]
    Stopped(#[from] Stop),
    #[error("malformed input: {0}")]
    Malformed(#[from] Malformed),
    #[error("{0}")]
    Failed(String),
}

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
