//! The coordinator's latest warnings. They tell of faults that no sweep is stuck on, such as a lost
//! worker or a shard that failed once.

use std::collections::VecDeque;
use std::fmt::{Debug, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Serialize;
use tracing::field::{Field, Visit};
use tracing::{Event, Subscriber};
use tracing_subscriber::layer::{Context, Layer};

use crate::text::elided;

const KEPT: usize = 50;
const DETAIL_CHARACTERS: usize = 500;

static LATEST: Mutex<Latest> = Mutex::new(Latest { total: 0, warnings: VecDeque::new() });

#[derive(Clone)]
pub struct Latest {
    /// Since the process began.
    pub total: u64,
    /// The newest first.
    pub warnings: VecDeque<Warning>,
}

#[derive(Clone, Default, Serialize)]
pub struct Warning {
    /// In seconds since 1970.
    time: u64,
    message: String,
    details: String,
}

/// The layer of the log that keeps them, whatever `--log` says.
pub struct Warnings;

fn lock() -> MutexGuard<'static, Latest> {
    LATEST.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn latest() -> Latest {
    lock().clone()
}

impl<S: Subscriber> Layer<S> for Warnings {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let time = gamesweep_proto::milliseconds_now() / 1000;
        let mut warning = Warning { time, ..Warning::default() };
        event.record(&mut warning);
        let mut latest = lock();
        latest.total += 1;
        latest.warnings.push_front(warning);
        latest.warnings.truncate(KEPT);
    }
}

impl Visit for Warning {
    fn record_str(&mut self, field: &Field, value: &str) {
        let value = elided(value, DETAIL_CHARACTERS);
        if field.name() == "message" {
            self.message = value;
        } else {
            let separator = if self.details.is_empty() { "" } else { ", " };
            let _ = write!(self.details, "{separator}{field}: {value}");
        }
    }

    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        self.record_str(field, &format!("{value:?}"));
    }
}
