//! Exports and imports, streamed so that neither is ever held in memory.

use std::collections::BTreeSet;
use std::io::{self, BufWriter, Read, Write};
use std::path::PathBuf;
use std::sync::Arc;

use gamesweep_proto::CHUNK_BYTES;
use gamesweep_proto::v1 as wire;
use tokio::runtime::Handle;
use tonic::{Code, Response, Status, Streaming};

use super::backend::{Backend, Replies, run_blocking, stream_blocking};
use crate::ids::{StageId, SweepId};
use crate::keeper::{Command, SweepView};
use crate::store::archive::{self, ArchiveError};

/// A status travels in a header, which must stay small.
const LOSSES_LIMIT: usize = 10;

/// If the store has lost anything, what is sound is still sent, and then `DATA_LOSS`.
pub async fn export(
    backend: Arc<Backend>,
    name: &str,
) -> Result<Response<Replies<wire::Chunk>>, Status> {
    let mut losses = Vec::new();
    let (snapshot, stages) = loop {
        let snapshot = backend.live_state().await?.snapshot;
        let (stages, backend) = (snapshot.stages_of(name)?, Arc::clone(&backend));
        let verify = move || {
            for stage in &stages {
                stage.verify(drop).map_err(|error| backend.unreadable(stage.id, error))?;
            }
            Ok(stages)
        };
        match run_blocking(verify).await {
            Err(status) if status.code() == Code::DataLoss => losses.push(status.message().into()),
            stages => break (snapshot, stages?),
        }
    };
    let views = snapshot.named(name)?;
    let damaged = backend.folder.damaged().map_err(|error| Status::internal(error.to_string()))?;
    losses.extend(unmended(&views, name.is_empty(), &damaged));
    let sweeps: Vec<_> = views.iter().map(|view| view.record.clone()).collect();
    Ok(stream_blocking(move |send| {
        archive::write(&sweeps, &stages, BufWriter::with_capacity(CHUNK_BYTES, ChunkWriter(send)))
            .map_err(|error| Status::internal(format!("the export failed: {error}")))?;
        losses.truncate(LOSSES_LIMIT);
        if losses.is_empty() { Ok(()) } else { Err(Status::data_loss(losses.join("\n"))) }
    }))
}

/// A line for each sweep that had more in the store than it has now.
fn unmended(views: &[Arc<SweepView>], are_all: bool, damaged: &[(String, PathBuf)]) -> Vec<String> {
    let stages =
        BTreeSet::from_iter(damaged.iter().filter_map(|(name, _)| StageId::from_hex(name)));
    let has_lost = |view: &&Arc<SweepView>| {
        let mut wanted = view.ready().iter().map(|ready| StageId::from(&ready.definition.key));
        view.record.history.has_lost_stages || wanted.any(|stage| stages.contains(&stage))
    };
    let lacking = views.iter().filter(has_lost).map(|view| {
        format!("sweep {0} has lost stages; `gamesweep resume {0}` computes them again", view.id)
    });
    let records = damaged.iter().filter_map(|(name, _)| SweepId::from_hex(name));
    let gone = records.filter(|&id| are_all && views.iter().all(|view| view.id != id)).map(|id| {
        format!("the record of sweep {id} is lost; start the sweep again, or delete damaged/{id}.*")
    });
    lacking.chain(gone).collect()
}

pub async fn import(
    backend: &Backend,
    chunks: Streaming<wire::Chunk>,
) -> Result<wire::ImportReply, Status> {
    let upload = ChunkReader { chunks, runtime: Handle::current(), rest: io::Cursor::default() };
    let folder = backend.folder.clone();
    let archive = run_blocking(move || {
        archive::read(&folder, upload).map_err(|error| match error {
            ArchiveError::Store(error) => Status::internal(error.to_string()),
            error => Status::invalid_argument(error.to_string()),
        })
    });
    let archive = archive.await?;
    let imported = backend.ask(|reply| Command::Import(archive, reply)).await?;
    Ok(wire::ImportReply {
        sweeps: imported.sweeps.iter().map(SweepId::to_string).collect(),
        added_stages: imported.added,
        known_stages: imported.known,
        disagreements: imported.disagreements,
        dropped_labels: imported.dropped_labels,
    })
}

struct ChunkWriter<'a>(&'a dyn Fn(wire::Chunk) -> bool);

impl Write for ChunkWriter<'_> {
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
struct ChunkReader {
    chunks: Streaming<wire::Chunk>,
    runtime: Handle,
    rest: io::Cursor<Vec<u8>>,
}

impl Read for ChunkReader {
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
