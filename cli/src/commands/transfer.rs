//! `export` and `import`.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use gamesweep_coordinator::Purpose;
use gamesweep_coordinator::store::IfMissing;
use gamesweep_coordinator::store::archive::MAGIC;
use gamesweep_proto::CHUNK_BYTES;
use gamesweep_proto::v1::{Chunk, ExportRequest, ImportReply, Sweep, SweepState};
use tonic::Code;

use crate::arguments::{Export, Import};
use crate::client::flags::Target;
use crate::client::session::{Client, Session, with_store};
use crate::failure::Failure;
use crate::files::{folder_of, is_standard_stream, open_or_stdin, print, read_at_most};
use crate::text::say;

fn check_replaceable(path: &Path) -> Result<(), Failure> {
    let is_export = || {
        let start = File::open(path).and_then(|file| read_at_most(file, MAGIC.len()));
        start.is_ok_and(|start| start.is_empty() || start == MAGIC)
    };
    if path.exists() && !(path.is_file() && is_export()) {
        let name = path.display();
        return Err(Failure::bad_input(format!(
            "{name} is there, and is not an export; name another file"
        )));
    }
    Ok(())
}

/// Gives the sweeps, and what the store has lost of them, if anything.
async fn download(
    target: &Target,
    sweep: String,
    mut write: impl FnMut(&[u8]) -> Result<(), Failure>,
) -> Result<(Vec<Sweep>, Option<String>), Failure> {
    let work = async |client: &mut Client| {
        let status = client.status(&sweep).await?;
        let mut chunks = client.rpc.export(ExportRequest { sweep }).await?.into_inner();
        loop {
            match chunks.message().await {
                Ok(Some(chunk)) => write(&chunk.data)?,
                Ok(None) => return Ok((status.sweeps, None)),
                Err(loss) if loss.code() == Code::DataLoss => {
                    return Ok((Vec::new(), Some(loss.message().into())));
                }
                Err(status) => return Err(status.into()),
            }
        }
    };
    with_store(target, Purpose::Read, work).await
}

async fn export_to_file(
    path: &Path,
    target: &Target,
    sweep: String,
) -> Result<Vec<Sweep>, Failure> {
    check_replaceable(path)?;
    let name = path.display();
    let failed = |error: io::Error| Failure::failed(format!("cannot write {name}: {error}"));
    // Written beside its place and renamed, so that a broken export never looks like one.
    let folder = folder_of(path);
    let create = |path: &Path| File::create_new(path);
    let mut file = tempfile::Builder::new().make_in(folder, create).map_err(failed)?;
    let write = |bytes: &[u8]| file.as_file_mut().write_all(bytes).map_err(failed);
    let (sweeps, losses) = download(target, sweep, write).await?;
    file.as_file().sync_all().map_err(failed)?;
    // An earlier incomplete one may hold what the store has lost since.
    let spare = (1..).map(|number| path.with_added_extension(format!("incomplete-{number}")));
    let spare = losses.as_ref().and_then(|_| spare.into_iter().find(|it| !it.exists()));
    let persisted = match &spare {
        None => file.persist(path),
        Some(spare) => file.persist_noclobber(spare),
    };
    persisted.map_err(|error| failed(error.error))?;
    File::open(folder).and_then(|folder| folder.sync_all()).map_err(failed)?;
    let Some((losses, spare)) = losses.zip(spare) else { return Ok(sweeps) };
    Err(Failure::failed(format!(
        "{losses}\nthe export would be incomplete, so {name} is not written; what is sound is in {}",
        spare.display()
    )))
}

async fn export_to_output(target: &Target, sweep: String) -> Result<Vec<Sweep>, Failure> {
    if io::stdout().is_terminal() {
        return Err(Failure::bad_input("an export is not text; send it to a file or a pipe"));
    }
    // A closed pipe is a fault here: the export is cut short.
    let failed = |error: io::Error| Failure::failed(format!("cannot write the export: {error}"));
    let (sweeps, losses) =
        download(target, sweep, |it| io::stdout().write_all(it).map_err(failed)).await?;
    io::stdout().flush().map_err(failed)?;
    losses.map_or(Ok(sweeps), |losses| {
        Err(Failure::failed(format!("{losses}\nthe export is incomplete")))
    })
}

pub async fn export(Export { file: path, sweep, target }: Export) -> Result<(), Failure> {
    let sweep = sweep.unwrap_or_default();
    let (sweeps, name) = match is_standard_stream(&path) {
        true => (export_to_output(&target, sweep).await?, "standard output".into()),
        false => (export_to_file(&path, &target, sweep).await?, path.to_string_lossy()),
    };
    for sweep in sweeps.iter().filter(|sweep| sweep.state() != SweepState::Finished) {
        say!("Sweep {} is not finished: only its finished stages are exported.", sweep.id);
    }
    say!("Exported {} sweep{} to {name}.", sweeps.len(), if sweeps.len() == 1 { "" } else { "s" });
    Ok(())
}

pub async fn import(Import { file: path, target }: Import) -> Result<(), Failure> {
    let name = path.display();
    let unreadable = |error| Failure::bad_input(format!("cannot read {name}: {error}"));
    let mut file = open_or_stdin(&path).map_err(unreadable)?;
    // Checked here too, so that a wrong file makes no store.
    let start = read_at_most(&mut file, MAGIC.len()).map_err(unreadable)?;
    if start != MAGIC {
        return Err(Failure::bad_input(format!(
            "cannot import {name}: it is not a gamesweep export"
        )));
    }
    // A read that fails ends the upload, which the coordinator then refuses as cut short.
    let rest = std::iter::from_fn(move || {
        read_at_most(&mut file, CHUNK_BYTES).ok().filter(|chunk| !chunk.is_empty())
    });
    let chunks = tokio_stream::iter([start].into_iter().chain(rest).map(|data| Chunk { data }));
    let settings = target.store.settings(Purpose::Brief, IfMissing::Create);
    let session = Session::open(&target, settings).await?;
    let reply = session.run(async |client| Ok(client.rpc.import(chunks).await?.into_inner())).await;
    let ImportReply { sweeps, added_stages, known_stages, disagreements, dropped_labels } =
        reply
            .map_err(|it| Failure::new(it.exit, format!("cannot import {name}: {}", it.message)))?;
    say!("Imported {added_stages} stages; the store held {known_stages} already.");
    dropped_labels.iter().for_each(|line| say!("gamesweep: {line}"));
    sweeps.iter().try_for_each(print)?;
    if disagreements.is_empty() {
        return Ok(());
    }
    let advice =
        "those were left out; `gamesweep verify --recompute 1` on each store shows which is wrong";
    Err(Failure::failed(format!("{}\n{advice}", disagreements.join("\n"))))
}
