//! `launch ssh`: all hosts at once, each with its own line of success or cause of failure.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::Args;
use gamesweep_proto::access::Access;
use gamesweep_proto::dial;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;

use super::access::WorkerAccess;
use super::binary::{Binary, USUAL_FOLDER};
use super::here::{Order, RUNNING, STARTED, Start};
use super::hosts::{self, Host};
use super::login::{self, Login};
use super::shell::quoted;
use crate::failure::{Cause, Failure};
use crate::files::print;
use crate::input::values::{parse_memory, parse_seconds, parse_threads};

/// An sshd with the usual settings, such as a jump host's, drops logins beyond ten at once.
const LOGINS_AT_ONCE: usize = 10;
const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// Labs ban a machine that fails to log in a few times in ten minutes.
const PAUSE_WHEN_DENIED: Duration = Duration::from_secs(300);

/// The time that a host gets to end what a login has left behind.
const AFTER_LOGOUT: Duration = Duration::from_secs(2);

#[derive(Args)]
pub struct SshArguments {
    /// A host as ssh takes it, or several, as in me@lab[01-12]
    #[arg(value_name = "HOST", required_unless_present = "hosts")]
    typed: Vec<String>,
    /// A file of hosts in the style of pdsh or MPI, or - for standard input
    #[arg(long, value_name = "FILE")]
    hosts: Option<PathBuf>,
    /// The gamesweep to send. Repeat it for hosts with different processors [default: this one]
    #[arg(long, value_name = "PATH")]
    binary: Vec<PathBuf>,
    /// Where the hosts keep the binary, worker.json and the log, from the home folder
    #[arg(long, value_name = "DIR", default_value = USUAL_FOLDER, value_parser = parse_folder)]
    dir: String,
    /// Have ssh read this file instead of ~/.ssh/config
    #[arg(long, value_name = "FILE", value_parser = parse_configuration)]
    ssh_config: Option<PathBuf>,
    /// Let the workers reach the coordinator through this machine, by an ssh that stays behind
    #[arg(long)]
    tunnel: bool,
    /// Keep running, and bring back workers and tunnels that end, as after a reboot
    #[arg(long, conflicts_with = "idle_exit")]
    watch: bool,
    /// Have the workers hand back their work and end, and their tunnels too
    #[arg(long, conflicts_with = "watch")]
    stop: bool,
    /// Print what would be done, and contact no host
    #[arg(long)]
    dry_run: bool,
    /// Threads for each [default: the host file's slots, or one for each core]
    #[arg(long, value_name = "N", value_parser = parse_threads, help_heading = "Workers")]
    threads: Option<u32>,
    /// Memory for each, such as 8G [default: four fifths of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory, help_heading = "Workers")]
    memory: Option<u64>,
    /// Give way to other programs, by this niceness
    #[arg(long, value_name = "N", default_value_t = 19, help_heading = "Workers")]
    #[arg(value_parser = clap::value_parser!(i32).range(0..=19))]
    nice: i32,
    /// End after this long without work, such as 90s, 10m or 2h [default: never]
    #[arg(long, value_name = "TIME", value_parser = parse_seconds, help_heading = "Workers")]
    idle_exit: Option<u64>,
    #[command(flatten)]
    worker_access: WorkerAccess,
}

/// Gives a path that no command on the host can take for an option.
fn parse_folder(text: &str) -> Result<String, String> {
    if text.is_empty() || text.contains(char::is_control) {
        return Err("it is empty, or holds a control character".into());
    }
    Ok(match text {
        "~" => ".".into(),
        _ if text.starts_with('/') => text.into(),
        _ => format!("./{}", text.strip_prefix("~/").unwrap_or(text)),
    })
}

/// For a jump host, OpenSSH pastes this path into a shell command, with no quotes.
fn parse_configuration(text: &str) -> Result<PathBuf, String> {
    match text.chars().find(|&letter| !letter.is_alphanumeric() && !"/._-+@,".contains(letter)) {
        Some(letter) => Err(format!(
            "ssh would hand the {letter:?} in it to a shell; give a plainer path, such as a link"
        )),
        None => Ok(text.into()),
    }
}

