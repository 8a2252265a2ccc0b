//! Merging an export into the store. Nothing that the store holds is changed.

use std::collections::{BTreeMap, BTreeSet};

use super::{Imported, Keeper, plan_on};
use crate::ids::{Digest, StageId};
use crate::store::archive::Archive;
use crate::store::{StageFile, StoreError, SweepRecord, Wish};

impl Keeper {
    pub(super) fn import(&mut self, archive: Archive) -> Result<Imported, StoreError> {
        let mut imported = Imported::default();
        let mut candidates: BTreeMap<_, _> =
            archive.stages.into_iter().map(|stage| (stage.0.id, stage)).collect();
        candidates.retain(|&id, (file, _)| {
            let is_known =
                self.finished.get(id).is_some() && !self.finished.contradicts(&file.as_input());
            imported.known += u64::from(is_known);
            !is_known
        });
        let local = self.finished.files().flat_map(|file| &file.summary.definition.inputs);
        let read_here: BTreeMap<_, _> = local.map(|input| (input.stage, input.digest)).collect();
        let mut left_out = BTreeSet::new();
        loop {
            let count = left_out.len();
            candidates.retain(|&id, (file, _)| {
                let Some(objection) = self.objection(file, &read_here, &left_out) else {
                    return true;
                };
                let key = &file.summary.definition.key;
                imported.disagreements.push(format!("{} ({key}) {objection}", file.title()));
                left_out.insert(id);
                false
            });
            if left_out.len() == count {
                break;
            }
        }
        for (_, path) in candidates.into_values() {
            self.finished.add(&self.folder, vec![path])?;
            imported.added += 1;
        }
        self.note_new_stages();
        self.drop_tainted()?;
        for record in archive.sweeps {
            imported.sweeps.push(record.id());
            self.import_sweep(record, &mut imported.dropped_labels)?;
        }
        Ok(imported)
    }

    fn objection(
        &self,
        file: &StageFile,
        read_here: &BTreeMap<StageId, Digest>,
        left_out: &BTreeSet<StageId>,
    ) -> Option<&'static str> {
        let summary = &file.summary;
        let mut inputs = summary.definition.inputs.iter();
        if self.finished.contradicts(&file.as_input())
            || read_here.get(&file.id).is_some_and(|&digest| digest != summary.output.digest)
        {
            Some("differs from the store's")
        } else if !summary.contributors.are_trusted(&self.convicts) {
            Some("holds unchecked work of a worker that this store has quarantined")
        } else if inputs
            .any(|input| left_out.contains(&input.stage) || self.finished.contradicts(input))
        {
            Some("was derived from a stage that was left out")
        } else {
            None
        }
    }

    fn import_sweep(
        &mut self,
        mut record: SweepRecord,
        dropped_labels: &mut Vec<String>,
    ) -> Result<(), StoreError> {
        let id = record.id();
        let known = self.sweeps.get(&id).map(|view| view.record.clone());
        let own_label = known.as_ref().and_then(|known| known.label.as_ref());
        if let Some(label) = record.label.take().filter(|label| Some(label) != own_label) {
            let objection = match (own_label, self.labelled(Some(&label))) {
                (Some(own), _) => Some(format!("it is labelled {own:?} here")),
                (_, Some(other)) => Some(format!("sweep {other} has that label here")),
                _ => gamesweep_proto::check_name(&label).err(),
            };
            match objection {
                Some(cause) => dropped_labels
                    .push(format!("sweep {id} does not get its label {label:?}: {cause}")),
                None => record.label = Some(label),
            }
        }
        if let Some(known) = known {
            if record.label.is_some() {
                let labelled = SweepRecord { label: record.label, ..known };
                self.register.save(&labelled)?;
                self.enrol(labelled);
            }
            return Ok(());
        }
        record.number = self.next_number();
        record.check = record.check.clamp(0.0, 1.0);
        let sweep = self.catalog.sweep(&record.census, &record.parameters).ok();
        let plan = sweep.and_then(|sweep| plan_on(&self.finished, &*sweep, &record.tables).ok());
        // An import must not set a lab to work.
        if record.history.owes_checks || plan.is_none_or(|plan| !plan.ready.is_empty()) {
            record.wish = if record.wish == Wish::Run { Wish::Pause } else { record.wish };
            record.history.ending.take_if(|ending| ending.is_final());
        }
        record.history.has_lost_stages = false;
        self.register.save(&record)?;
        self.enrol(record);
        self.resume_disputes(id)
    }
}
