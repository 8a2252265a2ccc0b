//! The finished stages. A clone is a snapshot, which readers use without the store's thread.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use gamesweep_census::{Blob, Outputs, ReadError, StageKey};
use tempfile::TempPath;

use super::folder::{move_into_place, sync_folder};
use super::{Folder, StageFile, StoreError};
use crate::ids::StageId;
use crate::provenance::{Definition, Input};

/// Planners read small outputs again and again, so those stay in memory.
const KEPT_OUTPUT_BYTES: u64 = 4096;

struct Entry {
    file: Arc<StageFile>,
    output: OnceLock<Blob>,
}

#[derive(Clone, Default)]
pub struct FinishedStages {
    entries: BTreeMap<StageId, Arc<Entry>>,
    /// The same. A plan looks up thousands of keys, and hashing them would be most of its cost.
    by_key: BTreeMap<StageKey, Arc<Entry>>,
    read: BTreeSet<StageId>,
    /// [`crate::provenance::Convicts::era`], under which later stages are planned.
    pub era: u64,
}

impl FinishedStages {
    /// Files that are damaged are reported and set aside.
    pub fn load(folder: &Folder) -> Result<Self, StoreError> {
        let mut finished = Self::default();
        for (id, path) in folder.list("stages", StageId::from_hex)? {
            let error = match StageFile::open(&path) {
                Ok(file) if file.id == id => {
                    finished.insert(file);
                    continue;
                }
                Ok(_) => StoreError::damaged(&path, "it holds another stage"),
                Err(error @ StoreError::Damaged { .. }) => error,
                Err(error) => return Err(error),
            };
            folder.report(format!("{error}; the stage will be computed again"))?;
            folder.set_aside(&path)?;
        }
        Ok(finished)
    }

    fn insert(&mut self, file: StageFile) {
        self.read.extend(file.summary.definition.inputs.iter().map(|input| input.stage));
        let entry = Arc::new(Entry { file: Arc::new(file), output: OnceLock::new() });
        self.by_key.insert(entry.file.summary.definition.key.clone(), Arc::clone(&entry));
        self.entries.insert(entry.file.id, entry);
    }

    fn take(&mut self, id: StageId) -> Option<Arc<Entry>> {
        self.by_key.remove(&self.entries.remove(&id)?.file.summary.definition.key)
    }

    pub fn with_key(&self, key: &StageKey) -> Option<&Arc<StageFile>> {
        self.by_key.get(key).map(|entry| &entry.file)
    }

    pub fn get(&self, id: StageId) -> Option<&Arc<StageFile>> {
        self.entries.get(&id).map(|entry| &entry.file)
    }

    pub fn files(&self) -> impl Iterator<Item = &Arc<StageFile>> {
        self.entries.values().map(|entry| &entry.file)
    }

    pub fn add(&mut self, folder: &Folder, temporaries: Vec<TempPath>) -> Result<(), StoreError> {
        let (stages, mut files) = (folder.path("stages"), Vec::new());
        for temporary in temporaries {
            let mut file = StageFile::open(&temporary)?;
            file.path = stages.join(file.id.to_string());
            move_into_place(temporary, &file.path)?;
            files.push(file);
        }
        sync_folder(&stages)?;
        files.into_iter().for_each(|file| self.insert(file));
        Ok(())
    }

    /// Whether a stage that is here, or was, has this one among its inputs.
    pub fn has_been_read(&self, id: StageId) -> bool {
        self.read.contains(&id)
    }

    pub fn remove(&mut self, folder: &Folder, id: StageId) -> Result<(), StoreError> {
        self.take(id).map_or(Ok(()), |entry| folder.remove_durably(&entry.file.path))
    }

    pub fn set_aside(&mut self, folder: &Folder, id: StageId) -> Result<(), StoreError> {
        match self.take(id) {
            Some(entry) if entry.file.path.exists() => folder.set_aside(&entry.file.path).map(drop),
            _ => Ok(()),
        }
    }

    /// Whether this stage is here with another output.
    pub fn contradicts(&self, input: &Input) -> bool {
        self.get(input.stage).is_some_and(|file| file.summary.output.digest != input.digest)
    }

    /// Whether all that a stage reads is here, as it was.
    pub fn has_inputs_of(&self, definition: &Definition) -> bool {
        let is_here =
            |input: &Input| self.get(input.stage).is_some_and(|it| it.as_input() == *input);
        definition.inputs.iter().all(is_here)
    }

    /// These stages, with all that they were computed from. That may be work that only another
    /// sweep plans: two sweeps can reach one stage by different ways.
    pub fn with_sources(&self, stages: impl IntoIterator<Item = StageId>) -> BTreeSet<StageId> {
        let (mut found, mut waiting) = (BTreeSet::new(), Vec::from_iter(stages));
        while let Some(stage) = waiting.pop() {
            if let Some(file) = self.get(stage).filter(|_| found.insert(stage)) {
                waiting.extend(file.summary.definition.inputs.iter().map(|input| input.stage));
            }
        }
        found
    }

    /// The stages that `is_root` picks, with all that was derived from them.
    ///
    /// Each comes before the stage through which it was found. If they are removed in this order,
    /// what a crash leaves is found again.
    pub fn with_derived(&self, is_root: impl Fn(&StageFile) -> bool) -> Vec<StageId> {
        let mut layer: BTreeSet<_> = self.files().filter(|f| is_root(f)).map(|f| f.id).collect();
        let mut found = Vec::new();
        while !layer.is_empty() {
            found.extend(&layer);
            let is_derived = |file: &&Arc<StageFile>| {
                let mut inputs = file.summary.definition.inputs.iter();
                inputs.any(|input| layer.contains(&input.stage)) && !found.contains(&file.id)
            };
            layer = self.files().filter(is_derived).map(|file| file.id).collect();
        }
        found.reverse();
        found
    }
}

impl Outputs for FinishedStages {
    fn length(&self, key: &StageKey) -> Option<u64> {
        self.with_key(key).map(|file| file.summary.output.length)
    }

    fn bytes(&self, key: &StageKey) -> Result<Option<Blob>, ReadError> {
        let Some(Entry { file, output }) = self.by_key.get(key).map(Arc::as_ref) else {
            return Ok(None);
        };
        if let Some(kept) = output.get() {
            return Ok(Some(kept.clone()));
        }
        let bytes = Blob::new(file.output().map_err(|error| match error {
            StoreError::Damaged { cause, .. } => ReadError::Damaged { key: key.clone(), cause },
            error => ReadError::Failed(error.to_string()),
        })?);
        if file.summary.output.length <= KEPT_OUTPUT_BYTES {
            let _ = output.set(bytes.clone());
        }
        Ok(Some(bytes))
    }

    fn was_read_by(&self, input: &StageKey, reader: &StageKey) -> bool {
        let (input, reader) = (StageId::from(input), self.with_key(reader));
        reader.is_some_and(|file| file.summary.definition.inputs.iter().any(|it| it.stage == input))
    }

    fn keys_with_prefix(&self, prefix: &str) -> Vec<StageKey> {
        let later = self.by_key.range(StageKey::from_text(prefix)..).map(|(key, _)| key);
        later.take_while(|key| key.as_str().starts_with(prefix)).cloned().collect()
    }
}
