//! Censuses as the engine sees them, with their types erased.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::plot::{Plot, Record};
use super::{
    BadParameters, Census, Foresight, Kind, Malformed, Outputs, Plan, ReadError, Role, RowSink,
    Schema, SelfTest, StageKey, bad,
};

/// A census with checked parameters. [`Census`] describes the methods.
pub trait Sweep: Send + Sync {
    fn parameters(&self) -> Value;
    /// The census's name comes first.
    fn arguments(&self) -> Vec<String>;
    fn smaller(&self) -> &'static str;
    fn plan(&self, plan: &mut Plan) -> Result<(), ReadError>;
    fn forecast(&self, outputs: &dyn Outputs, memory: u64) -> Result<Foresight, ReadError>;
    fn plot(&self, rows: &[Record]) -> Plot;
    /// The main table comes first.
    fn tables(&self) -> Vec<Schema>;
    /// Gives those rows of a table whose stages are finished.
    fn rows(&self, table: &str, from: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError>;
}

impl dyn Sweep + '_ {
    pub fn table(&self, name: &str) -> Result<Schema, BadParameters> {
        self.tables().into_iter().find(|table| table.name == name).ok_or_else(|| {
            let names: Vec<_> = self.tables().iter().map(|table| table.name).collect();
            bad(format!("there is no table {name:?}; try one of: {}", names.join(", ")))
        })
    }
}

struct Erased<C>(C);

impl<C: Census> Sweep for Erased<C> {
    fn parameters(&self) -> Value {
        self.0.parameters()
    }

    fn arguments(&self) -> Vec<String> {
        [vec![C::NAME.into()], self.0.arguments()].concat()
    }

    fn smaller(&self) -> &'static str {
        self.0.smaller()
    }

    fn plan(&self, plan: &mut Plan) -> Result<(), ReadError> {
        for retired in C::RETIRED {
            let stored = |&version| plan.outputs.keys_of(retired.name, version);
            for key in Vec::from_iter(retired.versions.iter().flat_map(stored)) {
                let parameters = key.parts().ok().and_then(|it| serde_json::from_str(it.2).ok());
                let Some(role) = parameters.and_then(|it| (retired.role)(&self.0, &it)) else {
                    continue;
                };
                if let Role::HintsFor(served) = role {
                    plan.hinting.insert(key.clone(), served);
                }
                plan.finished.push(key);
            }
        }
        self.0.plan(plan)
    }

    fn forecast(&self, outputs: &dyn Outputs, memory: u64) -> Result<Foresight, ReadError> {
        self.0.forecast(outputs, memory)
    }

    fn plot(&self, rows: &[Record]) -> Plot {
        self.0.plot(rows)
    }

    fn tables(&self) -> Vec<Schema> {
        self.0.tables().iter().map(|table| table.schema).collect()
    }

    fn rows(&self, table: &str, from: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
        match self.0.tables().iter().find(|it| it.schema.name == table) {
            Some(table) => (table.rows)(&self.0, from, sink),
            None => Err(ReadError::Failed(format!("{} has no table {table:?}", C::NAME))),
        }
    }
}

#[derive(Clone)]
struct Entry {
    name: &'static str,
    retired: Vec<(&'static str, &'static [u32])>,
    sweep: fn(&Value) -> Result<Box<dyn Sweep>, BadParameters>,
    self_test: fn() -> SelfTest,
}

/// The censuses that a coordinator or a worker knows.
#[derive(Clone, Default)]
pub struct Catalog {
    censuses: Arc<Vec<Entry>>,
    kinds: Arc<BTreeMap<(&'static str, u32), Kind>>,
}

impl Catalog {
    pub fn with<C: Census>(mut self) -> Self {
        Arc::make_mut(&mut self.censuses).push(Entry {
            name: C::NAME,
            retired: C::RETIRED.iter().map(|kind| (kind.name, kind.versions)).collect(),
            sweep: |json| {
                let parameters = C::Parameters::deserialize(json)
                    .map_err(|error| bad(format!("bad parameters {json}: {error}")))?;
                Ok(Box::new(Erased(C::new(parameters)?)))
            },
            self_test: C::self_test,
        });
        C::KINDS.iter().fold(self, |catalog, &kind| catalog.with_kind(kind))
    }

    /// It replaces any kind of the same name and version.
    pub fn with_kind(mut self, kind: Kind) -> Self {
        Arc::make_mut(&mut self.kinds).insert((kind.name, kind.version), kind);
        self
    }

    fn census(&self, name: &str) -> Result<&Entry, BadParameters> {
        self.censuses.iter().find(|census| census.name == name).ok_or_else(|| {
            let names: Vec<_> = self.censuses.iter().map(|census| census.name).collect();
            bad(format!("{name:?} is not a census; try one of: {}", names.join(", ")))
        })
    }

    pub fn sweep(&self, census: &str, parameters: &Value) -> Result<Box<dyn Sweep>, BadParameters> {
        (self.census(census)?.sweep)(parameters)
    }

    pub fn kind(&self, key: &StageKey) -> Result<Kind, Malformed> {
        let (name, version, _) = key.parts()?;
        let kind = self.kinds.values().find(|kind| (kind.name, kind.version) == (name, version));
        kind.copied()
            .ok_or_else(|| Malformed(format!("this release has no solver {name}/v{version}")))
    }

    /// Such a stage is kept for its ledger, and there is nothing in it to compute again.
    pub fn is_retired(&self, key: &StageKey) -> bool {
        let Ok((name, version, _)) = key.parts() else { return false };
        let mut retired = self.censuses.iter().flat_map(|census| &census.retired);
        retired.any(|&(retired, versions)| retired == name && versions.contains(&version))
    }

    /// `kind/vN` for every solver, in order. A worker must have all that its coordinator has.
    pub fn solver_versions(&self) -> Vec<String> {
        self.kinds.keys().map(|(name, version)| format!("{name}/v{version}")).collect()
    }

    pub fn self_test(&self) -> Result<(), String> {
        self.censuses.iter().try_for_each(|census| {
            (census.self_test)().map_err(|cause| format!("{}: {cause}", census.name))
        })
    }
}
