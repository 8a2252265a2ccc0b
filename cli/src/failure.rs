//! Failures, each with its exit code.

use std::fmt::Display;
use std::io;

use gamesweep_census::BadParameters;
use gamesweep_coordinator::CoordinatorError;
use gamesweep_coordinator::store::StoreError;
use gamesweep_proto::access::AccessError;
use gamesweep_proto::dial::DialError;
use gamesweep_shared::budget::Stop;
use tonic::{Code, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// Standard output was closed, as by `head`. That is no fault.
    ReaderGone = 0,
    Failed = 1,
    BadInput = 2,
    /// Out of memory or effort, with what was finished printed.
    Limit = 3,
    Interrupted = 130,
}

#[derive(Debug)]
pub struct Failure {
    pub exit: Exit,
    pub message: String,
    /// The connection broke, so another try may do better.
    pub is_lost: bool,
}

impl Failure {
    pub fn new(exit: Exit, message: impl Display) -> Self {
        Self { exit, message: message.to_string(), is_lost: false }
    }

    pub fn failed(message: impl Display) -> Self {
        Self::new(Exit::Failed, message)
    }

    pub fn bad_input(message: impl Display) -> Self {
        Self::new(Exit::BadInput, message)
    }

    pub fn lost(status: &Status) -> Self {
        Self {
            is_lost: true,
            ..Self::failed(format!("lost the coordinator: {}", status.message()))
        }
    }

    /// A failed write to standard output.
    pub fn printing(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::new(Exit::ReaderGone, error),
            _ => Self::failed(format!("cannot write the results: {error}")),
        }
    }
}

impl From<Status> for Failure {
    fn from(status: Status) -> Self {
        match status.code() {
            Code::InvalidArgument | Code::NotFound => Self::bad_input(status.message()),
            Code::Unavailable | Code::Unknown | Code::Cancelled => Self::lost(&status),
            _ => Self::failed(status.message()),
        }
    }
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Missing(_) | StoreError::NotAStore { .. } => Self::bad_input(error),
            StoreError::Held { ref path, .. } => Self::failed(format!(
                "{error}; stop it, or hand it the sweep with `gamesweep submit ... --wait --store {}`",
                path.display()
            )),
            _ => Self::failed(error),
        }
    }
}

impl From<CoordinatorError> for Failure {
    fn from(error: CoordinatorError) -> Self {
        match error {
            CoordinatorError::Store(error) => error.into(),
            _ => Self::failed(error),
        }
    }
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Cancelled => Self::new(Exit::Interrupted, "interrupted"),
            _ => Self::new(Exit::Limit, format!("{stop}; allow more with --memory")),
        }
    }
}

impl From<AccessError> for Failure {
    fn from(error: AccessError) -> Self {
        Self::bad_input(error)
    }
}

impl From<BadParameters> for Failure {
    fn from(error: BadParameters) -> Self {
        Self::bad_input(error)
    }
}

impl From<DialError> for Failure {
    fn from(error: DialError) -> Self {
        Self::failed(error)
    }
}
