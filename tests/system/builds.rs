//! More builds of gamesweep. An optimised one would take as long as all the tests, so these have
//! the tests' own profile, and begin with a copy of what was compiled for the tests.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, OnceLock, PoisonError};

use crate::lab::BINARY;

pub const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

pub fn kept_folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// It runs in the checkout, without what cargo has told this test. Build scripts watch those
/// variables, and would run again in a build that lacks them.
pub fn command(program: impl AsRef<Path>) -> Command {
    let mut command = Command::new(program.as_ref());
    for (name, _) in std::env::vars_os() {
        let prefixes = ["CARGO_PKG_", "CARGO_MANIFEST_", "CARGO_BIN_", "GIT_", "LD_LIBRARY_PATH"];
        if prefixes.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    command.current_dir(CHECKOUT);
    command
}

/// Standard output, of a command that must succeed and may take long.
#[track_caller]
pub fn output(command: &mut Command) -> String {
    let outcome = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [stdout, stderr] = [&outcome.stdout, &outcome.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(outcome.status.success(), "{command:?}: {}\n{stdout}\n{stderr}", outcome.status);
    stdout.into()
}

/// The `CARGO_TARGET_DIR` of all builds.
pub fn target_folder() -> &'static Path {
    const COPY: &str = r#"rm -rf "$1" && mkdir -p "$1/deps" && cd "$0" &&
        cp -a .fingerprint build "$1" && cp -a -t "$1/deps" deps/*.*"#;
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    FOLDER.get_or_init(|| {
        let (ours, folder) = (Path::new(BINARY).parent().unwrap(), kept_folder("builds"));
        output(command("sh").args(["-c", COPY]).arg(ours).arg(folder.join("debug")));
        folder
    })
}

/// Builds take turns, since they write the same files, and give way to the tests that run meanwhile.
#[track_caller]
pub fn build(program_and_arguments: &[&str]) -> String {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let mut nice = command("nice");
    nice.args(program_and_arguments).env("GAMESWEEP_PROFILE", "dev");
    output(nice.env("CARGO_TARGET_DIR", target_folder()))
}

/// The release archive.
pub fn archive() -> &'static Path {
    static ARCHIVE: OnceLock<PathBuf> = OnceLock::new();
    ARCHIVE.get_or_init(|| {
        let folder = kept_folder("the archives");
        build(&["scripts/release-archive", folder.to_str().unwrap()]).trim_end().into()
    })
}
