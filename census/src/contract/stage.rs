//! Stages, their kinds and their keys.

use std::fmt;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Malformed;

/// What all stages of one kind have in common.
pub trait StageKind: 'static {
    /// Such as `staircase-rows`. It holds no slash.
    const NAME: &'static str;
    /// Raised only when answers, encodings or the meaning of a unit change.
    const VERSION: u32;
    /// Whether every idle thread should run the same shard too, if the stage has a topic and one unit.
    /// They help each other through caches and hints, and the first to finish gives the result.
    const IS_JOINT: bool = false;
    /// Its JSON is part of the key, so the names and order of its fields are part of the format.
    type Parameters: Serialize + DeserializeOwned;

    /// For a kind whose shards take hints: a fact in one, drawn with this seed, for a check.
    fn claim(_parameters: &Self::Parameters, _hint: &[u8], _seed: u64) -> Option<Claim> {
        None
    }
}

/// Implements [`StageKind`]: `stage_kind!(Rows(Step) = "staircase-rows", version 1)`.
#[macro_export]
macro_rules! stage_kind {
    ($kind:ident($parameters:ty) = $name:literal, version $version:literal) => {
        impl $crate::StageKind for $kind {
            const NAME: &'static str = $name;
            const VERSION: u32 = $version;
            type Parameters = $parameters;
        }
    };
}

pub use stage_kind;

/// A kind whose planner tells its solver how to go about a stage. That may change the speed, but
/// never the output, so it is in no key.
pub trait Advised: StageKind {
    type Advice: Serialize + DeserializeOwned + Default;
}

/// The advice of some [`Advised`] kind, as it is stored and sent.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Advice(pub String);

impl Advice {
    pub fn of<K: Advised>(advice: &K::Advice) -> Self {
        Self(serde_json::to_string(advice).expect("advice is plain data"))
    }

    /// Advice that another release stored may not be readable, and is then done without.
    pub fn read<K: Advised>(&self) -> K::Advice {
        serde_json::from_str(&self.0).unwrap_or_default()
    }
}

/// A fact in a hint, as a stage with no inputs and the output that it must then have.
pub struct Claim {
    pub stage: Stage,
    pub output: Vec<u8>,
    /// About what it took to find.
    pub microseconds: u64,
}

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

/// The indices of the units in a shard.
pub type Units = std::ops::Range<u64>;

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
    pub advice: Advice,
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
            advice: Advice::default(),
            affinity: None,
            topic: None,
        }
    }
}
