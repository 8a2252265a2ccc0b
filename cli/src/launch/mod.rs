//! `launch`: starting workers on other machines, through the engines that labs already run.

mod binary;
mod here;
mod hosts;
mod login;
mod slurm;
mod ssh;

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use gamesweep_proto::access::{Access, Role};
use tempfile::NamedTempFile;

use crate::client::flags::Store;
use crate::failure::Failure;

/// Under the home folder.
const USUAL_FOLDER: &str = ".gamesweep";

#[derive(Args)]
pub struct LaunchArguments {
    #[command(subcommand)]
    engine: Engine,
}

#[derive(Subcommand)]
enum Engine {
    /// Start a worker on each host, or leave or upgrade the one that is there
    #[command(after_help = "\
Examples:
  gamesweep launch ssh 'lab[01-12]' me@server
  gamesweep launch ssh --hosts lab.txt --tunnel --watch
  gamesweep launch ssh --hosts lab.txt --stop")]
    Ssh(ssh::SshArguments),
    /// Submit a job array of workers, and print its id
    #[command(after_help = "\
Example:
  gamesweep launch slurm --jobs 20 -- --cpus-per-task 8 --mem 16G --time 4:00:00")]
    Slurm(slurm::SlurmArguments),
    /// Internal: what `launch ssh` runs on a host
    #[command(hide = true)]
    Here,
}

pub async fn launch(arguments: LaunchArguments) -> Result<(), Failure> {
    match arguments.engine {
        Engine::Ssh(arguments) => ssh::launch(arguments).await,
        Engine::Slurm(arguments) => slurm::launch(arguments).await,
        Engine::Here => here::obey().await,
    }
}

/// The coordinator that the workers are for.
#[derive(Args)]
struct Source {
    #[command(flatten)]
    store: Store,
    /// The coordinator's worker.json [default: the one in the store]
    #[arg(long, value_name = "FILE", conflicts_with = "store", help_heading = "Store")]
    access: Option<PathBuf>,
}

impl Source {
    fn file(&self) -> PathBuf {
        self.access.clone().unwrap_or_else(|| self.store.store.join(Role::Worker.file_name()))
    }

    fn read(&self) -> Result<Access, Failure> {
        let file = self.file();
        if self.access.is_none() && !file.exists() {
            return Err(Failure::bad_input(format!(
                "there is no {}; start `gamesweep serve --listen 0.0.0.0` first, or give --access FILE",
                file.display()
            )));
        }
        let access = Access::read(&file)?;
        if access.role != Role::Worker {
            return Err(Failure::bad_input(format!(
                "{} is the coordinator's {}; give its worker.json, so that other machines get \
                 only the secret that they need",
                file.display(),
                access.role.file_name()
            )));
        }
        Ok(access)
    }
}

/// The words as one line that a shell would split into the same words.
fn quoted(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<String, Failure> {
    let quote = |word: &OsStr| {
        let quoted = word.to_str().and_then(|text| shlex::try_quote(text).ok());
        quoted.map(String::from).ok_or_else(|| Failure::bad_input(format!("{word:?} is not UTF-8")))
    };
    let words: Result<Vec<_>, _> = words.into_iter().map(|word| quote(word.as_ref())).collect();
    Ok(words?.join(" "))
}

/// A synced file that only its owner can read, ready to be renamed within the folder.
fn draft(folder: &Path, bytes: &[u8]) -> std::io::Result<NamedTempFile> {
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

fn print(line: impl std::fmt::Display) -> Result<(), Failure> {
    writeln!(std::io::stdout(), "{line}").map_err(Failure::printing)
}

#[test]
fn a_shell_reads_quoted_words_as_they_were() {
    let words = ["a b", "it's", "\"", "$HOME", "`id`", "-n", "", "a\nb", "*", "~", "\\", "!;#é"];
    let script = format!("printf '<%s>' {}", quoted(words).unwrap());
    let echoed = std::process::Command::new("sh").args(["-c", &script]).output().unwrap().stdout;
    assert_eq!(String::from_utf8(echoed).unwrap(), words.map(|it| format!("<{it}>")).concat());
}
