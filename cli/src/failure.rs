//! Failures, each with its exit code.

use std::fmt::Display;
use std::io;

use gamesweep_census::BadParameters;
use gamesweep_coordinator::CoordinatorError;
use gamesweep_coordinator::store::StoreError;
use gamesweep_proto::access_file::AccessError;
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

/// The causes after which a command may try again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    LostCoordinator,
    /// The coordinator has set that stage aside by now.
    DamagedStage,
    DeniedLogin,
}

#[derive(Debug)]
pub struct Failure {
    pub exit: Exit,
    pub message: String,
    pub cause: Option<Cause>,
}

impl Failure {
    pub fn new(exit: Exit, message: impl Display) -> Self {
        Self { exit, message: message.to_string(), cause: None }
    }

    pub fn failed(message: impl Display) -> Self {
        Self::new(Exit::Failed, message)
    }

    pub fn bad_input(message: impl Display) -> Self {
        Self::new(Exit::BadInput, message)
    }

    pub fn caused_by(cause: Cause, message: impl Display) -> Self {
        Self { cause: Some(cause), ..Self::failed(message) }
    }

    pub fn lost(status: &Status) -> Self {
        let message = format!("lost the coordinator: {}", status.message());
        Self::caused_by(Cause::LostCoordinator, message)
    }

    /// A failed write to standard output.
    pub fn printing(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::new(Exit::ReaderGone, error),
            io::ErrorKind::InvalidInput if error.raw_os_error().is_none() => Self::bad_input(error),
            _ => Self::failed(format!("cannot write the results: {error}")),
        }
    }
}

impl From<Status> for Failure {
    fn from(status: Status) -> Self {
        match status.code() {
            Code::InvalidArgument | Code::NotFound => Self::bad_input(status.message()),
            Code::Unavailable | Code::Unknown | Code::Cancelled => Self::lost(&status),
            Code::DataLoss => Self::caused_by(Cause::DamagedStage, status.message()),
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
