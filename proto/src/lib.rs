//! gRPC messages, services and access files.
//!
//! The calls in `gamesweep/v1/sweeps.proto` are promised to users. This crate's Rust API and the
//! workers' protocol are **internal**.

pub mod access;
pub mod access_file;
pub mod address;
pub mod dial;

#[allow(clippy::large_enum_variant, reason = "generated")]
pub mod v1 {
    tonic::include_proto!("gamesweep.v1");

    impl SweepState {
        /// As users see it, such as `running`.
        pub fn name(self) -> String {
            self.as_str_name().trim_start_matches("SWEEP_STATE_").to_lowercase()
        }

        pub fn has_ended(self) -> bool {
            !matches!(self, Self::Running | Self::Waiting | Self::Paused)
        }
    }
}

pub mod internal {
    tonic::include_proto!("gamesweep.internal");
}

/// For the reflection service.
pub const DESCRIPTORS: &[u8] = tonic::include_file_descriptor_set!("descriptors");

/// The version of the workers' protocol.
pub const PROTOCOL: u32 = 3;

/// The release, as workers and citations give it.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Whatever can grow is streamed in chunks of this size, well under tonic's 4 MiB.
pub const CHUNK_BYTES: usize = 256 << 10;

/// The largest result of one shard.
pub const PARTIAL_LIMIT: u64 = 256 << 20;

/// The most threads that one worker may have.
pub const THREAD_LIMIT: u32 = 4096;

/// The longest name of a worker, or label of a sweep, in characters.
pub const NAME_LIMIT: usize = 100;

/// Since 1970, which is how messages give a time.
pub fn milliseconds_now() -> u64 {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64
}

/// Refuses a name that could not be shown on one line of a table or a log.
pub fn check_name(name: &str) -> Result<(), String> {
    if name.trim().is_empty() {
        Err("it is empty".into())
    } else if name.chars().count() > NAME_LIMIT {
        Err(format!("it is longer than {NAME_LIMIT} characters"))
    } else if name.chars().any(char::is_control) {
        Err("it holds a control character".into())
    } else {
        Ok(())
    }
}
