//! Kinds of stage: typed for a census, and as bytes for the engine.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Claim, Context, Malformed, ShardError, StageKey, StageKind, Units};

/// A stage whose output is the fold of small partials.
pub trait Folded: StageKind {
    /// Canonical: no floats, no hash-map order and no interned ids.
    type Partial: Serialize + DeserializeOwned + Send;

    fn compute(
        parameters: &Self::Parameters,
        units: Units,
        context: &Context,
    ) -> Result<Self::Partial, ShardError>;

    /// Cheaply refuses a partial that `fold` or a table could not use. It came from a peer.
    fn validate(
        parameters: &Self::Parameters,
        units: Units,
        partial: &Self::Partial,
    ) -> Result<(), Malformed>;

    /// Associative and commutative, and never panics on partials that passed `validate`.
    fn fold(total: &mut Self::Partial, partial: Self::Partial);
}

/// A stage of one unit. It is [`Folded`], with nothing to fold.
pub trait Undivided: StageKind {
    type Output: Serialize + DeserializeOwned + Send;

    fn compute(of: &Self::Parameters, context: &Context) -> Result<Self::Output, ShardError>;
    fn validate(of: &Self::Parameters, output: &Self::Output) -> Result<(), Malformed>;
}

impl<K: Undivided> Folded for K {
    type Partial = K::Output;

    fn compute(of: &K::Parameters, _: Units, context: &Context) -> Result<K::Output, ShardError> {
        <K as Undivided>::compute(of, context)
    }

    fn validate(of: &K::Parameters, _: Units, output: &K::Output) -> Result<(), Malformed> {
        <K as Undivided>::validate(of, output)
    }

    fn fold(_: &mut K::Output, _: K::Output) {}
}

/// A stage whose output is the bytes of its units, in order.
pub trait Concatenated: StageKind {
    /// The bytes for `a..c` are those for `a..b` and then those for `b..c`.
    fn compute(
        parameters: &Self::Parameters,
        units: Units,
        context: &Context,
    ) -> Result<Vec<u8>, ShardError>;

    /// Cheaply refuses bytes that a later stage or a table could not use. They came from a peer.
    fn validate(parameters: &Self::Parameters, units: Units, bytes: &[u8])
    -> Result<(), Malformed>;
}

/// The one encoding of partials and folded outputs.
pub fn encode<T: Serialize>(value: &T) -> Vec<u8> {
    postcard::to_stdvec(value).expect("partials are plain data")
}

/// The inverse of [`encode`].
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Malformed> {
    match postcard::take_from_bytes(bytes) {
        Ok((value, [])) => Ok(value),
        Ok((_, rest)) => Err(Malformed(format!("{} bytes follow the value", rest.len()))),
        Err(error) => Err(Malformed(format!("the value does not decode: {error}"))),
    }
}

/// A fold in progress, over encoded partials.
pub trait Fold: Send {
    fn add(&mut self, partial: &[u8]) -> Result<(), Malformed>;
    fn finish(self: Box<Self>) -> Result<Vec<u8>, Malformed>;
}

struct Total<K: Folded>(Option<K::Partial>);

impl<K: Folded> Fold for Total<K> {
    fn add(&mut self, partial: &[u8]) -> Result<(), Malformed> {
        let partial = decode(partial)?;
        match &mut self.0 {
            Some(total) => K::fold(total, partial),
            None => self.0 = Some(partial),
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<Vec<u8>, Malformed> {
        self.0.as_ref().map(encode).ok_or_else(|| Malformed("there is nothing to fold".into()))
    }
}

type Compute = fn(&StageKey, Units, &Context) -> Result<Vec<u8>, ShardError>;
type Validate = fn(&StageKey, Units, &[u8]) -> Result<(), Malformed>;

/// A kind of stage with its types erased.
#[derive(Clone, Copy)]
pub struct Kind {
    pub name: &'static str,
    pub version: u32,
    pub is_joint: bool,
    compute: Compute,
    validate: Validate,
    claim: fn(&StageKey, &[u8], u64) -> Option<Claim>,
    start_fold: Option<fn() -> Box<dyn Fold>>,
}

impl Kind {
    pub const fn folded<K: Folded>() -> Self {
        Self {
            name: K::NAME,
            version: K::VERSION,
            is_joint: K::IS_JOINT,
            compute: |key, units, context| {
                Ok(encode(&K::compute(&key.parameters::<K>()?, units, context)?))
            },
            validate: |key, units, bytes| {
                let partial = decode(bytes)?;
                // Opinions are compared by digest, so one value must have one encoding.
                if encode(&partial) != bytes {
                    return Err(Malformed("the encoding is not canonical".into()));
                }
                K::validate(&key.parameters::<K>()?, units, &partial)
            },
            claim: |key, hint, seed| K::claim(&key.parameters::<K>().ok()?, hint, seed),
            start_fold: Some(|| Box::new(Total::<K>(None))),
        }
    }

    pub const fn concatenated<K: Concatenated>() -> Self {
        Self {
            name: K::NAME,
            version: K::VERSION,
            is_joint: K::IS_JOINT,
            compute: |key, units, context| K::compute(&key.parameters::<K>()?, units, context),
            validate: |key, units, bytes| K::validate(&key.parameters::<K>()?, units, bytes),
            claim: |key, hint, seed| K::claim(&key.parameters::<K>().ok()?, hint, seed),
            start_fold: None,
        }
    }

    pub fn compute(
        &self,
        key: &StageKey,
        units: Units,
        context: &Context,
    ) -> Result<Vec<u8>, ShardError> {
        (self.compute)(key, units, context)
    }

    pub fn validate(&self, key: &StageKey, units: Units, partial: &[u8]) -> Result<(), Malformed> {
        (self.validate)(key, units, partial)
    }

    pub fn claim(&self, key: &StageKey, hint: &[u8], seed: u64) -> Option<Claim> {
        (self.claim)(key, hint, seed)
    }

    /// `None` for a kind that concatenates.
    pub fn start_fold(&self) -> Option<Box<dyn Fold>> {
        self.start_fold.map(|start| start())
    }
}
