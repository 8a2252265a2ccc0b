//! What can go wrong on either side of the contract.

use gamesweep_shared::budget::Stop;
use gamesweep_shared::{octal, partizan};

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

pub fn bad(cause: impl ToString) -> BadParameters {
    BadParameters(cause.to_string())
}

pub fn malformed(cause: impl ToString) -> Malformed {
    Malformed(cause.to_string())
}

pub fn require(holds: bool, otherwise: impl ToString) -> Result<(), Malformed> {
    if holds { Ok(()) } else { Err(malformed(otherwise)) }
}

impl From<octal::Error> for ShardError {
    fn from(error: octal::Error) -> Self {
        match error {
            octal::Error::Stopped(stop) => Self::Stopped(stop),
            refusal => Self::Failed(refusal.to_string()),
        }
    }
}

impl From<partizan::Error> for ShardError {
    fn from(error: partizan::Error) -> Self {
        match error {
            partizan::Error::Stopped(stop) => Self::Stopped(stop),
            error => Self::Failed(error.to_string()),
        }
    }
}
