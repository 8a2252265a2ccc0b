//! `launch slurm`: a job array of workers.

use std::ffi::OsString;
use std::fs::{self, DirBuilder, Permissions};
use std::io;
use std::net::SocketAddr;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use clap::Args;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;

use super::access::WorkerAccess;
use super::binary::{Binary, USUAL_FOLDER};
use super::shell::quoted;
use crate::failure::Failure;
use crate::files::{draft, print};
use crate::input::values::parse_seconds;
use crate::machine::allocation::SLURM_VARIABLES;
use crate::text::say;

/// No Slurm can be set up for larger arrays.
const JOB_LIMIT: i64 = 4_000_000;

#[derive(Args)]
pub struct SlurmArguments {
    /// Workers to submit, each as one job of the array
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=JOB_LIMIT))]
    jobs: u32,
    /// Give the allocation back after this long without work, such as 90s, 10m or 2h
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = parse_seconds)]
    idle_exit: u64,
    /// The gamesweep for the nodes [default: this one]
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
    /// A folder that the nodes share, for the binary, worker.json and the logs
    /// [default: ~/.gamesweep]
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    /// Print the sbatch command and the job script, and submit nothing
    #[arg(long)]
    dry_run: bool,
    /// Options for sbatch. Each worker takes the cores and memory that they give its job
    #[arg(last = true, value_name = "SBATCH OPTIONS")]
    options: Vec<OsString>,
    #[command(flatten)]
    worker_access: WorkerAccess,
}

pub async fn launch(arguments: SlurmArguments) -> Result<(), Failure> {
    if let Some(first) = arguments.options.first()
        && !first.as_encoded_bytes().starts_with(b"-")
    {
        return Err(Failure::bad_input(format!(
            "sbatch would take {first:?} for a script; give only its options, as in -- --time 60"
        )));
    }
    let access = arguments.worker_access.read()?;
    let is_loopback = |it: &String| it.parse::<SocketAddr>().is_ok_and(|it| it.ip().is_loopback());
    if access.addresses.iter().all(is_loopback) {
        say!("gamesweep: other nodes cannot reach a coordinator on loopback; use --listen 0.0.0.0");
    }
    let access = serde_json::to_vec_pretty(&access).map_err(Failure::failed)?;
    let binary = Binary::read(arguments.binary.as_deref())?;
    let folder = arguments.dir.clone().or_else(|| Some(std::env::home_dir()?.join(USUAL_FOLDER)));
    let folder = folder.ok_or_else(|| Failure::bad_input("there is no home folder; give --dir"))?;
    let folder = std::path::absolute(folder.join("slurm")).map_err(Failure::failed)?;

    // Copies, because a job may wait for days, and the store may be on a disk that nodes lack.
    let binary_copy = folder.join(binary.file_name());
    let access_copy = folder.join(format!("worker-{}.json", &blake3::hash(&access).to_hex()[..16]));
    // With exec, the worker itself gets the SIGTERM of a time limit, and hands back its leases.
    let script = format!(
        "#!/bin/sh\nexec {} work --access {} --idle-exit {}\n",
        quoted([&binary_copy])?,
        quoted([&access_copy])?,
        arguments.idle_exit
    );
    let options = sbatch_options(&arguments, &folder);
    if arguments.dry_run {
        return print(format!("sbatch {} <<'END'\n{script}END", quoted(&options)?));
    }
    place(&folder, &binary_copy, &binary.bytes, 0o700)
        .and_then(|()| place(&folder, &access_copy, &access, 0o600))
        .map_err(|error| {
            Failure::failed(format!("cannot write in {}: {error}", folder.display()))
        })?;
    let Some(Job { id, cluster }) = submit(&options, &script).await? else { return Ok(()) };
    let cluster = cluster.iter().flat_map(|cluster| ["-M", cluster]);
    let cancel = quoted(["scancel"].into_iter().chain(cluster).chain([&id[..]]))?;
    say!("Submitted. The logs go to {}, and `{cancel}` stops the workers.", folder.display());
    print(id)
}

/// The user's come last, and so overrule ours.
fn sbatch_options(arguments: &SlurmArguments, folder: &Path) -> Vec<OsString> {
    let array = format!("--array=1-{}", arguments.jobs);
    let ours =
        ["--parsable", "--job-name=gamesweep", &array, "--output=%A_%a.log", "--open-mode=append"];
    let mut options = ours.map(OsString::from).to_vec();
    options.extend(["--chdir".into(), folder.into()]);
    options.extend(arguments.options.iter().cloned());
    options
}

fn place(folder: &Path, path: &Path, bytes: &[u8], mode: u32) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    // On NFS, replacing a binary can kill the jobs that run it on other nodes.
    if fs::read(path).is_ok_and(|present| present == bytes) {
        return Ok(());
    }
    let file = draft(folder, bytes)?;
    file.as_file().set_permissions(Permissions::from_mode(mode))?;
    file.persist(path)?;
    Ok(())
}

struct Job {
    id: String,
    cluster: Option<String>,
}

/// There is no job after an option such as `--test-only`.
async fn submit(options: &[OsString], script: &str) -> Result<Option<Job>, Failure> {
    let cannot_run = |error| {
        Failure::failed(format!("cannot run sbatch: {error}; launch from the cluster's login node"))
    };
    let mut sbatch = Command::new("sbatch");
    // Launched from inside a job, the workers would take that job's allocation for their own.
    SLURM_VARIABLES.iter().for_each(|name| _ = sbatch.env_remove(name));
    sbatch.args(options).stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
    let mut sbatch = sbatch.spawn().map_err(cannot_run)?;
    if let Some(mut input) = sbatch.stdin.take() {
        // If it will not read, it says why itself.
        let _ = input.write_all(script.as_bytes()).await;
    }
    let outcome = sbatch.wait_with_output().await.map_err(cannot_run)?;
    if !outcome.status.success() {
        return Err(Failure::failed(format!("sbatch failed ({})", outcome.status)));
    }
    // It prints `ID` or `ID;CLUSTER`, after whatever a site's wrapper has to say.
    let text = String::from_utf8_lossy(&outcome.stdout);
    let job = |line: &str| {
        let (id, cluster) =
            line.split_once(';').map_or((line, None), |(id, it)| (id, Some(it.into())));
        id.parse::<u64>().is_ok().then(|| Job { id: id.into(), cluster })
    };
    Ok(text.lines().rev().find_map(job))
}
