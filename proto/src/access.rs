//! Access files: where a coordinator is, how to recognise it, and a secret for it.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The version of the access files that this release writes.
pub const FORMAT: u32 = 1;

/// The name in every coordinator's certificate. The pin identifies it, so its host may change.
pub const SERVER_NAME: &str = "gamesweep";

/// What a secret allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Owner,
    Worker,
    Reader,
}

impl Role {
    pub const ALL: [Self; 3] = [Self::Owner, Self::Worker, Self::Reader];

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Owner => "access.json",
            Self::Worker => "worker.json",
            Self::Reader => "reader.json",
        }
    }
}

/// Kept out of logs by its `Debug`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Secret(pub String);

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Secret")
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Access {
    pub format: u32,
    pub role: Role,
    /// `HOST:PORT`, tried in order.
    pub addresses: Vec<String>,
    /// PEM. No other certificate is trusted.
    pub certificate: String,
    pub secret: Secret,
}
