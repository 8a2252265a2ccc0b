//! A finished stage's file: a magic line, the output, the ledger, a summary, and a trailer.
//!
//! The trailer is the summary's length in eight bytes. The summary carries its own checksum and
//! those of the output and the ledger, so the start of a coordinator reads summaries only.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Take, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use gamesweep_proto::CHUNK_BYTES;
use rustix::io::Errno;
use serde::{Deserialize, Serialize};
use tempfile::{NamedTempFile, TempPath};

use super::error::At;
use super::folder::{seal, unseal};
use super::{Folder, StoreError};
use crate::ids::{Digest, StageId};
use crate::provenance::{Contributors, Definition, Input, Record};

const MAGIC: &[u8] = b"gamesweep stage 1\n";
const SUMMARY_LIMIT: u64 = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Section {
    pub length: u64,
    pub digest: Digest,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    pub definition: Definition,
    pub output: Section,
    pub ledger: Section,
    pub contributors: Contributors,
}

#[derive(Clone, Debug)]
pub struct StageFile {
    pub id: StageId,
    pub path: PathBuf,
    pub summary: Summary,
}

/// A file that is gone, cut short or on a bad sector is as damaged as one with a wrong byte.
fn unreadable(path: &Path, cause: io::Error) -> StoreError {
    match cause.kind() {
        io::ErrorKind::NotFound => StoreError::damaged(path, "it is gone"),
        io::ErrorKind::UnexpectedEof => StoreError::damaged(path, "it is cut short"),
        _ if Errno::from_io_error(&cause) == Some(Errno::IO) => StoreError::damaged(path, cause),
        _ => StoreError::io("read", path, cause),
    }
}

impl StageFile {
    /// Reads and checks the summary.
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        Self::read(&File::open(path).map_err(|cause| unreadable(path, cause))?, path)
    }

    fn read(file: &File, path: &Path) -> Result<Self, StoreError> {
        let failed = |cause| unreadable(path, cause);
        let read = |start: u64, length: u64| {
            let mut bytes = vec![0; length as usize];
            file.read_exact_at(&mut bytes, start).map(|()| bytes).map_err(failed)
        };
        if read(0, MAGIC.len() as u64)? != MAGIC {
            return Err(StoreError::damaged(path, "it does not begin as a stage does"));
        }
        let end = file.metadata().map_err(failed)?.len().saturating_sub(8);
        let length = u64::from_le_bytes(read(end, 8)?.try_into().unwrap_or_default());
        if length > end.min(SUMMARY_LIMIT) {
            return Err(StoreError::damaged(path, "its trailer is wrong"));
        }
        let summary: Summary = unseal(&read(end - length, length)?)
            .map_err(|cause| StoreError::damaged(path, format!("its summary: {cause}")))?;
        let parts = [MAGIC.len() as u64, summary.output.length, summary.ledger.length, length];
        if parts.into_iter().try_fold(0, u64::checked_add) != Some(end) {
            return Err(StoreError::damaged(path, "its length is wrong"));
        }
        Ok(Self { id: (&summary.definition.key).into(), path: path.into(), summary })
    }

    pub fn title(&self) -> &str {
        &self.summary.definition.title
    }

    pub fn as_input(&self) -> Input {
        let Section { length, digest } = self.summary.output;
        Input { stage: self.id, digest, length }
    }

    fn file(&self) -> Result<File, StoreError> {
        File::open(&self.path).map_err(|cause| unreadable(&self.path, cause))
    }

    fn section(&self, mut file: File, start: u64, length: u64) -> Result<Take<File>, StoreError> {
        file.seek(SeekFrom::Start(MAGIC.len() as u64 + start)).reading(&self.path)?;
        Ok(file.take(length))
    }

    /// Gives the output in chunks while `take` wants more. **It is sound only if this returns
    /// `Ok(true)`**, since the checksum is known at the end.
    pub fn read_output(&self, mut take: impl FnMut(Vec<u8>) -> bool) -> Result<bool, StoreError> {
        let mut section = self.section(self.file()?, 0, self.summary.output.length)?;
        let mut hasher = blake3::Hasher::new();
        while section.limit() > 0 {
            let mut chunk = vec![0; section.limit().min(CHUNK_BYTES as u64) as usize];
            section.read_exact(&mut chunk).map_err(|cause| unreadable(&self.path, cause))?;
            hasher.update(&chunk);
            if !take(chunk) {
                return Ok(false);
            }
        }
        if Digest::from(hasher.finalize()) != self.summary.output.digest {
            return Err(StoreError::damaged(&self.path, "its output does not match its checksum"));
        }
        Ok(true)
    }

    pub fn output(&self) -> Result<Vec<u8>, StoreError> {
        let mut output = Vec::with_capacity(self.summary.output.length as usize);
        self.read_output(|chunk| {
            output.extend(chunk);
            true
        })?;
        Ok(output)
    }

    /// Checks every byte, and that the ledger covers each unit exactly once. The records that
    /// `visit` saw are sound only if this succeeds.
    pub fn verify(&self, visit: impl FnMut(Record)) -> Result<(), StoreError> {
        self.read_output(|_| true)?;
        self.read_ledger(visit)
    }

    pub fn ledger(&self) -> Result<Vec<Record>, StoreError> {
        let mut records = Vec::new();
        self.read_ledger(|record| records.push(record)).map(|()| records)
    }

    /// The same file under a temporary name, with the checkers of these records, by first unit.
    pub fn with_checkers(
        &self,
        folder: &Folder,
        confirmed: &BTreeMap<u64, Record>,
    ) -> Result<TempPath, StoreError> {
        let (mut writer, mut written) = (StageWriter::new(folder)?, Ok(()));
        self.read_output(|chunk| {
            written = writer.add_output(&chunk);
            written.is_ok()
        })?;
        written?;
        for record in self.ledger()? {
            let is_better = |new: &&Record| record.is_same_result(new) && !record.is_confirmed();
            writer.add_record(
                confirmed.get(&record.units.start).filter(is_better).unwrap_or(&record),
            )?;
        }
        writer.finish(self.summary.definition.clone())
    }

    fn read_ledger(&self, mut visit: impl FnMut(Record)) -> Result<(), StoreError> {
        let damaged = |cause: &str| StoreError::damaged(&self.path, cause);
        // Since the summary was read, the file may have been replaced by one with more checkers.
        let file = self.file()?;
        let Summary { definition, output, ledger, contributors } =
            &Self::read(&file, &self.path)?.summary;
        if (definition, output) != (&self.summary.definition, &self.summary.output) {
            return Err(damaged("its summary has changed"));
        }
        let mut section = BufReader::new(self.section(file, output.length, ledger.length)?);
        let (mut hasher, mut counted) = (blake3::Hasher::new(), Contributors::default());
        let (mut covered, mut bytes) = (0, Vec::new());
        while !section.fill_buf().reading(&self.path)?.is_empty() {
            let mut length = [0; 2];
            section.read_exact(&mut length).map_err(|cause| unreadable(&self.path, cause))?;
            bytes.resize(u16::from_le_bytes(length).into(), 0);
            section.read_exact(&mut bytes).map_err(|cause| unreadable(&self.path, cause))?;
            hasher.update(&length).update(&bytes);
            let record: Record =
                postcard::from_bytes(&bytes).map_err(|_| damaged("a record does not decode"))?;
            if record.units.start != covered || record.units.is_empty() {
                return Err(damaged(&format!("unit {covered} is not covered exactly once")));
            }
            if record.units == (0..definition.units) && record.digest != output.digest {
                return Err(damaged("its output is not its only shard's result"));
            }
            covered = record.units.end;
            counted.count(&record);
            visit(record);
        }
        if Digest::from(hasher.finalize()) != ledger.digest {
            Err(damaged("its ledger does not match its checksum"))
        } else if covered != definition.units || counted != *contributors {
            Err(damaged("its ledger does not match its summary"))
        } else {
            Ok(())
        }
    }
}

