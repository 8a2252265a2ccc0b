//! What `--certificate` writes and `gamesweep check` reads.

use gamesweep_shared::octal::quotient::QuotientCertificate;
use serde::{Deserialize, Serialize};

/// A census that gives certificates has a table of this name, with them in its last column.
pub const CERTIFICATES: &str = "certificates";

/// In JSON, an object whose one key names the kind. A kind never changes; a new layout is a new kind.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Certificate {
    MisereQuotient(QuotientCertificate),
}
