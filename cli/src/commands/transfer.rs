//! `export` and `import`.

use std::fs::{File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use gamesweep_coordinator::Purpose;
use gamesweep_coordinator::store::IfMissing;
use gamesweep_coordinator::store::archive::MAGIC;
use gamesweep_proto::CHUNK_BYTES;
use gamesweep_proto::v1::{Chunk, ExportRequest, ImportReply, StatusRequest, SweepState};

use crate::arguments::{Export, Import};
use crate::failure::Failure;
use crate::say;
use crate::session::{self, Session};

/// Up to `length` bytes.
fn read_some(file: &mut File, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(length as u64).read_to_end(&mut bytes).map(|_| bytes)
}

pub async fn export(Export { file: path, sweep, target }: Export) -> Result<(), Failure> {
    let name = path.display();
    let may_replace = || {
        let start = File::open(&path).and_then(|mut file| read_some(&mut file, MAGIC.len()));
        start.is_ok_and(|start| start.is_empty() || start == MAGIC)
    };
    if path.exists() && !(path.is_file() && may_replace()) {
        return Err(Failure::bad_input(format!(
            "{name} is there, and is not an export; name another file"
        )));
    }
    let failed =
        |error: io::Error| Failure::failed(format!("cannot write {name}: {}", error.kind()));
    // Written beside its place and renamed, so that a broken export never looks like one.
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    let mut builder = tempfile::Builder::new();
    let mut file =
        builder.permissions(Permissions::from_mode(0o666)).tempfile_in(folder).map_err(failed)?;
    let sweep = sweep.unwrap_or_default();
    let session = Session::brief(&target).await?;
    let sweeps = session.with(async |line| {
        let status = line.client.status(StatusRequest { sweep: sweep.clone() }).await?;
        let mut chunks = line.client.export(ExportRequest { sweep }).await?.into_inner();
        while let Some(chunk) = chunks.message().await? {
            file.write_all(&chunk.data).map_err(failed)?;
        }
        Ok(status.into_inner().sweeps)
    });
    let sweeps = sweeps.await?;
    file.as_file().sync_all().map_err(failed)?;
    file.persist(&path).map_err(|error| failed(error.error))?;
    File::open(folder).and_then(|folder| folder.sync_all()).map_err(failed)?;
    for sweep in sweeps.iter().filter(|sweep| sweep.state() != SweepState::Finished) {
        say!("Sweep {} is not finished: only its finished stages are exported.", sweep.id);
    }
    say!("Exported {} sweep{} to {name}.", sweeps.len(), if sweeps.len() == 1 { "" } else { "s" });
    Ok(())
}

pub async fn import(Import { file: path, target }: Import) -> Result<(), Failure> {
    let name = path.display();
    let unreadable = |error| Failure::bad_input(format!("cannot read {name}: {error}"));
    let mut file = File::open(&path).map_err(unreadable)?;
    // Checked here too, so that a wrong file makes no store.
    let start = read_some(&mut file, MAGIC.len()).map_err(unreadable)?;
    if start != MAGIC {
        return Err(Failure::bad_input(format!(
            "cannot import {name}: it is not a gamesweep export"
        )));
    }
    // A read that fails ends the upload, which the coordinator then refuses as cut short.
    let rest = std::iter::from_fn(move || {
        read_some(&mut file, CHUNK_BYTES).ok().filter(|chunk| !chunk.is_empty())
    });
    let chunks = tokio_stream::iter([start].into_iter().chain(rest).map(|data| Chunk { data }));
    let settings = session::settings(&target.store.store, Purpose::Brief, IfMissing::Create);
    let session = Session::reach(&target, settings).await?;
    let reply = session.with(async |line| Ok(line.client.import(chunks).await?.into_inner())).await;
    let ImportReply { sweeps, added_stages, known_stages, disagreements } = reply
        .map_err(|it| Failure::new(it.exit, format!("cannot import {name}: {}", it.message)))?;
    say!("Imported {added_stages} stages; the store held {known_stages} already.");
    sweeps.iter().try_for_each(|id| writeln!(io::stdout(), "{id}")).map_err(Failure::printing)?;
    if disagreements.is_empty() {
        return Ok(());
    }
    let advice =
        "those were left out; `gamesweep verify --recompute 1` on each store shows which is wrong";
    Err(Failure::failed(format!("{}\n{advice}", disagreements.join("\n"))))
}
