//! Stages and their keys.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Malformed, StageKind};

/// `kind/vN/{parameters}`: everything that decides a stage's output, and nothing else.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct StageKey(Arc<str>);

impl StageKey {
    pub fn of<K: StageKind>(parameters: &K::Parameters) -> Self {
        let parameters = serde_json::to_string(parameters).expect("parameters are plain data");
        Self(format!("{}/v{}/{parameters}", K::NAME, K::VERSION).into())
    }

    /// A key as it was stored or sent. It is checked when its kind is looked up.
    pub fn from_text(text: impl Into<String>) -> Self {
        Self(text.into().into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The kind's name, its version, and the parameters as JSON.
    pub fn parts(&self) -> Result<(&str, u32, &str), Malformed> {
        let parts = || {
            let (name, rest) = self.0.split_once("/v")?;
            let (version, parameters) = rest.split_once('/')?;
            Some((name, version.parse().ok()?, parameters))
        };
        parts().ok_or_else(|| Malformed(format!("{:?} is not a stage key", self.0)))
    }

    pub fn parameters<K: StageKind>(&self) -> Result<K::Parameters, Malformed> {
        serde_json::from_str(self.parts()?.2)
            .map_err(|error| Malformed(format!("the parameters of {self}: {error}")))
    }
}

impl fmt::Display for StageKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// A part of a sweep with one output. The key must decide `units` and `inputs`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stage {
    pub key: StageKey,
    /// For people: "rows at heap 24".
    pub title: String,
    /// At least one.
    pub units: u64,
    /// The units of a first shard, before any speed is known: aim at 10 to 50 ms of work.
    pub grain: u64,
    /// The stages whose outputs a shard reads, through [`super::Context::input`].
    pub inputs: Vec<StageKey>,
    /// Passed to the solver. It may change the speed, but never the output.
    pub advice: String,
    /// Stages with one affinity go to the worker that last ran one, for the sake of its caches.
    pub affinity: Option<String>,
    /// Stages with one topic share [`super::Hints`]. They are kept while any such stage can run.
    pub topic: Option<String>,
}

impl Stage {
    pub fn new<K: StageKind>(parameters: &K::Parameters, title: String, units: u64) -> Self {
        Self::with_key(StageKey::of::<K>(parameters), title, units)
    }

    pub fn with_key(key: StageKey, title: String, units: u64) -> Self {
        Self {
            key,
            title,
            units,
            grain: 1,
            inputs: Vec::new(),
            advice: String::new(),
            affinity: None,
            topic: None,
        }
    }
}
