//! One ssh connection, and the conversation over it.
//!
//! ssh gives its command to the user's login shell, whose quoting rules we cannot know. So the
//! command is fixed, and the script and all of the user's text go through standard input.

use std::ffi::OsString;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::sync::watch;
use tokio::time::timeout;

use super::hosts::Host;
use crate::failure::{Cause, Failure};

const SCRIPT: &str = include_str!("host.sh");
/// Sets our lines apart from what the user's start-up files print.
pub const MARK: &str = "gamesweep-says ";

/// For one answer, or one chunk of the binary. A host may hang on its file server.
const TIMEOUT: Duration = Duration::from_secs(300);
const CHUNK_BYTES: usize = 64 << 10;
const LINE_LIMIT: u64 = 4096;
const ERROR_LINES_KEPT: usize = 3;

const OPTIONS: [&str; 6] = [
    // A dozen hosts cannot all prompt at once.
    "BatchMode=yes",
    "ConnectTimeout=20",
    "ServerAliveInterval=15",
    "ServerAliveCountMax=4",
    // The user's shared connection is used, but none is made that would end with ours.
    "ControlMaster=no",
    // ssh refuses a command if the user's configuration has one too, such as tmux.
    "RemoteCommand=none",
];

/// What a verbose ssh says when all is well.
const HARMLESS: [&str; 3] = ["Authenticated to ", "Transferred: ", "Bytes per second: "];

/// `tunnel` is the coordinator's address, as this machine reaches it.
pub fn command(host: &Host, configuration: Option<&Path>, tunnel: Option<&str>) -> Vec<OsString> {
    let mut words: Vec<OsString> = vec!["ssh".into(), "-Tax".into()];
    words.extend(configuration.into_iter().flat_map(|file| ["-F".into(), file.into()]));
    words.extend(OPTIONS.iter().flat_map(|option| ["-o".into(), option.into()]));
    words.extend(host.port.into_iter().flat_map(|port| ["-p".into(), port.to_string().into()]));
    if let Some(address) = tunnel {
        // The host picks the port, since a tunnel that broke may hold the last one for hours.
        let forward = format!("127.0.0.1:0:{address}");
        // Over a shared connection, ssh tells that port only at this level.
        words.extend(["-o", "LogLevel=VERBOSE", "-R", &forward].map(OsString::from));
    }
    let remote = format!("exec sh -c 'eval \"$(head -c {})\"'", SCRIPT.len());
    words.extend(["--", &host.name, &remote].map(OsString::from));
    words
}

/// What ssh and the host have written to standard error.
#[derive(Default)]
struct ErrorLog {
    last: Vec<String>,
    /// Where the tunnel listens, and the address that it leads to. `Err` if the host refused.
    tunnels: Vec<Result<(u16, String), ()>>,
}

pub struct Login {
    ssh: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    log: watch::Receiver<ErrorLog>,
    outlives_us: bool,
}

