//! A type for each kind of id.

use std::fmt;
use std::sync::Arc;

use gamesweep_census::StageKey;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Bytes that are hexadecimal in JSON and in file names.
macro_rules! byte_id {
    ($(#[$doc:meta])* $name:ident, $length:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub [u8; $length]);

        impl $name {
            pub fn of(bytes: &[u8]) -> Self {
                Self(std::array::from_fn({
                    let hash = blake3::hash(bytes);
                    move |index| hash.as_bytes()[index]
                }))
            }

            pub fn from_slice(bytes: &[u8]) -> Option<Self> {
                bytes.try_into().ok().map(Self)
            }

            pub fn from_hex(text: &str) -> Option<Self> {
                Self::from_slice(&hex::decode(text).ok()?)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str(&hex::encode(self.0))
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str(&hex::encode(&self.0[..4]))
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                if serializer.is_human_readable() {
                    serializer.collect_str(self)
                } else {
                    self.0.serialize(serializer)
                }
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                if deserializer.is_human_readable() {
                    Self::from_hex(&String::deserialize(deserializer)?)
                        .ok_or_else(|| serde::de::Error::custom("a malformed id"))
                } else {
                    Deserialize::deserialize(deserializer).map(Self)
                }
            }
        }
    };
}

byte_id!(
    /// The BLAKE3 hash of some bytes.
    Digest, 32
);
byte_id!(
    /// The hash of a stage's key.
    StageId, 16
);
byte_id!(
    /// Names a stage together with the digests of its inputs. Work done under one fingerprint is
    /// good under that fingerprint for ever, whichever coordinator asked for it.
    Fingerprint, 16
);
byte_id!(
    /// The hash of a census's name and normalised parameters.
    SweepId, 8
);
byte_id!(
    /// The hash of the name under which stages share hints.
    TopicId, 16
);

impl From<blake3::Hash> for Digest {
    fn from(hash: blake3::Hash) -> Self {
        Self(hash.into())
    }
}

impl From<&StageKey> for StageId {
    fn from(key: &StageKey) -> Self {
        Self::of(key.as_str().as_bytes())
    }
}

/// One opening of a stage. When the store drops some of a stage's work it opens the stage anew,
/// and ignores what the scheduler had decided about the earlier opening.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AttemptId(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LeaseId(pub u64);

/// A worker process. It keeps this id when it dials again, and has a new one when restarted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WorkerId(pub u64);

/// One upload of a result, whose bytes the scheduler never sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DeliveryId(pub u64);

/// `NAME@MACHINE`: who answers for a result. A restarted worker is the same author, so it can
/// neither confirm its own work nor escape its quarantine.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Author(pub Arc<str>);

impl Author {
    pub fn new(name: &str, machine: &str) -> Self {
        Self(format!("{name}@{machine}").into())
    }

    pub fn machine(&self) -> &str {
        self.0.rsplit_once('@').map_or("", |(_, machine)| machine)
    }
}

impl fmt::Display for Author {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
