//! The ways to get and keep a gamesweep: cargo, the release archive, and systemd.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::builds::{CHECKOUT, archive, build, command, kept_folder, output};
use crate::lab::{BINARY, Lab, rows, words};
use crate::machine::Machine;

const MAIN_JOB: &str = "run staircase dawson --to 24 --format csv";

/// With the unpacked archive for a root folder, there is no library to load.
const ALONE: &str = r#"
set -e
cd "$0"
mkdir -p dev proc
mount -t proc proc proc
for device in null random urandom; do
    touch "dev/$device"
    mount --bind "/dev/$device" "dev/$device"
done
exec chroot . /gamesweep "$@"
"#;

fn assert_does_the_main_job(lab: &Lab, command: &mut Command) {
    let outcome = lab.spawn_command(command.args(words(MAIN_JOB))).finish();
    assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
    assert_eq!(rows(&outcome.stdout)[8]["misere_classes"], "12");
    assert_eq!(outcome.stdout, Lab::new().ok(MAIN_JOB));
}

#[test]
fn cargo_installs_it_from_a_git_url() {
    let lab = Lab::new();
    // A commit of the files as they are now. Equal files give an equal id, and one checkout.
    let repository = kept_folder("repository");
    let _ = fs::remove_dir_all(&repository);
    output(command("git").args(["init", "--quiet", "--bare"]).arg(&repository));
    for step in ["add --all", "commit --quiet --no-verify --no-gpg-sign --message Test"] {
        let mut git = command("git");
        for role in ["AUTHOR", "COMMITTER"] {
            git.env(format!("GIT_{role}_NAME"), "test").env(format!("GIT_{role}_EMAIL"), "test");
            git.env(format!("GIT_{role}_DATE"), "2000-01-01T00:00:00Z");
        }
        output(git.env("GIT_DIR", &repository).env("GIT_WORK_TREE", CHECKOUT).args(words(step)));
    }
    let (url, root) = (format!("file://{}", repository.display()), lab.path("installed"));
    let install = "cargo install --locked --debug --config .ci/unoptimised.toml --git";
    build(&Vec::from_iter(install.split(' ').chain([&url, "--root", root.to_str().unwrap()])));
    assert_does_the_main_job(&lab, &mut Command::new(lab.path("installed/bin/gamesweep")));
}

#[test]
fn the_archive_needs_nothing_but_a_kernel() {
    let lab = Lab::new();
    let (folder, file) = (archive().parent().unwrap(), archive().file_name().unwrap());
    let file = file.to_str().unwrap();
    output(command("sha256sum").arg("--check").arg(format!("{file}.sha256")).current_dir(folder));
    output(command("tar").arg("--extract").arg("--file").arg(archive()).current_dir(lab.path("")));
    let unpacked = lab.path(file.strip_suffix(".tar.gz").unwrap());
    for file in ["README.md", "LICENSE-MIT", "LICENSE-APACHE", "docs/lab.md"] {
        assert!(unpacked.join(file).is_file(), "{file}");
    }
    let alone = || {
        let mut unshare = Command::new("unshare");
        unshare.args(words("--pid --fork --kill-child --mount sh -c"));
        unshare.arg(ALONE).arg(&unpacked);
        unshare
    };
    assert_does_the_main_job(&lab, &mut alone());

    // Loading the machine's modules for names can crash it, so it must not heed their list.
    fs::create_dir(unpacked.join("etc")).unwrap();
    fs::write(unpacked.join("etc/nsswitch.conf"), "hosts: myhostname\n").unwrap();
    fs::write(unpacked.join("etc/hosts"), "127.0.0.1 desk\n").unwrap();
    let arguments = words(&format!("{MAIN_JOB} --listen desk"));
    let outcome = lab.spawn_command(alone().args(arguments)).finish();
    assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
}

#[test]
fn systemd_accepts_the_unit_and_its_command_serves() {
    let lab = Lab::new();
    let desk = Machine::desk(&lab);
    desk.ok("mount", "-t tmpfs -o mode=755 tmpfs /usr/local/bin");
    desk.ok("cp", &format!("\"{BINARY}\" /usr/local/bin"));
    desk.ok("mount", "-t tmpfs -o mode=755 tmpfs /var/lib");
    desk.ok("install", "-d -m 700 -o ada /var/lib/gamesweep/ada");
    let unit = fs::read_to_string(Path::new(CHECKOUT).join("docs/gamesweep@.service")).unwrap();
    lab.write("gamesweep@.service", &unit);
    let verdict = desk.spawn("systemd-analyze", "verify ./gamesweep@.service").finish();
    assert!(verdict.code == Some(0) && !verdict.stderr.contains("gamesweep"), "{verdict:?}");

    let start = unit.lines().find_map(|line| line.strip_prefix("ExecStart=")).unwrap();
    let as_ada = format!("--reuid ada --regid ada --clear-groups {}", start.replace("%i", "ada"));
    let coordinator = desk.spawn("setpriv", &as_ada);
    coordinator.wait_for("Listening on");
    desk.ok(BINARY, "status --access /var/lib/gamesweep/ada/reader.json");
}
