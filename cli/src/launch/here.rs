//! The host's side of `launch ssh`. It runs in the host's own folder, and keeps one worker there.
//!
//! A later launcher stops a worker through the binary that started it, and `--binary` may be of
//! another release. So an order, a record and the words of an answer may only gain optional parts.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use gamesweep_proto::access::Access;
use gamesweep_proto::dial;
use rustix::process::{Pid, Signal, getppid, kill_process};
use serde::{Deserialize, Serialize};
use tokio::io::AsyncReadExt;
use tokio::process::{Child, Command};
use tokio::time::sleep;

use super::binary::Binary;
use super::login::MARK;
use crate::failure::Failure;
use crate::files::{draft, exit_when_stdin_closes, print};

/// Held by a launcher while it looks and acts, so that two at once start one worker.
const LAUNCH_LOCK: &str = "launch.lock";
/// The worker's standard input, so it is locked for exactly as long as the worker lives.
const WORKER_LOCK: &str = "worker.lock";
const RECORD: &str = "launched.json";
const ACCESS: &str = "worker.json";
const LOG: &str = "worker.log";
/// A link to the binary in use.
const CURRENT: &str = "gamesweep";

pub const RUNNING: &str = "a worker is already running";
pub const STARTED: &str = "started a worker";

const POLL_INTERVAL: Duration = Duration::from_millis(50);
const DRAIN_TIMEOUT: Duration = Duration::from_secs(15);
const JOIN_TIMEOUT: Duration = Duration::from_secs(120);
/// A quarantined worker is welcomed, and dismissed right after.
const AFTER_WELCOME: Duration = Duration::from_millis(500);
const TUNNEL_CHECK_PERIOD: Duration = Duration::from_secs(30);

#[derive(Serialize, Deserialize)]
pub enum Order {
    Start(Start),
    Stop,
}

#[derive(Serialize, Deserialize)]
pub struct Start {
    /// The digest of the binary that should be reading this.
    pub binary: String,
    pub access: Access,
    pub flags: Vec<String>,
    /// The port on loopback that this connection carries to the coordinator.
    pub tunnel: Option<u16>,
    pub watch: bool,
    /// A watcher is back, and must not undo what other commands have done meanwhile.
    pub is_return: bool,
}

/// The last worker that was started here.
#[derive(Clone, Serialize, Deserialize)]
struct Record {
    process: u32,
    binary: String,
    settings: String,
    is_stopped: bool,
}

pub async fn carry_out_order() -> Result<(), Failure> {
    let session = getppid();
    answer("ready", "")?;
    let mut line = String::new();
    io::stdin().read_line(&mut line).map_err(Failure::failed)?;
    let order = serde_json::from_str(&line)
        .map_err(|_| Failure::failed("this binary cannot read the launcher's order"))?;
    let turn = open_lock(LAUNCH_LOCK)?;
    if !lock_within(&turn, JOIN_TIMEOUT).await? {
        return Err(Failure::failed("another launch is stuck on this host"));
    }
    let last = fs::read(RECORD).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let Order::Start(order) = order else { return answer("done", stop(last).await?) };

    let settings = order.settings()?;
    let is_same = |it: &Record| it.binary == order.binary && it.settings == settings;
    match &last {
        Some(last) if order.is_return && last.is_stopped => {
            return answer("done", "no longer watched: the worker was stopped");
        }
        Some(last) if order.is_return && !is_same(last) => {
            return answer("done", "no longer watched: another launch replaced the worker");
        }
        _ => {}
    }
    let running = last.clone().filter(Record::is_running);
    let news = match &running {
        None => STARTED,
        Some(old) if old.binary != order.binary => "replaced the worker, which had another binary",
        Some(old) if !is_same(old) => "replaced the worker, which had other settings",
        Some(old) if reaches_coordinator().await => {
            drop(turn);
            return answer_and_stay(old, &order, false, RUNNING, session).await;
        }
        Some(_) => "replaced the worker, which was cut off",
    };
    let record = start(&order, settings, running).await?;
    drop(turn);
    answer_and_stay(&record, &order, order.tunnel.is_some(), news, session).await
}

