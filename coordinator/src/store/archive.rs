//! The export format: a magic line, entries, an end mark, and the checksum of all before it.
//!
//! An entry is a tag, a length in eight bytes, and a sweep's or a stage's file as it is in a store.

use std::fs::File;
use std::io::{self, Read, Write};
use std::sync::Arc;

use tempfile::TempPath;

use super::error::At;
use super::folder::{seal, unseal};
use super::{Folder, StageFile, StoreError, SweepRecord};

pub const MAGIC: &[u8] = b"gamesweep export ";
const VERSION: &[u8] = b"1\n";
const SWEEP: u8 = b'w';
const STAGE: u8 = b's';
const END: u8 = b'.';
const SWEEP_LIMIT: u64 = 16 << 20;

#[derive(Debug, thiserror::Error)]
pub enum ArchiveError {
    #[error("it is not a gamesweep export")]
    Foreign,
    #[error("it is damaged, or from a later gamesweep: its format is not 1")]
    Later,
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// The contents of an export, every byte checked.
pub struct Archive {
    pub sweeps: Vec<SweepRecord>,
    pub stages: Vec<(StageFile, TempPath)>,
}

struct Hashing<T> {
    inner: T,
    hasher: blake3::Hasher,
}

impl<T: Write> Write for Hashing<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.inner.write(bytes).inspect(|&written| _ = self.hasher.update(&bytes[..written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

impl<T: Read> Read for Hashing<T> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.inner.read(bytes).inspect(|&read| _ = self.hasher.update(&bytes[..read]))
    }
}

/// The caller has verified the stages.
pub fn write(sweeps: &[SweepRecord], stages: &[Arc<StageFile>], to: impl Write) -> io::Result<()> {
    let mut to = Hashing { inner: to, hasher: blake3::Hasher::new() };
    to.write_all(&[MAGIC, VERSION].concat())?;
    for sweep in sweeps.iter().map(seal) {
        to.write_all(&[&[SWEEP][..], &(sweep.len() as u64).to_le_bytes(), &sweep].concat())?;
    }
    for stage in stages {
        let mut file = File::open(&stage.path)?;
        to.write_all(&[&[STAGE][..], &file.metadata()?.len().to_le_bytes()].concat())?;
        io::copy(&mut file, &mut to)?;
    }
    to.write_all(&[END])?;
    to.inner.write_all(to.hasher.finalize().as_bytes())?;
    to.flush()
}

/// Unpacks into the store's temporary files. Nothing is given unless all is sound.
pub fn read(folder: &Folder, from: impl Read) -> Result<Archive, ArchiveError> {
    let mut from = Hashing { inner: from, hasher: blake3::Hasher::new() };
    if bytes::<{ MAGIC.len() }>(&mut from).map_err(|_| ArchiveError::Foreign)? != MAGIC {
        return Err(ArchiveError::Foreign);
    }
    if bytes::<{ VERSION.len() }>(&mut from)? != VERSION {
        return Err(ArchiveError::Later);
    }
    let mut archive = Archive { sweeps: Vec::new(), stages: Vec::new() };
    loop {
        let [tag] = bytes(&mut from)?;
        if tag == END {
            break;
        }
        let length = u64::from_le_bytes(bytes(&mut from)?);
        let mut entry = (&mut from).take(length);
        match tag {
            SWEEP if length <= SWEEP_LIMIT => {
                let mut text = Vec::new();
                entry.read_to_end(&mut text).map_err(cut_short)?;
                let damaged = |cause| ArchiveError::Damaged(format!("a sweep's record: {cause}"));
                archive.sweeps.push(unseal(&text).map_err(damaged)?);
            }
            STAGE => archive.stages.push(read_stage(folder, &mut entry)?),
            _ => return Err(ArchiveError::Damaged("an entry is of no known kind".into())),
        }
    }
    let checksum = from.hasher.finalize();
    if checksum != bytes::<32>(&mut from)? || bytes::<1>(&mut from).is_ok() {
        return Err(ArchiveError::Damaged("its checksum does not match".into()));
    }
    Ok(archive)
}

fn read_stage(
    folder: &Folder,
    entry: &mut impl Read,
) -> Result<(StageFile, TempPath), ArchiveError> {
    let mut file = folder.temporary_file()?;
    io::copy(entry, file.as_file_mut()).writing(folder.root())?;
    // Closed, because an export may hold more stages than a process may hold open files.
    let path = file.into_temp_path();
    match StageFile::open(&path).and_then(|stage| stage.verify(drop).map(|()| stage)) {
        Ok(stage) => Ok((stage, path)),
        Err(StoreError::Damaged { cause, .. }) => {
            Err(ArchiveError::Damaged(format!("a stage: {cause}")))
        }
        Err(error) => Err(error.into()),
    }
}

fn bytes<const N: usize>(from: &mut impl Read) -> Result<[u8; N], ArchiveError> {
    let mut bytes = [0; N];
    from.read_exact(&mut bytes).map(|()| bytes).map_err(cut_short)
}

fn cut_short(_: io::Error) -> ArchiveError {
    ArchiveError::Damaged("it is cut short".into())
}
