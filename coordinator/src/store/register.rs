//! The sweeps that users have asked for, and the authors that are in quarantine.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::error::At;
use super::folder::{remove_all, seal, sync_parent, unseal};
use super::{Folder, StoreError};
use crate::ids::{Author, Digest, SweepId};
use crate::provenance::Convicts;

/// What the user last said about a sweep. Whether it is finished follows from the stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wish {
    Run,
    Pause,
    Cancel,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SweepRecord {
    pub census: String,
    pub parameters: serde_json::Value,
    pub label: Option<String>,
    pub check: f64,
    /// The tables computed on request that somebody has asked for.
    pub tables: Vec<String>,
    pub wish: Wish,
    /// Its place in the order of submission.
    pub number: u64,
}

impl SweepRecord {
    pub fn id(&self) -> SweepId {
        let mut parameters = self.parameters.clone();
        parameters.sort_all_objects();
        SweepId::of(format!("{} {parameters}", self.census).as_bytes())
    }
}

pub struct Register(pub Folder);

impl Register {
    fn path(&self, id: SweepId) -> PathBuf {
        self.0.path("sweeps").join(id.to_string())
    }

    /// Gives the sweeps, and a line for each file that was damaged and set aside.
    pub fn sweeps(&self) -> Result<(Vec<SweepRecord>, Vec<String>), StoreError> {
        let (mut sweeps, mut damage) = (Vec::new(), Vec::new());
        for (id, path) in self.0.list("sweeps", SweepId::from_hex)? {
            match unseal::<SweepRecord>(&std::fs::read(&path).reading(&path)?) {
                Ok(record) if record.id() == id => sweeps.push(record),
                _ => {
                    self.0.set_aside(&path)?;
                    damage.push(format!(
                        "the record of sweep {id} was damaged; its stages are kept, and the \
                         command that started it brings it back"
                    ));
                }
            }
        }
        Ok((sweeps, damage))
    }

    pub fn save(&self, record: &SweepRecord) -> Result<(), StoreError> {
        self.0.write(&self.path(record.id()), &seal(record))
    }

    pub fn remove(&self, id: SweepId) -> Result<(), StoreError> {
        remove_all(&self.path(id))?;
        sync_parent(&self.path(id))
    }

    /// The file's name is the conviction, so no damage to its text can lift it.
    pub fn convicts(&self) -> Result<Convicts, StoreError> {
        let files = self.0.list("quarantine", Digest::from_hex)?;
        Ok(Convicts(files.into_iter().map(|(name, _)| name).collect()))
    }

    pub fn convict(&self, author: &Author, evidence: &str) -> Result<(), StoreError> {
        let path = self.0.path("quarantine").join(Convicts::name(author).to_string());
        self.0.write(&path, format!("{author}\n{evidence}\n").as_bytes())
    }

    /// The names of the quarantined authors, for people.
    pub fn quarantined(&self) -> Result<Vec<Author>, StoreError> {
        let name = |(_, path): (Digest, PathBuf)| {
            let text = std::fs::read(&path).reading(&path)?;
            Ok(Author(String::from_utf8_lossy(&text).lines().next().unwrap_or_default().into()))
        };
        self.0.list("quarantine", Digest::from_hex)?.into_iter().map(name).collect()
    }
}
