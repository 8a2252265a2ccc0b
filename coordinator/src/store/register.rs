//! The sweeps that users have asked for, and the authors that are in quarantine.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::error::At;
use super::folder::{seal, unseal};
use super::{Folder, StoreError};
use crate::ids::{Author, Digest, SweepId};
use crate::provenance::{Check, Convicts};

/// What the user last said about a sweep. Whether it is finished follows from the stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wish {
    Run,
    Pause,
    Cancel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum End {
    Finished,
    /// Its plan ends short of what was asked.
    Effort,
    Memory,
    Failed,
    Cancelled,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    pub end: End,
    /// In milliseconds since 1970.
    pub time: u64,
    pub problems: Vec<String>,
}

impl Ending {
    /// Whether no stage was left to compute.
    pub fn is_final(&self) -> bool {
        matches!(self.end, End::Finished | End::Effort)
    }
}

/// What has become of a sweep. A record may have none of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct History {
    /// In milliseconds since 1970.
    pub started: Option<u64>,
    pub ending: Option<Ending>,
    /// It is not finished until its share has been checked.
    pub owes_checks: bool,
    /// Checks that gave another result, and are not yet settled.
    pub disputes: Vec<Check>,
    /// It had no stage left to compute, and has now.
    pub has_lost_stages: bool,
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
    #[serde(default)]
    pub history: History,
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

    /// Files that are damaged are reported and set aside.
    pub fn sweeps(&self) -> Result<Vec<SweepRecord>, StoreError> {
        let mut sweeps = Vec::new();
        for (id, path) in self.0.list("sweeps", SweepId::from_hex)? {
            match unseal::<SweepRecord>(&std::fs::read(&path).reading(&path)?) {
                Ok(record) if record.id() == id => sweeps.push(record),
                _ => {
                    self.0.report(format!(
                        "the record of sweep {id} was damaged; its stages are kept, and the \
                         command that started it brings it back"
                    ))?;
                    self.0.set_aside(&path)?;
                }
            }
        }
        Ok(sweeps)
    }

    pub fn save(&self, record: &SweepRecord) -> Result<(), StoreError> {
        if self.0.is_read_only() {
            return Ok(());
        }
        self.0.write(&self.path(record.id()), &seal(record))
    }

    /// Its damaged records go too, or it would seem to have been lost.
    pub fn remove(&self, id: SweepId) -> Result<(), StoreError> {
        let damaged = self.0.damaged()?.into_iter().filter(|(name, _)| *name == id.to_string());
        let mut paths = damaged.map(|(_, path)| path).chain([self.path(id)]);
        paths.try_for_each(|path| self.0.remove_durably(&path))
    }

    /// The file's name is the conviction, so no damage to its text can lift it.
    pub fn convicts(&self) -> Result<Convicts, StoreError> {
        let files = self.0.list("quarantine", Digest::from_hex)?;
        Ok(Convicts(files.into_iter().map(|(name, _)| name).collect()))
    }

    pub fn convict(&self, author: &Author, evidence: &str) -> Result<(), StoreError> {
        let path = self.0.path("quarantine").join(Convicts::name(author).to_string());
        if self.0.is_read_only() {
            return Ok(());
        }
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