/// What the hosts are given. A stop needs none of it.
struct Payload {
    access: Access,
    binaries: Vec<Binary>,
    /// The coordinator's address, as this machine reaches it.
    tunnel: Option<String>,
}

struct Launch {
    arguments: SshArguments,
    payload: Option<Payload>,
    logins: Semaphore,
}

struct Visit {
    news: String,
    /// Open for as long as the worker runs, if we watch it or carry its tunnel.
    login: Option<Login>,
}

pub async fn launch(arguments: SshArguments) -> Result<(), Failure> {
    let hosts = hosts::gather(&arguments.typed, arguments.hosts.as_deref())?;
    if let Some(file) = &arguments.ssh_config {
        let refuse = |error| Failure::bad_input(format!("cannot read {}: {error}", file.display()));
        std::fs::File::open(file).map_err(refuse)?;
    }
    let payload = if arguments.stop { None } else { Some(Payload::load(&arguments).await?) };
    let launch = Arc::new(Launch { arguments, payload, logins: Semaphore::new(LOGINS_AT_ONCE) });
    if launch.arguments.dry_run {
        return hosts.iter().try_for_each(|host| launch.describe(host));
    }
    let count = hosts.len();
    let mut visits = JoinSet::new();
    for host in hosts {
        let launch = Arc::clone(&launch);
        visits.spawn(async move {
            if launch.arguments.watch {
                launch.watch(&host).await
            } else {
                launch.once(&host).await
            }
        });
    }
    match visits.join_all().await.into_iter().filter(|succeeded| !succeeded).count() {
        0 => Ok(()),
        failed => Err(Failure::failed(format!("{failed} of {count} hosts failed"))),
    }
}

impl Payload {
    async fn load(arguments: &SshArguments) -> Result<Self, Failure> {
        let access = arguments.worker_access.read()?;
        let binaries = match &arguments.binary[..] {
            [] => vec![Binary::read(None)?],
            paths => paths.iter().map(|path| Binary::read(Some(path))).collect::<Result<_, _>>()?,
        };
        let tunnel = match (arguments.tunnel, arguments.dry_run) {
            (false, _) => None,
            (true, true) => access.addresses.first().cloned(),
            (true, false) => Some(dial::first_to_answer(&access).await?.0.to_owned()),
        };
        Ok(Self { access, binaries, tunnel })
    }
}

impl Launch {
    fn command(&self, host: &Host) -> Vec<OsString> {
        let tunnel = self.payload.as_ref().and_then(|payload| payload.tunnel.as_deref());
        login::command(host, self.arguments.ssh_config.as_deref(), tunnel)
    }

    fn worker_flags(&self, host: &Host) -> Vec<String> {
        let SshArguments { threads, memory, nice, idle_exit, .. } = self.arguments;
        let mut flags = vec![format!("--nice={nice}")];
        flags.extend(threads.or(host.slots).map(|threads| format!("--threads={threads}")));
        flags.extend(memory.map(|bytes| format!("--memory={bytes}")));
        flags.extend(idle_exit.map(|seconds| format!("--idle-exit={seconds}")));
        flags
    }

    fn describe(&self, host: &Host) -> Result<(), Failure> {
        let (name, folder) = (host, quoted([&self.arguments.dir])?);
        print(format!("{name}: would log in with {}", quoted(self.command(host))?))?;
        let Some(payload) = &self.payload else {
            return print(format!("{name}: would stop the worker in {folder}"));
        };
        let mut binaries = Vec::new();
        for Binary { path, processor, .. } in &payload.binaries {
            binaries.push(format!("{} ({processor})", quoted([path])?));
        }
        let (binaries, access) =
            (binaries.join(" or "), quoted([self.arguments.worker_access.file()])?);
        print(format!("{name}: would copy {binaries} and {access} into {folder}"))?;
        print(format!("{name}: would run gamesweep work {}", self.worker_flags(host).join(" ")))
    }

    async fn once(&self, host: &Host) -> bool {
        let mut visit = self.visit(host, false).await;
        // A worker that soon leaves by itself could not be told from one that was killed.
        let should_stay =
            self.payload.is_some() && self.arguments.idle_exit.is_none_or(|it| it >= 60);
        if should_stay && visit.as_ref().is_ok_and(|it| it.login.is_none() && it.news != RUNNING) {
            visit = self.confirm(host).await.and(visit);
        }
        tell(host, &news(&visit));
        visit.is_ok()
    }