fn answer(word: &str, news: &str) -> Result<(), Failure> {
    print(format!("{MARK}{word} {news}"))
}

impl Start {
    /// A digest. It leaves out the tunnel's port, which is new with each connection.
    fn settings(&self) -> Result<String, Failure> {
        let settings = (&self.access, &self.flags, self.tunnel.is_some());
        let bytes = serde_json::to_vec(&settings).map_err(Failure::failed)?;
        Ok(blake3::hash(&bytes).to_hex().to_string())
    }
}

impl Record {
    /// After a reboot the id may be another program's, and that one does not have our lock.
    fn is_running(&self) -> bool {
        gamesweep_platform::has_as_input(self.process, Path::new(WORKER_LOCK))
    }

    fn signal(&self, signal: Signal) {
        if let Some(process) = Pid::from_raw(self.process as i32).filter(|_| self.is_running()) {
            let _ = kill_process(process, signal);
        }
    }

    fn save(&self) -> Result<(), Failure> {
        let write = || Ok(draft(Path::new("."), &serde_json::to_vec(self)?)?.persist(RECORD)?);
        write().map(drop).map_err(cannot("write", RECORD))
    }
}

fn cannot(verb: &'static str, file: &'static str) -> impl Fn(io::Error) -> Failure {
    move |error| {
        let path = std::path::absolute(file).unwrap_or_else(|_| file.into());
        Failure::failed(format!("cannot {verb} {}: {error}", path.display()))
    }
}

fn open_lock(name: &'static str) -> Result<File, Failure> {
    File::options().read(true).append(true).create(true).open(name).map_err(cannot("open", name))
}

async fn lock_within(file: &File, timeout: Duration) -> Result<bool, Failure> {
    let deadline = Instant::now() + timeout;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(true),
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => {
                sleep(POLL_INTERVAL).await
            }
            Err(TryLockError::WouldBlock) => return Ok(false),
            Err(TryLockError::Error(error)) => {
                return Err(Failure::failed(format!(
                    "cannot lock a file ({error}); choose a --dir on a local disk"
                )));
            }
        }
    }
}

/// Has the worker, if there is one, hand back its leases and end. Gives its lock.
async fn drain(worker: Option<&Record>) -> Result<File, Failure> {
    let lock = open_lock(WORKER_LOCK)?;
    // SIGCONT is for a worker that someone has suspended.
    for signals in [&[Signal::TERM, Signal::CONT][..], &[Signal::KILL]] {
        if let Some(worker) = worker {
            signals.iter().for_each(|&signal| worker.signal(signal));
        }
        if lock_within(&lock, DRAIN_TIMEOUT).await? {
            return Ok(lock);
        }
    }
    Err(Failure::failed(
        "a worker that cannot be stopped from here holds the folder; if another host of the same \
         name shares it, give each its own --dir",
    ))
}

async fn stop(last: Option<Record>) -> Result<&'static str, Failure> {
    let was_running = last.as_ref().is_some_and(Record::is_running);
    drain(last.as_ref()).await?;
    // The secret goes first, which on a full disk also makes room for the record.
    let _ = fs::remove_file(ACCESS);
    last.map(|last| Record { is_stopped: true, ..last }.save()).transpose()?;
    Ok(if was_running { "stopped the worker" } else { "no worker was running" })
}

/// By the way that the running worker takes.
async fn reaches_coordinator() -> bool {
    match Access::read(Path::new(ACCESS)) {
        Ok(access) => dial::channel(&access).await.is_ok(),
        Err(_) => false,
    }
}

