//! Putting the results of a complete stage together, as its file.
//!
//! A long one is hashed and folded on a thread of its own, so that other results do not wait for it.

use std::collections::BTreeMap;
use std::sync::Arc;

use gamesweep_census::Catalog;
use tracing::debug;

use super::Keeper;
use super::state::Assembled;
use crate::ids::{AttemptId, StageId};
use crate::panics;
use crate::provenance::{Convicts, Definition, Record};
use crate::store::{Folder, Ledger, StageWriter, StoreError};

impl Keeper {
    /// Makes the results so far durable, and stores the stages that have been put together.
    pub(super) fn commit(&mut self) -> Result<(), StoreError> {
        self.index.commit()?;
        let mut assembled = Vec::new();
        for attempt in std::mem::take(&mut self.complete) {
            let Some((stage, open)) = self.attempt(attempt).filter(|_| !self.folder.is_read_only())
            else {
                continue;
            };
            let assembly = Assembly {
                definition: Arc::clone(&open.definition),
                ledger: self.index.ledger(stage)?,
                convicts: self.convicts.clone(),
                catalog: self.catalog.clone(),
                folder: self.folder.clone(),
            };
            if assembly.ledger.is_long() {
                self.assemblies.insert(attempt, std::thread::spawn(move || assembly.run()));
            } else {
                assembled.push((attempt, assembly.run()));
            }
        }
        let ended = self.assemblies.extract_if(.., |_, thread| thread.is_finished());
        assembled.extend(ended.map(|(attempt, thread)| (attempt, join(thread))));
        self.finish(assembled)
    }

    /// As [`Self::commit`], but waits until every complete stage is stored.
    pub(super) fn commit_all(&mut self) -> Result<(), StoreError> {
        self.commit()?;
        let threads = std::mem::take(&mut self.assemblies).into_iter();
        self.finish(threads.map(|(attempt, thread)| (attempt, join(thread))).collect())
    }

    /// The files wait for the disk together.
    fn finish(&mut self, assembled: Vec<(AttemptId, Assembled)>) -> Result<(), StoreError> {
        let (mut files, mut written) = (Vec::new(), BTreeMap::new());
        for (attempt, file) in assembled {
            let Some((stage, open)) = self.attempt(attempt) else { continue };
            let definition = Arc::clone(&open.definition);
            let id = StageId::from(&definition.key);
            // Its inputs may have been dropped, or it may have been imported, since the last plan.
            let has_inputs = definition.inputs.iter().all(|it| !self.finished.contradicts(it));
            if !has_inputs || self.finished.get(id).is_some() || written.contains_key(&id) {
                self.close(stage);
            } else if let Some(file) = file? {
                files.push(file);
                written.insert(id, (stage, definition));
            } else {
                self.report_damage_in(&definition)?;
                self.reopen(definition)?;
            }
        }
        if files.is_empty() {
            return Ok(());
        }
        self.finished.add(&self.folder, files)?;
        for (stage, definition) in written.values() {
            debug!(stage = definition.title, key = %definition.key, "finished a stage");
            self.close(*stage);
            self.index.discard(*stage);
        }
        self.note_new_stages();
        // If one was computed again, stages may be left that read what it was before.
        if written.keys().any(|&id| self.finished.has_been_read(id)) {
            self.drop_tainted()
        } else {
            Ok(())
        }
    }
}

fn join(thread: std::thread::JoinHandle<Assembled>) -> Assembled {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

struct Assembly {
    definition: Arc<Definition>,
    ledger: Ledger,
    convicts: Convicts,
    catalog: Catalog,
    folder: Folder,
}

impl Assembly {
    fn run(&self) -> Assembled {
        let mut writer = StageWriter::new(&self.folder)?;
        let is_whole = self.combine(|record, output| {
            record.map_or(Ok(()), |record| writer.add_record(record))?;
            writer.add_output(output)
        })?;
        // No worker ever checks this step, so it is done twice.
        let mut again = blake3::Hasher::new();
        let hash = |_: Option<&Record>, output: &[u8]| {
            again.update(output);
            Ok(())
        };
        if !is_whole || !self.combine(hash)? {
            return Ok(None);
        }
        if writer.output_digest() != again.finalize().into() {
            let title = &self.definition.title;
            return Err(StoreError::Internal(format!(
                "{title} was put together twice, with two results: this machine miscalculates"
            )));
        }
        writer.finish(Definition::clone(&self.definition)).map(Some)
    }

    /// Folds or concatenates the ledger, giving its records and the output bit by bit. Says whether
    /// each unit was covered exactly once.
    fn combine(
        &self,
        mut give: impl FnMut(Option<&Record>, &[u8]) -> Result<(), StoreError>,
    ) -> Result<bool, StoreError> {
        let Definition { title, key, units, .. } = &*self.definition;
        let failed = |cause| StoreError::Internal(format!("cannot put {title} together: {cause}"));
        let kind = self.catalog.kind(key).map_err(|error| failed(error.0))?;
        let (mut fold, mut covered, mut has_gap) = (kind.start_fold(), 0, false);
        let unsound = self.ledger.read(&self.convicts, |record, partial| {
            has_gap |= record.units.start != covered;
            covered = record.units.end;
            let Some(fold) = &mut fold else { return give(Some(record), partial) };
            panics::contain(|| fold.add(partial)).map_err(failed)?.map_err(|it| failed(it.0))?;
            give(Some(record), &[])
        })?;
        let is_whole = !has_gap && covered == *units && unsound.is_empty();
        if let Some(fold) = fold.filter(|_| is_whole) {
            give(None, &fold.finish().map_err(|error| failed(error.0))?)?;
        }
        Ok(is_whole)
    }
}