    /// Logs in again, to see that the worker has outlived the first login.
    async fn confirm(&self, host: &Host) -> Result<(), Failure> {
        tokio::time::sleep(AFTER_LOGOUT).await;
        match self.visit(host, true).await {
            Ok(Visit { news, .. }) if news == STARTED => Err(Failure::failed(
                "the host ends a worker with its login, as systemd does under KillUserProcesses=yes; \
                 launch with --watch, which stays logged in",
            )),
            _ => Ok(()),
        }
    }

    /// Ends only when another command stops or replaces the worker.
    async fn watch(&self, host: &Host) -> bool {
        let (mut is_return, mut pause, mut last_news) = (false, FIRST_PAUSE, String::new());
        loop {
            let visit = self.visit(host, is_return).await;
            if news(&visit) != last_news {
                last_news = news(&visit);
                tell(host, &last_news);
            }
            match visit {
                Ok(Visit { login: None, .. }) => return true,
                Ok(Visit { login: Some(mut login), .. }) => {
                    let started = Instant::now();
                    login.closed().await;
                    tell(host, "lost the worker or the connection");
                    (is_return, last_news) = (true, String::new());
                    if started.elapsed() > LONGEST_PAUSE {
                        pause = FIRST_PAUSE;
                    }
                }
                Err(Failure { cause: Some(Cause::DeniedLogin), .. }) => pause = PAUSE_WHEN_DENIED,
                Err(_) => {}
            }
            tokio::time::sleep(pause).await;
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
    }

    async fn visit(&self, host: &Host, is_return: bool) -> Result<Visit, Failure> {
        let mut turn = self.logins.acquire().await.ok();
        let mut login = Login::open(&self.command(host)).await?;
        let (folder, mut binary) = (&self.arguments.dir, None);
        loop {
            let (word, rest) = login.receive().await?;
            match (word.as_str(), &self.payload, binary) {
                ("system", None, _) => login.send(format!("{folder}\nstop\n").as_bytes()).await?,
                ("system", Some(payload), _) => {
                    let chosen = *binary
                        .insert(Binary::choose(&payload.binaries, &rest).map_err(Failure::failed)?);
                    let (name, size) = (chosen.file_name(), chosen.bytes.len());
                    login.send(format!("{folder}\n{name} {size}\n").as_bytes()).await?;
                }
                ("copy", _, Some(binary)) => login.send(&binary.bytes).await?,
                ("ready", ..) => {
                    drop(turn.take());
                    let order = self.order(host, binary, is_return, &mut login).await?;
                    let line = serde_json::to_string(&order).map_err(Failure::failed)?;
                    login.send((line + "\n").as_bytes()).await?;
                }
                ("done", ..) => return Ok(Visit { news: rest, login: None }),
                ("watching", ..) => return Ok(Visit { news: rest, login: Some(login) }),
                ("carrying", ..) => {
                    login.keep_open();
                    return Ok(Visit { news: rest, login: Some(login) });
                }
                _ => {
                    let message = format!("its gamesweep says {word:?}; is it another release?");
                    return Err(Failure::failed(message));
                }
            }
        }
    }

    async fn order(
        &self,
        host: &Host,
        binary: Option<&Binary>,
        is_return: bool,
        login: &mut Login,
    ) -> Result<Order, Failure> {
        let (Some(payload), Some(binary)) = (&self.payload, binary) else { return Ok(Order::Stop) };
        let tunnel = match &payload.tunnel {
            Some(address) => Some(login.tunnel_port(address).await?),
            None => None,
        };
        Ok(Order::Start(Start {
            binary: binary.digest.clone(),
            access: payload.access.clone(),
            flags: self.worker_flags(host),
            tunnel,
            watch: self.arguments.watch,
            is_return,
        }))
    }
}

fn news(visit: &Result<Visit, Failure>) -> String {
    match visit {
        Ok(visit) => visit.news.clone(),
        Err(failure) => format!("failed: {}", failure.message),
    }
}

/// A closed pipe must not leave the lab half launched.
fn tell(host: &Host, news: &str) {
    let _ = print(format!("{host}: {news}"));
}
