//! Exports and imports, streamed so that neither is ever held in memory.

use std::io::{self, BufWriter, Read, Write};
use std::sync::Arc;

use gamesweep_proto::CHUNK_BYTES;
use gamesweep_proto::v1 as wire;
use tokio::runtime::Handle;
use tonic::{Response, Status, Streaming};

use super::{Replies, Shared, run_blocking, stream_blocking};
use crate::ids::SweepId;
use crate::keeper::Command;
use crate::store::archive::{self, ArchiveError};

pub async fn export(
    shared: Arc<Shared>,
    name: &str,
) -> Result<Response<Replies<wire::Chunk>>, Status> {
    let snapshot = shared.survey(None).await?.snapshot;
    let sweeps: Vec<_> = snapshot.named(name)?.iter().map(|view| view.record.clone()).collect();
    let stages = snapshot.stages_of(name)?;
    Ok(stream_blocking(move |send| {
        for stage in &stages {
            stage.verify(drop).map_err(|error| shared.unreadable(stage.id, error))?;
        }
        archive::write(&sweeps, &stages, BufWriter::with_capacity(CHUNK_BYTES, Chunks(send)))
            .map_err(|error| Status::internal(format!("the export failed: {error}")))
    }))
}

pub async fn import(
    shared: &Shared,
    chunks: Streaming<wire::Chunk>,
) -> Result<wire::ImportReply, Status> {
    let upload = Upload { chunks, runtime: Handle::current(), rest: io::Cursor::default() };
    let folder = shared.folder.clone();
    let archive = run_blocking(move || {
        archive::read(&folder, upload).map_err(|error| match error {
            ArchiveError::Store(error) => Status::internal(error.to_string()),
            error => Status::invalid_argument(error.to_string()),
        })
    });
    let archive = archive.await?;
    let imported = shared.ask(|reply| Command::Import(archive, reply)).await?;
    Ok(wire::ImportReply {
        sweeps: imported.sweeps.iter().map(SweepId::to_string).collect(),
        added_stages: imported.added,
        known_stages: imported.known,
        disagreements: imported.disagreements,
    })
}

struct Chunks<'a>(&'a dyn Fn(wire::Chunk) -> bool);

impl Write for Chunks<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let data = bytes[..bytes.len().min(CHUNK_BYTES)].to_vec();
        let length = data.len();
        if self.0(wire::Chunk { data }) {
            Ok(length)
        } else {
            Err(io::ErrorKind::BrokenPipe.into())
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// An upload that breaks off reads as a file cut short, which the export's own checksum catches.
struct Upload {
    chunks: Streaming<wire::Chunk>,
    runtime: Handle,
    rest: io::Cursor<Vec<u8>>,
}

impl Read for Upload {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.rest.read(bytes)?;
            if read > 0 || bytes.is_empty() {
                return Ok(read);
            }
            match self.runtime.block_on(self.chunks.message()) {
                Ok(Some(chunk)) => self.rest = io::Cursor::new(chunk.data),
                _ => return Ok(0),
            }
        }
    }
}
