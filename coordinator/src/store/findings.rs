//! Faults that were found in a store. They are kept until a verification has reported them.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::OpenOptionsExt;

use super::error::At;
use super::folder::sync_parent;
use super::{Folder, StoreError};

const FILE: &str = "findings";
/// A reply to a verification must stay within one message.
const REPORTED_LIMIT: usize = 1000;

impl Folder {
    /// Call it before the fault is mended, so that no crash can hide that there was one.
    pub fn report(&self, finding: String) -> Result<(), StoreError> {
        tracing::warn!("{finding}");
        if let Some(unwritten) = &self.unwritten {
            unwritten.lock().findings.push(finding);
            return Ok(());
        }
        let (path, line) = (self.path(FILE), finding.replace('\n', " ") + "\n");
        let mut file =
            File::options().create(true).append(true).mode(0o600).open(&path).writing(&path)?;
        file.write_all(line.as_bytes()).and_then(|()| file.sync_all()).writing(&path)?;
        sync_parent(&path)
    }

    /// Gives each finding once, and forgets them.
    pub fn take_findings(&self) -> Result<Vec<String>, StoreError> {
        let path = self.path(FILE);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            bytes => bytes.reading(&path)?,
        };
        let mut findings = Vec::from_iter(String::from_utf8_lossy(&bytes).lines().map(Into::into));
        if let Some(unwritten) = &self.unwritten {
            findings.append(&mut unwritten.lock().findings);
        }
        let mut seen = HashSet::new();
        findings.retain(|finding: &String| seen.insert(finding.clone()));
        if let more @ 1.. = findings.len().saturating_sub(REPORTED_LIMIT) {
            findings.truncate(REPORTED_LIMIT);
            findings.push(format!("and {more} more"));
        }
        self.remove(&path).map(|()| findings)
    }
}
