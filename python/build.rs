//! Builds the command for the wheel, since maturin builds either a module or a program.
//!
//! Workers and `launch ssh` need a real binary. `GAMESWEEP_BINARY` names one to take instead, such
//! as a static one.

use std::env::{var, var_os};
use std::path::{Path, PathBuf};
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-env-changed=GAMESWEEP_BINARY");
    if var_os("CARGO_FEATURE_WHEEL").is_none() {
        return;
    }
    let out = PathBuf::from(var_os("OUT_DIR").expect("cargo sets it"));
    let binary = var_os("GAMESWEEP_BINARY").map_or_else(|| build(&out), PathBuf::from);
    std::fs::copy(&binary, out.join("gamesweep"))
        .unwrap_or_else(|error| panic!("{binary:?}: {error}"));
    // A file that never exists, so that the cargo above is always asked whether anything changed.
    println!("cargo::rerun-if-changed=always");
}

fn build(out: &Path) -> PathBuf {
    let root =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("..").canonicalize().expect("it has a parent");
    let [profile, target, host] =
        ["PROFILE", "TARGET", "HOST"].map(|it| var(it).expect("cargo sets it"));
    let mut folder = var_os("CARGO_TARGET_DIR").map_or(root.join("target"), |it| root.join(it));
    // The cargo that runs this script holds the lock of its own folder.
    if out.starts_with(folder.join(&profile)) || out.starts_with(folder.join(&target)) {
        folder.push("command");
    }
    let mut cargo = Command::new(var_os("CARGO").expect("cargo sets it"));
    cargo.current_dir(&root).args(["build", "--locked", "--target-dir"]).arg(&folder);
    cargo.args((profile == "release").then_some("--release"));
    if target != host {
        cargo.args(["--target", &target]);
        folder.push(&target);
    }
    // What is set for this script would make the other build scripts run again.
    let is_ours = |name: &str| {
        ["CARGO_PKG_", "CARGO_CFG_", "CARGO_FEATURE_", "CARGO_MANIFEST_"]
            .iter()
            .any(|it| name.starts_with(it))
    };
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_ours)) {
        cargo.env_remove(name);
    }
    assert!(cargo.status().expect("cargo runs").success(), "the command did not build");
    folder.join(profile).join("gamesweep")
}
