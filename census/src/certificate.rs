//! What `--certificate` writes and `gamesweep check` reads.

use gamesweep_shared::octal::quotient::QuotientCertificate;
use gamesweep_shared::sylver::joint::Strategy;
use serde::{Deserialize, Serialize};

/// A census that gives certificates has a table of this name, with them in its last column.
pub const CERTIFICATES: &str = "certificates";

/// In JSON, an object whose one key names the kind. A kind never changes; a new layout is a new kind.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(clippy::large_enum_variant, reason = "one is held at a time")]
pub enum Certificate {
    MisereQuotient(QuotientCertificate),
    SylverStrategy(Strategy),
}

impl Certificate {
    /// With each item of a list on a line of its own.
    pub fn in_lines(&self) -> String {
        let formatter = serde_json::ser::PrettyFormatter::with_indent(b"");
        let mut serializer = serde_json::Serializer::with_formatter(Vec::new(), formatter);
        self.serialize(&mut serializer).expect("a certificate is plain data");
        String::from_utf8(serializer.into_inner()).expect("JSON is text")
    }
}