/// The old worker is disturbed only once the binary is whole and the coordinator in reach.
async fn start(order: &Start, settings: String, old: Option<Record>) -> Result<Record, Failure> {
    let Binary { path, digest, .. } = Binary::read(None)?;
    if digest != order.binary {
        let _ = fs::remove_file(&path);
        return Err(Failure::failed("the copy of the binary was damaged; launch again"));
    }
    let mut access = order.access.clone();
    if let Some(port) = order.tunnel {
        access.addresses = vec![format!("127.0.0.1:{port}")];
    }
    dial::channel(&access).await.map_err(|error| match order.tunnel {
        Some(_) => Failure::failed(format!("{error}, the end of the tunnel")),
        None => Failure::failed(format!("{error}; is it serving on 0.0.0.0? If so, try --tunnel")),
    })?;
    let text = serde_json::to_vec_pretty(&access).map_err(Failure::failed)?;
    let access_draft = draft(Path::new("."), &text).map_err(cannot("write", ACCESS))?;

    let lock = drain(old.as_ref()).await?;
    access_draft.persist(ACCESS).map_err(|error| cannot("write", ACCESS)(error.error))?;
    keep_only(&path).map_err(cannot("link", CURRENT))?;
    let _ = fs::rename(LOG, format!("{LOG}.old"));
    let mut worker = Command::new(&path)
        .args(["work", "--access", ACCESS, "--log=info", "--tell-join"])
        .args(&order.flags)
        .stdin(lock)
        .stdout(Stdio::piped())
        .stderr(File::create(LOG).map_err(cannot("write", LOG))?)
        // The session has no terminal, so nothing is signalled when it ends.
        .process_group(0)
        .spawn()
        .map_err(cannot("start", CURRENT))?;
    let process = worker.id().unwrap_or_default();
    let record = Record { process, binary: digest, settings, is_stopped: false };
    let outcome = match record.save() {
        Ok(()) => joined(&mut worker).await,
        failure => failure,
    };
    if let Err(failure) = outcome {
        let _ = worker.kill().await;
        return Err(failure);
    }
    Ok(record)
}

/// Links the binary as the current one, and deletes the earlier ones.
fn keep_only(binary: &Path) -> io::Result<()> {
    let ours = binary.file_name().unwrap_or_default();
    for entry in fs::read_dir(".")? {
        let name = entry?.file_name();
        if name != ours && name.to_string_lossy().starts_with(CURRENT) {
            let _ = fs::remove_file(name);
        }
    }
    std::os::unix::fs::symlink(ours, CURRENT)
}

/// Waits until the coordinator has taken the worker.
async fn joined(worker: &mut Child) -> Result<(), Failure> {
    let mut output = worker.stdout.take();
    let welcome = async {
        output.as_mut()?.read_u8().await.ok()?;
        sleep(AFTER_WELCOME).await;
        Some(())
    };
    let trouble = tokio::select! {
        Some(()) = welcome => return Ok(()),
        status = worker.wait() => match status.map_err(Failure::failed)? {
            status if status.success() => return Ok(()),
            status => format!("the worker ended ({status})"),
        },
        () = sleep(JOIN_TIMEOUT) => "the worker did not join".into(),
    };
    let log = String::from_utf8_lossy(&fs::read(LOG).unwrap_or_default()).into_owned();
    let last = log.lines().last().unwrap_or("its log is empty");
    Err(Failure::failed(format!("{trouble}: {}", last.trim_start_matches("gamesweep: "))))
}

/// Answers, and keeps the connection open while it is of use: ssh ends when this process does.
async fn answer_and_stay(
    worker: &Record,
    order: &Start,
    carries_tunnel: bool,
    news: &str,
    session: Option<Pid>,
) -> Result<(), Failure> {
    if carries_tunnel {
        answer("carrying", &format!("{news}; opened a tunnel"))?;
    } else if order.watch {
        answer("watching", news)?;
        exit_when_stdin_closes();
    } else {
        return answer("done", news);
    }
    let mut checked = Instant::now();
    while worker.is_running() && getppid() == session {
        sleep(Duration::from_secs(1)).await;
        // The watcher sees its own connection end, but not that of an earlier launch.
        if order.tunnel.is_some() && !carries_tunnel && checked.elapsed() > TUNNEL_CHECK_PERIOD {
            if !reaches_coordinator().await {
                break;
            }
            checked = Instant::now();
        }
    }
    Ok(())
}
