//! A folder to run commands in, and processes that end with their test.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_gamesweep");
/// Only so that a hang fails. No test measures time.
pub const PATIENCE: Duration = Duration::from_secs(240);

pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Splits at spaces, except between double quotes.
pub fn words(line: &str) -> Vec<String> {
    let split = |(place, part): (usize, &str)| match place % 2 {
        0 => part.split_whitespace().map(str::to_owned).collect(),
        _ => vec![part.to_owned()],
    };
    line.split('"').enumerate().flat_map(split).collect()
}

#[derive(Debug)]
pub struct Outcome {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub struct Lab {
    folder: TempDir,
    processes: AtomicU32,
}

impl Lab {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), processes: AtomicU32::new(0) }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn read_json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn spawn(&self, arguments: &str) -> Process {
        self.spawn_command(Command::new(BINARY).args(words(arguments)))
    }

    pub fn spawn_command(&self, command: &mut Command) -> Process {
        let number = self.processes.fetch_add(1, Ordering::Relaxed);
        let [stdout, stderr] = ["out", "err"].map(|end| self.path(&format!("{number}.{end}")));
        command.current_dir(self.folder.path()).env_remove("GAMESWEEP_LOG").stdin(Stdio::null());
        command.stdout(File::create(&stdout).unwrap()).stderr(File::create(&stderr).unwrap());
        Process { child: command.spawn().unwrap(), stdout, stderr }
    }

    pub fn bash(&self, script: &str) -> Process {
        self.spawn_command(Command::new("bash").args(["-c", script]))
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        self.spawn(arguments).finish()
    }

    /// Standard output, of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        let outcome = self.run(arguments);
        assert_eq!(outcome.code, Some(0), "{arguments}: {}", outcome.stderr);
        outcome.stdout
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --format json"))).unwrap()
    }

    /// A command that must exit with `code`, and name `cause`.
    #[track_caller]
    pub fn fails(&self, arguments: &str, code: i32, cause: &str) -> Outcome {
        let outcome = self.run(arguments);
        assert_eq!(outcome.code, Some(code), "{arguments}: {}", outcome.stderr);
        assert!(outcome.stderr.contains(cause), "{arguments}: {}", outcome.stderr);
        outcome
    }

    /// A coordinator that has written its access files.
    pub fn serve(&self, arguments: &str) -> Process {
        let coordinator = self.spawn(&format!("serve {arguments}"));
        coordinator.wait_for("Listening on");
        coordinator
    }

    /// What every process started here has written to standard error.
    pub fn all_logs(&self) -> String {
        let log = |number| lossy_text(&self.path(&format!("{number}.err")));
        (0..self.processes.load(Ordering::Relaxed)).map(log).collect::<Vec<_>>().join("\n")
    }

    /// Every file under a folder, in order.
    pub fn files(&self, folder: &str) -> Vec<PathBuf> {
        fn walk(path: &Path) -> Vec<PathBuf> {
            match fs::read_dir(path) {
                Ok(entries) => entries.flat_map(|entry| walk(&entry.unwrap().path())).collect(),
                Err(_) => Vec::from_iter(path.exists().then(|| path.into())),
            }
        }
        let mut files = walk(&self.path(folder));
        files.sort();
        files
    }

    pub fn copy(&self, from: &Path, to: &str) {
        let _ = fs::remove_dir_all(self.path(to));
        assert!(
            Command::new("cp").arg("-R").arg(from).arg(self.path(to)).status().unwrap().success()
        );
    }
}

impl Drop for Lab {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let is_of_use = |line: &&str| !line.is_empty() && !line.contains("\"DEBUG\"");
            self.all_logs().lines().filter(is_of_use).for_each(|line| eprintln!("{line}"));
        }
    }
}

fn lossy_text(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap()).into()
}

pub struct Process {
    child: Child,
    stdout: PathBuf,
    stderr: PathBuf,
}

impl Process {
    pub fn stdout(&self) -> String {
        fs::read_to_string(&self.stdout).unwrap()
    }

    pub fn stderr(&self) -> String {
        lossy_text(&self.stderr)
    }

    pub fn wait_for(&self, text: &str) {
        wait_until(&format!("{text:?} is logged"), || self.stderr().contains(text));
    }

    pub fn has_ended(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    pub fn signal(&mut self, signal: Signal) {
        if !self.has_ended() {
            kill_process(Pid::from_child(&self.child), signal).unwrap();
        }
    }

    /// SIGKILL, as soon as `is_time` holds of its log.
    pub fn kill_when(mut self, what: &str, is_time: impl Fn(&str) -> bool) -> Outcome {
        wait_until(what, || is_time(&self.stderr()) || self.has_ended());
        assert!(!self.has_ended(), "it ended before {what}: {}", self.stderr());
        self.signal(Signal::KILL);
        self.finish()
    }

    pub fn children(&self) -> Vec<Pid> {
        let is_child = |&process: &Pid| state(process).is_some_and(|(_, it)| it == self.child.id());
        let entries = fs::read_dir("/proc").unwrap().flatten();
        let ids = entries.filter_map(|it| Pid::from_raw(it.file_name().to_str()?.parse().ok()?));
        ids.filter(is_child).collect()
    }

    pub fn finish(mut self) -> Outcome {
        wait_until("the process ends", || self.has_ended());
        let (code, stderr) = (self.child.wait().unwrap().code(), self.stderr());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Outcome { code, stdout: self.stdout(), stderr }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A process's state and its parent's id.
fn state(process: Pid) -> Option<(char, u32)> {
    let text = fs::read_to_string(format!("/proc/{}/stat", process.as_raw_nonzero())).ok()?;
    let mut fields = text.rsplit_once(") ")?.1.split(' ');
    Some((fields.next()?.chars().next()?, fields.next()?.parse().ok()?))
}

pub fn is_alive(process: Pid) -> bool {
    state(process).is_some_and(|(state, _)| state != 'Z')
}

/// The rows of CSV text, by column name. Lines that begin with `#` are comments.
pub fn rows(text: &str) -> Vec<std::collections::HashMap<String, String>> {
    let mut reader = csv::ReaderBuilder::new().comment(Some(b'#')).from_reader(text.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

/// The first `count` rows of `known` must be the first of `computed`, which may have more columns.
#[track_caller]
pub fn assert_begins_as_known(computed: &str, known: &str, count: usize) {
    let (mut computed, mut known) = (rows(computed), rows(known));
    known.iter_mut().for_each(|row| _ = row.remove("credit"));
    computed.iter_mut().for_each(|row| row.retain(|column, _| known[0].contains_key(column)));
    assert_eq!(computed[..count], known[..count]);
}