/// A file being written, with the checksum of what went into it.
struct Spool {
    file: BufWriter<NamedTempFile>,
    hasher: blake3::Hasher,
}

impl Spool {
    fn new(folder: &Folder) -> Result<Self, StoreError> {
        Ok(Self { file: BufWriter::new(folder.temporary_file()?), hasher: blake3::Hasher::new() })
    }

    fn add(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.hasher.update(bytes);
        self.file.write_all(bytes)
    }

    fn section(&self) -> Section {
        Section { length: self.hasher.count(), digest: self.hasher.finalize().into() }
    }
}

/// Writes a stage's file without holding its output or its ledger in memory.
pub struct StageWriter {
    place: PathBuf,
    output: Spool,
    ledger: Spool,
    contributors: Contributors,
}

impl StageWriter {
    pub fn new(folder: &Folder) -> Result<Self, StoreError> {
        let (place, mut output) = (folder.path("stages"), Spool::new(folder)?);
        output.file.write_all(MAGIC).writing(&place)?;
        Ok(Self { place, output, ledger: Spool::new(folder)?, contributors: Default::default() })
    }

    pub fn add_output(&mut self, bytes: &[u8]) -> Result<(), StoreError> {
        self.output.add(bytes).writing(&self.place)
    }

    pub fn output_digest(&self) -> Digest {
        self.output.section().digest
    }

    pub fn add_record(&mut self, record: &Record) -> Result<(), StoreError> {
        self.contributors.count(record);
        let bytes = gamesweep_census::encode(record);
        let length = u16::try_from(bytes.len()).map_err(io::Error::other).writing(&self.place)?;
        self.ledger.add(&[&length.to_le_bytes(), &bytes[..]].concat()).writing(&self.place)
    }

    /// The whole file, still under a temporary name.
    pub fn finish(self, definition: Definition) -> Result<TempPath, StoreError> {
        let Self { place, output, ledger, contributors } = self;
        let sections = (output.section(), ledger.section());
        let summary =
            seal(&Summary { definition, output: sections.0, ledger: sections.1, contributors });
        let join = || {
            let (mut file, mut ledger) = (output.file, ledger.file.into_inner()?);
            ledger.rewind()?;
            io::copy(&mut ledger, &mut file)?;
            file.write_all(&summary)?;
            file.write_all(&(summary.len() as u64).to_le_bytes())?;
            Ok(file.into_inner()?.into_temp_path())
        };
        join().writing(&place)
    }
}
