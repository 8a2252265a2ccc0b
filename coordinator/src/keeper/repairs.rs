//! Dropping what is damaged or wrong, so that it is computed again.

use std::collections::BTreeSet;
use std::sync::Arc;

use rangemap::RangeSet;

use super::Keeper;
use crate::ids::{Author, StageId, SweepId};
use crate::provenance::Definition;
use crate::store::{StoreError, SweepRecord};

impl Keeper {
    pub(super) fn report_damage_in(&self, definition: &Definition) -> Result<(), StoreError> {
        let title = &definition.title;
        self.folder
            .report(format!("records of {title} were damaged; their units will be computed again"))
    }

    /// The conviction is durable first, so a start after a crash completes the rest.
    pub(super) fn convict(&mut self, author: Author, evidence: &str) -> Result<(), StoreError> {
        self.register.convict(&author, evidence)?;
        self.folder.report(format!("{author} is quarantined: {evidence}"))?;
        if self.convicts.insert(&author) {
            self.quarantined.push(author);
        }
        self.finished.era = self.convicts.era();
        self.hints.begin_era(&self.convicts);
        self.note_dropped_stages()?;
        let hinted = self.open.iter().filter(|(_, stage)| stage.definition.topic.is_some());
        for stage in hinted.map(|(&id, _)| id).collect::<Vec<_>>() {
            self.close(stage);
            self.index.discard(stage);
        }
        let doubted = (self.open.values())
            .filter(|stage| !stage.progress.lock().contributors.are_trusted(&self.convicts));
        for definition in doubted.map(|stage| Arc::clone(&stage.definition)).collect::<Vec<_>>() {
            self.reopen(definition)?;
        }
        self.drop_tainted()
    }

    /// Drops the stages that rest on a convict's word or hints, or on an output that has since
    /// come out differently.
    pub(super) fn drop_tainted(&mut self) -> Result<(), StoreError> {
        let topics = self.hints.tainted(&self.convicts)?;
        let tainted = self.finished.with_derived(|file| {
            let all = file.summary.contributors.total();
            let topic = file.summary.definition.topic.filter(|_| all.checked_shards < all.shards);
            let mut inputs = file.summary.definition.inputs.iter();
            !file.summary.contributors.are_trusted(&self.convicts)
                || topic.is_some_and(|topic| topics.contains(&topic.id))
                || inputs.any(|input| self.finished.contradicts(input))
        });
        self.drop_with_derived(tainted)?;
        topics.into_iter().try_for_each(|topic| self.hints.remove(topic))
    }

    /// Removes these stages, derived ones first, and closes the open stages that read them.
    pub(super) fn drop_with_derived(&mut self, stages: Vec<StageId>) -> Result<(), StoreError> {
        if stages.is_empty() {
            return Ok(());
        }
        let reads_one = |definition: &Definition| {
            definition.inputs.iter().any(|input| stages.contains(&input.stage))
        };
        let readers = self.open.iter().filter(|(_, stage)| reads_one(&stage.definition));
        readers.map(|(&id, _)| id).collect::<Vec<_>>().into_iter().for_each(|id| self.close(id));
        let count = stages.len();
        self.folder.report(format!(
            "{count} finished stages rested on work that is wrong or in doubt, and will be \
             computed again"
        ))?;
        stages.into_iter().try_for_each(|stage| self.finished.remove(&self.folder, stage))?;
        self.note_dropped_stages()
    }

    /// Says whether a stage's file is damaged. If so all the others are read too, since damage
    /// seldom comes alone.
    pub(super) fn examine(&mut self, stage: StageId) -> Result<bool, StoreError> {
        let is_damaged = self.set_aside_if_damaged(stage)?;
        if is_damaged {
            for other in self.finished.files().map(|file| file.id).collect::<Vec<_>>() {
                self.set_aside_if_damaged(other)?;
            }
        }
        Ok(is_damaged)
    }

    /// Derived stages stay: they read it while it was whole.
    fn set_aside_if_damaged(&mut self, stage: StageId) -> Result<bool, StoreError> {
        let Some(file) = self.finished.get(stage).cloned() else { return Ok(false) };
        let Err(error @ StoreError::Damaged { .. }) = file.verify(drop) else { return Ok(false) };
        self.folder.report(format!("{error}; {} will be computed again", file.title()))?;
        self.finished.set_aside(&self.folder, stage)?;
        self.note_dropped_stages()?;
        Ok(true)
    }

    pub(super) fn inspect(&mut self, only: Option<SweepId>) -> Result<Vec<String>, StoreError> {
        self.replan()?;
        let mut views: Vec<_> = self.sweeps.values().cloned().collect();
        let stored = BTreeSet::from_iter(self.register.sweeps()?.iter().map(SweepRecord::id));
        for view in views.iter().filter(|view| !stored.contains(&view.id)) {
            self.register.save(&view.record)?;
            self.folder.report(format!("the record of sweep {} is restored", view.id))?;
        }
        views.retain(|view| only.is_none_or(|id| id == view.id));
        for ready in views.iter().flat_map(|view| view.ready()) {
            // A cancelled sweep's stages are not open. The next update closes them again.
            if !self.open.contains_key(&ready.fingerprint) {
                self.open_stage(Arc::clone(&ready.definition))?;
            }
            let open = &self.open[&ready.fingerprint];
            let mut done = RangeSet::new();
            let unsound =
                self.index.ledger(ready.fingerprint)?.read(&self.convicts, |record, _| {
                    done.insert(record.units.clone());
                    Ok(())
                })?;
            if !unsound.is_empty() || done != open.progress.lock().done {
                self.report_damage_in(&ready.definition)?;
                self.reopen(Arc::clone(&ready.definition))?;
            }
        }
        self.folder.take_findings()
    }
}
