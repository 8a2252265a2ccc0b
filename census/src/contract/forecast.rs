//! What a sweep is expected to take.

use bytesize::ByteSize;

pub enum Foresight {
    /// This census makes no forecast.
    None,
    /// It rests on the first stages, which are quick and not yet finished.
    Pending,
    Known(Forecast),
}

/// For the whole sweep, from an empty store.
#[derive(Clone, Debug)]
pub struct Forecast {
    pub cpu_seconds: f64,
    /// The part of that which no second thread can share.
    pub serial_seconds: f64,
    /// The least that a worker needs.
    pub memory: u64,
    pub store_bytes: u64,
    /// If the memory that was asked about is too little: the most that would fit, as "--to 91".
    pub fitting: Option<String>,
}

impl Forecast {
    pub fn seconds_on(&self, threads: u32) -> f64 {
        (self.cpu_seconds / f64::from(threads.max(1))).max(self.serial_seconds)
    }

    /// Says so if the sweep is not expected to fit into the memory that was asked about.
    pub fn shortfall(&self, memory: u64) -> Option<String> {
        let (needed, memory) = (ByteSize(self.memory), ByteSize(memory));
        self.fitting.as_ref().map(|fitting| {
            format!(
                "it is expected to need {needed} of memory, and the largest worker has {memory}; \
                 {fitting} should fit"
            )
        })
    }
}
