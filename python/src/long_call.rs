//! Calls that may take long: they leave the GIL, show progress, and stop on Ctrl-C.

use std::fmt::Display;
use std::sync::LazyLock;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use gamesweep_shared::budget::{Budget, Stop};
use gamesweep_shared::{octal, partizan};
use parking_lot::Mutex;
use pyo3::exceptions::{PyException, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

/// Solvers recurse. Only the pages that they touch are ever allocated.
const STACK_BYTES: usize = 256 << 20;
const POLL: Duration = Duration::from_millis(50);
const FIRST_PROGRESS: Duration = Duration::from_secs(2);

/// All objects together may take four fifths of the memory that was free at the first call.
static MEMORY: LazyLock<Budget> =
    LazyLock::new(|| Budget::with_memory(gamesweep_platform::free_memory() / 5 * 4));

pyo3::create_exception!(
    gamesweep,
    LimitReached,
    PyException,
    "Memory or effort ran out. For a sweep, `result` holds what was finished."
);

pub fn bad_input(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub enum Failure {
    BadInput(String),
    Limit(String),
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Limit(stop.to_string())
    }
}

impl From<octal::Error> for Failure {
    fn from(error: octal::Error) -> Self {
        Self::Limit(error.to_string())
    }
}

impl From<partizan::Error> for Failure {
    fn from(error: partizan::Error) -> Self {
        Self::Limit(error.to_string())
    }
}

impl From<partizan::ParseError> for Failure {
    fn from(error: partizan::ParseError) -> Self {
        error.stop().map_or_else(|| Self::BadInput(error.to_string()), Self::from)
    }
}

/// Does `work` on the `cache`, on a thread of its own. Calls on one cache take turns.
pub fn long_call<C: Send, T: Send>(
    python: Python,
    cache: &Mutex<C>,
    work: impl FnOnce(&mut C, &Budget) -> Result<T, Failure> + Send,
) -> PyResult<T> {
    let (budget, (sender, answers)) = (&MEMORY.sibling(), channel());
    let locked = move || loop {
        budget.advance(0)?;
        if let Some(mut cache) = cache.try_lock_for(POLL) {
            return work(&mut cache, budget);
        }
    };
    python.detach(move || {
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            thread.spawn_scoped(scope, move || sender.send(locked()).is_ok())?;
            let mut progress = Progress { started: Instant::now(), next: FIRST_PROGRESS };
            let answer = loop {
                match answers.recv_timeout(POLL) {
                    Ok(Ok(answer)) => break Ok(answer),
                    Ok(Err(Failure::BadInput(cause))) => break Err(bad_input(cause)),
                    Ok(Err(Failure::Limit(cause))) => break Err(LimitReached::new_err(cause)),
                    Err(RecvTimeoutError::Disconnected) => {
                        break Err(PyRuntimeError::new_err("the solver stopped"));
                    }
                    Err(RecvTimeoutError::Timeout) => {}
                }
                if let Err(interrupt) = Python::attach(|python| progress.show(python, budget)) {
                    budget.cancel();
                    break Err(interrupt);
                }
            };
            progress.end();
            answer
        })
    })
}

/// One line that is written over, on Python's standard error, which a notebook shows.
struct Progress {
    started: Instant,
    next: Duration,
}

impl Progress {
    /// It fails on Ctrl-C.
    fn show(&mut self, python: Python, budget: &Budget) -> PyResult<()> {
        python.check_signals()?;
        let elapsed = self.started.elapsed();
        if elapsed < self.next {
            return Ok(());
        }
        self.next = elapsed + (elapsed / 20).max(Duration::from_secs(1));
        let (steps, mebibytes) = (budget.progress(), budget.memory_used() >> 20);
        write(
            python,
            &format!("\r[{} s] {steps} steps, {mebibytes} MiB of memory", elapsed.as_secs()),
        )
    }

    fn end(self) {
        if self.next > FIRST_PROGRESS {
            let _ = Python::attach(|python| write(python, "\n"));
        }
    }
}

fn write(python: Python, text: &str) -> PyResult<()> {
    let stderr = python.import("sys")?.getattr("stderr")?;
    if !stderr.is_none() {
        stderr.call_method1("write", (text,))?;
        stderr.call_method0("flush")?;
    }
    Ok(())
}
