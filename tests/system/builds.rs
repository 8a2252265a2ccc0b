//! Release builds. They keep their folders under target/, so a second run is quick.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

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

/// The release archive. Its build is left in `kept_folder("static")`.
pub fn archive() -> &'static Path {
    static ARCHIVE: OnceLock<PathBuf> = OnceLock::new();
    ARCHIVE.get_or_init(|| {
        let mut script = command(Path::new(CHECKOUT).join("scripts/release-archive"));
        script.arg(kept_folder("the archives")).env("CARGO_TARGET_DIR", kept_folder("static"));
        output(&mut script).trim_end().into()
    })
}
