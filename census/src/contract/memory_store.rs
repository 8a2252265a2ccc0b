//! The contract's slow twin: a sweep on one thread, in memory, for tests and benchmarks.

use std::collections::BTreeMap;
use std::error::Error;

use gamesweep_shared::budget::Budget;

use super::{
    Blob, Caches, Catalog, Context, Hints, NoHints, Outputs, Plan, ReadError, Row, Stage, StageKey,
    Sweep,
};

/// Finished stages, held in memory.
#[derive(Default)]
pub struct MemoryStore {
    pub outputs: BTreeMap<StageKey, Blob>,
    /// Whether every shard starts with empty caches and no hints, as a check does.
    pub cold: bool,
    /// By topic.
    pub hints: BTreeMap<String, super::MemoryHints>,
    caches: Caches,
}

impl MemoryStore {
    /// Finishes a sweep. `cut` gives the units of each next shard.
    pub fn run(
        &mut self,
        catalog: &Catalog,
        sweep: &dyn Sweep,
        on_request: &[String],
        budget: &Budget,
        mut cut: impl FnMut(&Stage) -> u64,
    ) -> Result<(), Box<dyn Error>> {
        while self.step(catalog, sweep, on_request, budget, &mut cut)? {}
        Ok(())
    }

    /// Computes the most urgent stage, and says whether there was one.
    pub fn step(
        &mut self,
        catalog: &Catalog,
        sweep: &dyn Sweep,
        on_request: &[String],
        budget: &Budget,
        cut: &mut impl FnMut(&Stage) -> u64,
    ) -> Result<bool, Box<dyn Error>> {
        let mut plan = Plan::new(self, on_request);
        sweep.plan(&mut plan)?;
        let Some((stage, _)) = plan.ready.into_iter().next() else { return Ok(false) };
        let output = self.compute(catalog, &stage, budget, cut)?;
        self.outputs.insert(stage.key, Blob::new(output));
        Ok(true)
    }

    fn compute(
        &mut self,
        catalog: &Catalog,
        stage: &Stage,
        budget: &Budget,
        cut: &mut impl FnMut(&Stage) -> u64,
    ) -> Result<Vec<u8>, Box<dyn Error>> {
        let kind = catalog.kind(&stage.key)?;
        let inputs: Vec<Blob> = stage.inputs.iter().map(|key| self.outputs[key].clone()).collect();
        let hints: &dyn Hints = match &stage.topic {
            Some(topic) if !self.cold => self.hints.entry(topic.clone()).or_default(),
            _ => &NoHints,
        };
        let context =
            Context { budget, caches: &self.caches, hints, advice: &stage.advice, inputs: &inputs };
        let (mut fold, mut bytes, mut start) = (kind.start_fold(), Vec::new(), 0u64);
        while start < stage.units {
            let end = start.saturating_add(cut(stage).max(1)).min(stage.units);
            if self.cold {
                self.caches.clear();
            }
            let partial = kind.compute(&stage.key, start..end, &context)?;
            kind.validate(&stage.key, start..end, &partial)?;
            match &mut fold {
                Some(fold) => fold.add(&partial)?,
                None => bytes.extend(partial),
            }
            start = end;
        }
        Ok(fold.map_or(Ok(bytes), |fold| fold.finish())?)
    }

    /// Panics on a row that does not have the columns which its table declares.
    pub fn table(&self, sweep: &dyn Sweep, table: &str) -> Result<Vec<Row>, ReadError> {
        let (mut rows, schema) = (Vec::new(), sweep.table(table));
        sweep.rows(table, self, &mut |row| {
            assert!(
                schema.as_ref().is_ok_and(|it| it.admits(&row)),
                "{row:?} is not of {schema:?}"
            );
            rows.push(row);
            Ok(())
        })?;
        Ok(rows)
    }

    /// The same, with each cell as it is printed.
    pub fn texts(&self, sweep: &dyn Sweep, table: &str) -> Result<Vec<Vec<String>>, ReadError> {
        Ok(self.table(sweep, table)?.into_iter().map(super::texts).collect())
    }
}

impl Outputs for MemoryStore {
    fn length(&self, key: &StageKey) -> Option<u64> {
        self.outputs.get(key).map(|bytes| bytes.len() as u64)
    }

    fn bytes(&self, key: &StageKey) -> Result<Option<Blob>, ReadError> {
        Ok(self.outputs.get(key).cloned())
    }

    fn keys_with_prefix(&self, prefix: &str) -> Vec<StageKey> {
        self.outputs.keys().filter(|key| key.as_str().starts_with(prefix)).cloned().collect()
    }
}
