//! Ctrl-C and SIGTERM.

use std::time::Duration;

use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::oneshot;

use crate::failure::{Exit, Failure};

/// A command gets this long to stop by itself. The store is safe against any sudden end.
const GRACE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    Interrupt,
    Terminate,
}

impl Signal {
    /// For `serve` and `work`, whose ordinary end is SIGTERM.
    pub fn as_end_of_service(self) -> Result<(), Failure> {
        match self {
            Self::Terminate => Ok(()),
            Self::Interrupt => Err(Failure::new(Exit::Interrupted, "interrupted")),
        }
    }
}

/// Gives the first signal. A second one, or the end of the grace, ends the process.
pub fn listen() -> Result<impl Future<Output = Signal>, Failure> {
    let mut interrupts = signal(SignalKind::interrupt()).map_err(Failure::failed)?;
    let mut terminations = signal(SignalKind::terminate()).map_err(Failure::failed)?;
    // With a handler, a write past `ulimit -f` fails as on a full disk, and does not kill us.
    let file_too_large = SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw());
    drop(signal(file_too_large).map_err(Failure::failed)?);
    let (sender, first) = oneshot::channel();
    tokio::spawn(async move {
        let mut next = async || {
            tokio::select! {
                _ = interrupts.recv() => Signal::Interrupt,
                _ = terminations.recv() => Signal::Terminate,
            }
        };
        let _ = sender.send(next().await);
        let _ = tokio::time::timeout(GRACE, next()).await;
        std::process::exit(Exit::Interrupted as i32);
    });
    Ok(async { first.await.unwrap_or(Signal::Terminate) })
}
