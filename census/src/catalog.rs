//! Censuses, their sweeps, and the list in which the engine looks them up.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{
    BadParameters, Foresight, Kind, Malformed, Outputs, Plan, ReadError, RowSink, StageKey, Table,
};

/// A kind of question.
pub trait Census: Send + Sync {
    /// The word after `gamesweep run`.
    fn name(&self) -> &'static str;

    /// Checks parameters, as a user or a gRPC client gave them, against every limit, at once.
    fn sweep(&self, parameters: &Value) -> Result<Box<dyn Sweep>, BadParameters>;

    fn kinds(&self) -> Vec<Kind>;

    /// `kind/vN` of the stages that earlier releases stored and that no table rests on.
    fn retired_kinds(&self) -> &'static [&'static str] {
        &[]
    }

    /// Computes known values in a few milliseconds. Every worker runs it before it joins.
    fn self_test(&self) -> Result<(), String>;
}

/// A census with checked parameters.
pub trait Sweep: Send + Sync {
    /// The same for every spelling, and accepted by [`Census::sweep`] in every later release.
    /// The sweep's id is a hash of it, so a parameter added later is left out at its default.
    fn parameters(&self) -> Value;

    /// The words after `gamesweep run` that ask for this sweep, the census's name first.
    fn arguments(&self) -> Vec<String>;

    /// The main table comes first.
    fn tables(&self) -> &'static [Table];

    fn plan(&self, plan: &mut Plan) -> Result<(), ReadError>;

    /// Gives those rows of a table whose stages are finished.
    fn rows(&self, table: &str, outputs: &dyn Outputs, sink: &mut RowSink)
    -> Result<(), ReadError>;

    /// What the sweep will take, and whether that fits into a worker with `memory`.
    fn forecast(&self, _outputs: &dyn Outputs, _memory: u64) -> Result<Foresight, ReadError> {
        Ok(Foresight::None)
    }

    /// How to ask for less when memory runs out: "a smaller --to".
    fn smaller(&self) -> &'static str;
}

impl dyn Sweep + '_ {
    pub fn table(&self, name: &str) -> Result<&'static Table, BadParameters> {
        self.tables().iter().find(|table| table.name == name).ok_or_else(|| {
            let names: Vec<_> = self.tables().iter().map(|table| table.name).collect();
            BadParameters(format!("there is no table {name:?}; try one of: {}", names.join(", ")))
        })
    }
}

/// Reads a census's parameters from JSON.
pub fn read_parameters<T: DeserializeOwned>(parameters: &Value) -> Result<T, BadParameters> {
    T::deserialize(parameters)
        .map_err(|error| BadParameters(format!("bad parameters {parameters}: {error}")))
}

/// The censuses that a coordinator or a worker knows.
#[derive(Clone)]
pub struct Catalog {
    censuses: Arc<[Box<dyn Census>]>,
    kinds: Arc<[Kind]>,
}

impl Catalog {
    pub fn new(censuses: Vec<Box<dyn Census>>) -> Self {
        let mut kinds: Vec<Kind> = censuses.iter().flat_map(|census| census.kinds()).collect();
        kinds.sort_by_key(|kind| (kind.name, kind.version));
        kinds.dedup_by_key(|kind| (kind.name, kind.version));
        Self { censuses: censuses.into(), kinds: kinds.into() }
    }

    pub fn sweep(&self, census: &str, parameters: &Value) -> Result<Box<dyn Sweep>, BadParameters> {
        let Some(known) = self.censuses.iter().find(|known| known.name() == census) else {
            let names: Vec<_> = self.censuses.iter().map(|census| census.name()).collect();
            let names = names.join(", ");
            return Err(BadParameters(format!("{census:?} is not a census; try one of: {names}")));
        };
        known.sweep(parameters)
    }

    pub fn kind(&self, key: &StageKey) -> Result<Kind, Malformed> {
        let (name, version, _) = key.parts()?;
        let kind = self.kinds.iter().find(|kind| (kind.name, kind.version) == (name, version));
        kind.copied()
            .ok_or_else(|| Malformed(format!("this release has no solver {name}/v{version}")))
    }

    /// Such a stage is kept for its ledger, and there is nothing in it to compute again.
    pub fn is_retired(&self, key: &StageKey) -> bool {
        let Ok((name, version, _)) = key.parts() else { return false };
        let kind = format!("{name}/v{version}");
        self.censuses.iter().any(|census| census.retired_kinds().contains(&kind.as_str()))
    }

    /// `kind/vN` for every solver, in order. A worker must have all that its coordinator has.
    pub fn solver_versions(&self) -> Vec<String> {
        self.kinds.iter().map(|kind| format!("{}/v{}", kind.name, kind.version)).collect()
    }

    pub fn self_test(&self) -> Result<(), String> {
        self.censuses.iter().try_for_each(|census| {
            census.self_test().map_err(|cause| format!("{}: {cause}", census.name()))
        })
    }
}