impl Login {
    pub async fn open(words: &[OsString]) -> Result<Self, Failure> {
        let mut ssh = Command::new(&words[0])
            .args(&words[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            // So that a tunnel survives Ctrl-C, and the closing of the terminal.
            .process_group(0)
            .spawn()
            .map_err(|error| Failure::failed(format!("cannot run ssh: {error}")))?;
        let (Some(input), Some(output), Some(errors)) =
            (ssh.stdin.take(), ssh.stdout.take(), ssh.stderr.take())
        else {
            return Err(Failure::failed("ssh has no pipes"));
        };
        let (sender, log) = watch::channel(ErrorLog::default());
        tokio::spawn(collect(errors, sender));
        let output = BufReader::new(output);
        let mut login = Self { ssh, input, output, log, outlives_us: false };
        login.send(SCRIPT.as_bytes()).await?;
        Ok(login)
    }

    pub async fn send(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        for chunk in bytes.chunks(CHUNK_BYTES) {
            if timeout(TIMEOUT, self.input.write_all(chunk)).await.map_err(silent)?.is_err() {
                return Err(self.failure().await);
            }
        }
        Ok(())
    }

    /// The host's next line: its first word, and the rest.
    pub async fn receive(&mut self) -> Result<(String, String), Failure> {
        match timeout(TIMEOUT, self.next_marked_line()).await.map_err(silent)? {
            Some(line) => {
                let (word, rest) = line.split_once(' ').unwrap_or((&line, ""));
                Ok((word.into(), rest.into()))
            }
            None => Err(self.failure().await),
        }
    }

    async fn next_marked_line(&mut self) -> Option<String> {
        loop {
            if let Some(line) = next_line(&mut self.output).await?.strip_prefix(MARK) {
                return Some(line.into());
            }
        }
    }

    /// The port on the host that leads to `address`.
    pub async fn tunnel_port(&mut self, address: &str) -> Result<u16, Failure> {
        // The user's configuration may ask for other tunnels. ssh prints IPv6 without brackets.
        let address = address.replace(['[', ']'], "");
        let ours = |log: &ErrorLog| {
            log.tunnels.iter().find_map(|tunnel| match tunnel {
                Ok((port, target)) => (*target == address).then_some(Some(*port)),
                Err(()) => Some(None),
            })
        };
        let answer = self.log.wait_for(|log| ours(log).is_some());
        let port = timeout(TIMEOUT, answer).await.map_err(silent)?.map(|it| ours(&it).flatten());
        match port {
            Ok(Some(port)) => Ok(port),
            Ok(None) => Err(Failure::failed("its sshd refuses tunnels (AllowTcpForwarding)")),
            Err(_) => Err(self.failure().await),
        }
    }

    /// Leaves ssh running when this program ends. It ends with the host's worker.
    pub fn keep_open(&mut self) {
        self.outlives_us = true;
    }

    pub async fn closed(&mut self) {
        while self.next_marked_line().await.is_some() {}
    }

    /// Why the conversation broke off. ssh tells that only in words: it always exits with 255.
    async fn failure(&mut self) -> Failure {
        // A jump host's ssh may keep standard error open, so the wait has an end.
        let ended = timeout(Duration::from_secs(5), async {
            let _ = self.log.wait_for(|_| false).await;
            self.ssh.wait().await
        });
        let status = ended.await.ok().and_then(Result::ok);
        let text = self.log.borrow().last.join("; ");
        let advise = |advice| format!("{}; {advice}", text.trim_end_matches('.'));
        match status {
            _ if text.contains("Host key verification failed") => {
                Failure::failed(advise("log in with ssh once, to check the host's key"))
            }
            _ if text.contains("Permission denied (") => {
                let advice = "ssh must log in with no prompt: use ssh-copy-id and ssh-agent";
                Failure::caused_by(Cause::DeniedLogin, advise(advice))
            }
            _ if !text.is_empty() => Failure::failed(text),
            Some(status) => Failure::failed(format!("ssh ended early ({status})")),
            None => Failure::failed("the host closed the connection"),
        }
    }
}

impl Drop for Login {
    fn drop(&mut self) {
        if !self.outlives_us {
            let _ = self.ssh.start_kill();
        }
    }
}

fn silent(_: tokio::time::error::Elapsed) -> Failure {
    Failure::failed(format!("no answer for {} seconds", TIMEOUT.as_secs()))
}

/// Without control characters, since it may be printed.
async fn next_line(reader: &mut BufReader<impl AsyncRead + Unpin>) -> Option<String> {
    let mut bytes = Vec::new();
    reader.take(LINE_LIMIT).read_until(b'\n', &mut bytes).await.ok().filter(|&read| read > 0)?;
    Some(String::from_utf8_lossy(&bytes).replace(char::is_control, " ").trim().into())
}

async fn collect(errors: ChildStderr, log: watch::Sender<ErrorLog>) {
    let mut errors = BufReader::new(errors);
    while let Some(line) = next_line(&mut errors).await {
        log.send_modify(|log| log.add(&line));
    }
}

impl ErrorLog {
    fn add(&mut self, line: &str) {
        let allocated = line.strip_prefix("Allocated port ");
        if let Some((port, to)) = allocated.and_then(|it| it.split_once(" for remote forward to "))
        {
            self.tunnels.extend(port.parse().ok().map(|port| Ok((port, to.into()))));
        } else if line.ends_with("remote port forwarding failed for listen port 0") {
            self.tunnels.push(Err(()));
        } else if let Some(ours) = line.strip_prefix("gamesweep:") {
            self.last.clear();
            self.add(ours.trim());
        } else if !line.is_empty() && !HARMLESS.iter().any(|start| line.starts_with(start)) {
            self.last.push(line.into());
            self.last.drain(..self.last.len().saturating_sub(ERROR_LINES_KEPT));
        }
    }
}
