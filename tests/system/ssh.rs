//! `launch ssh`, against real sshds.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use rustix::process::{Signal, kill_process};

use crate::lab::{BINARY, Lab, Process, wait_until};
use crate::machine::home;
use crate::ssh_hosts::{Host, Hosts, assert_lines};
use crate::sweep::{Client, eventually, published_counts};

const STARTED: &str = "started a worker";
const RUNNING: &str = "already running";

fn altered_binary(lab: &Lab, name: &str, alter: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(BINARY).unwrap();
    alter(&mut bytes);
    lab.write(name, bytes);
}

/// Their inodes, which a new copy would change.
fn binaries_in(folder: &Path) -> Vec<u64> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let binaries = entries.filter(|it| it.file_name().to_string_lossy().starts_with("gamesweep-"));
    binaries.map(|it| it.metadata().unwrap().ino()).collect()
}

/// The process that was started on a machine is the child of the one that entered it.
fn signal(process: &Process, signal: Signal) {
    kill_process(process.children()[0], signal).unwrap();
}

#[test]
fn a_lab_is_launched_once_upgraded_in_mid_sweep_and_stopped() {
    let lab = Lab::new();
    let hosts = Hosts::new(&lab);
    let up = [1, 2, 3].map(|number| hosts.boot(number));
    let workers = || up.iter().flat_map(|host| host.machine.workers()).collect::<Vec<_>>();
    // No host can look up the desk's name, so the workers need the addresses too.
    let coordinator = hosts.desk.serve("--listen 0.0.0.0");
    let client = Client(|arguments: &str| hosts.desk.gamesweep(arguments));
    lab.write("-my hosts", "# lab4 is down\r\nlab[1-4] slots=1\r\n");
    let folder = "-it's $(touch oops) `touch oops`; *!";
    let flags = format!("\"--hosts=-my hosts\" \"--dir={folder}\" --memory 1G");
    let lines = |text| [("lab1", text), ("lab2", text), ("lab3", text), ("lab4", "failed: ssh:")];

    hosts.launch(&flags, 1, &lines(STARTED));
    let first = workers();
    let usual = rustix::process::getpriority_process(None).unwrap();
    assert_eq!(first.iter().map(|it| it.1).collect::<Vec<_>>(), [usual.max(2); 3]);
    eventually("all have logged out", || {
        up.iter().all(|it| it.machine.processes("sshd: ada").is_empty())
    });
    let joined = client.status("workers");
    assert!(
        joined.len() == 3 && joined.iter().all(|it| it["threads"] == 1 && it["memory"] == 1 << 30)
    );
    let folders = [("ada", "lab1"), ("ada", "lab2"), ("bob", "lab3")]
        .map(|(user, host)| home(&lab, user).join(folder).join("hosts").join(host));
    for folder in &folders {
        assert_eq!(folder.join("worker.json").metadata().unwrap().mode() & 0o777, 0o600);
    }
    let copies = || folders.iter().flat_map(|it| binaries_in(it)).collect::<Vec<_>>();
    let first_copies = copies();

    hosts.launch(&flags, 1, &lines(RUNNING));
    assert_eq!((workers(), copies()), (first.clone(), first_copies));

    altered_binary(&lab, "the \u{2018}next\u{2019} one", |bytes| bytes.push(0));
    let upgrade = format!("{flags} --binary \"the \u{2018}next\u{2019} one\"");
    client.wait_until_busy("lab1", 1);
    hosts.launch(&upgrade, 1, &lines("replaced the worker, which had another binary"));
    client.wait_until_busy("lab2", 1);
    assert!(workers().iter().zip(&first).filter(|(new, old)| new != old).count() == 3);
    assert_eq!((workers().len(), copies().len()), (3, 3));
    client.assert_it_finishes_right();

    hosts.launch(&format!("{flags} --stop"), 1, &lines("stopped the worker"));
    hosts.launch(&format!("{flags} --stop"), 1, &lines("no worker was running"));
    assert_eq!(workers(), []);
    client.wait_for_workers(0);
    let log = coordinator.stderr();
    assert!(log.matches("a worker left").count() == 6 && !log.contains("lost a worker"));
    assert!(!lab.files("").iter().any(|file| file.ends_with("oops")));
    assert!(folders.iter().all(|folder| !folder.join("worker.json").exists()));
}

#[test]
fn launches_at_the_same_time_start_one_worker() {
    let lab = Lab::new();
    let hosts = Hosts::new(&lab);
    let host = hosts.boot(1);
    let _coordinator = hosts.desk.serve("--listen 0.0.0.0");
    let launches = [(); 3].map(|()| hosts.spawn_launch("lab1")).map(Process::finish);
    launches.iter().for_each(|outcome| assert_lines(outcome, 0, &[("lab1", "worker")]));
    assert_eq!(launches.iter().filter(|it| it.stdout.contains(STARTED)).count(), 1);
    assert_eq!(host.machine.workers().len(), 1);

    hosts.launch("lab1 --idle-exit 2", 0, &[("lab1", "which had other settings")]);
    eventually("the idle worker has left", || host.machine.workers().is_empty());
}

#[test]
fn a_tunnel_outlasts_its_launch_and_a_watch_brings_it_back() {
    let lab = Lab::new();
    let hosts = Hosts::new(&lab);
    let host = hosts.boot(1);
    let coordinator = hosts.desk.serve("");
    let client = Client(|arguments: &str| hosts.desk.gamesweep(arguments));
    let tunnels = || hosts.desk.processes(" -R 127.0.0.1:0:");
    let assert_it_works = |genus| {
        let counts = client.ok(&format!("submit semigroups --genus {genus} --wait --format csv"));
        assert_eq!(counts, published_counts(genus));
    };
    hosts.launch("lab1", 1, &[("lab1", "try --tunnel")]);
    assert_eq!(host.machine.workers(), []);

    hosts.launch("lab1 --tunnel", 0, &[("lab1", "started a worker; opened a tunnel")]);
    let first = tunnels();
    hosts.launch("lab1 --tunnel", 0, &[("lab1", RUNNING)]);
    eventually("the first tunnel is the only one", || first.len() == 1 && tunnels() == first);
    signal(&coordinator, Signal::KILL);
    coordinator.finish();
    let log = home(&lab, "ada").join(".gamesweep/hosts/lab1/worker.log");
    wait_until("the worker dials", || fs::read_to_string(&log).unwrap().contains("cannot reach"));
    let _coordinator = hosts.desk.serve("");
    assert_it_works(20);

    hosts.desk.ok("kill", &first[0].0.to_string());
    client.wait_for_workers(0);
    hosts.launch("lab1 --tunnel", 0, &[("lab1", "which was cut off; opened a tunnel")]);
    let watch = hosts.spawn_launch("lab1 --tunnel --watch");
    wait_until("it watches", || watch.stdout().contains(RUNNING));
    drop(host);
    wait_until("it misses the host", || watch.stdout().contains("failed: ssh:"));
    let host = hosts.boot(1);
    wait_until("the host is back", || watch.stdout().contains(STARTED));
    assert_it_works(21);

    signal(&watch, Signal::INT);
    assert_eq!(watch.finish().code, Some(130));
    assert_it_works(22);
    hosts.launch("lab1 --stop", 0, &[("lab1", "stopped")]);
    eventually("nothing is left", || {
        tunnels().is_empty() && host.machine.processes("gamesweep").is_empty()
    });
}

#[test]
fn a_watch_revives_a_dead_worker_but_not_one_that_was_stopped_or_replaced() {
    let lab = Lab::new();
    let hosts = Hosts::new(&lab);
    let [one, two] = [1, 2].map(|number| hosts.boot(number));
    let _coordinator = hosts.desk.serve("--listen 0.0.0.0");
    let watch = hosts.spawn_launch("lab[1-2] --watch");
    let wait_for_starts = |count| {
        wait_until("the workers start", || watch.stdout().matches(STARTED).count() == count);
    };
    wait_for_starts(2);
    one.machine.ok("kill", &format!("-KILL {}", one.machine.workers()[0].0));
    wait_for_starts(3);

    hosts.launch("lab1 --stop", 0, &[("lab1", "stopped")]);
    hosts.launch("lab2 --threads 1", 0, &[("lab2", "other settings")]);
    let replacement = two.machine.workers();
    let outcome = watch.finish();
    assert_eq!(outcome.code, Some(0));
    assert!(outcome.stdout.contains("lab1: no longer watched: the worker was stopped"));
    assert!(outcome.stdout.contains("lab2: no longer watched: another launch"));
    assert_eq!((one.machine.workers(), two.machine.workers()), (vec![], replacement));
}

/// So do users whose hosts ask for a password or a second factor.
#[test]
fn a_connection_that_the_user_has_opened_is_shared() {
    let lab = Lab::new();
    let hosts = Hosts::new(&lab);
    let host = hosts.boot(1);
    let _coordinator = hosts.desk.serve("");
    let _master = hosts.desk.spawn("ssh", "-F -ssh-config -M -N lab1");
    wait_until("the connection is open", || lab.path("shared-lab1").exists());
    fs::remove_file(lab.path("user-key")).unwrap();
    hosts.launch("lab1 --tunnel", 0, &[("lab1", "opened a tunnel")]);
    hosts.launch("lab1 --tunnel", 0, &[("lab1", RUNNING)]);
    let counts = hosts.desk.ok(BINARY, "submit semigroups --genus 20 --wait --format csv");
    assert_eq!(counts, published_counts(20));
    hosts.launch("lab1 --stop", 0, &[("lab1", "stopped")]);
    assert_eq!(host.machine.workers(), []);
}

#[test]
fn each_failure_is_told_with_its_cause() {
    let lab = Lab::new();
    let hosts = Hosts::new(&lab);
    let Host { machine, .. } = &hosts.boot_with(1, "-o AllowTcpForwarding=no");
    let _coordinator = hosts.desk.serve("--listen 0.0.0.0");
    let lines = [("stranger", "ssh-copy-id"), ("unknown", "host's key"), ("lab1", STARTED)];
    hosts.launch("stranger unknown lab1", 1, &lines);
    let worker = machine.workers();

    altered_binary(&lab, "foreign", |bytes| bytes[18] = 243);
    altered_binary(&lab, "cut-short", |bytes| bytes.truncate(4096));
    machine.ok("mkdir", "small");
    machine.ok("mount", "-t tmpfs -o size=64k tmpfs small");
    for (flags, cause) in [
        ("--binary foreign".into(), "the binary is for riscv64"),
        ("--binary cut-short".into(), "does not run here"),
        ("--tunnel".into(), "refuses tunnels"),
        (format!("--dir {}", lab.path("etc/theirs").display()), "failed: mkdir: cannot create"),
        (format!("--dir {}", lab.path("small").display()), "No space left"),
    ] {
        hosts.launch(&format!("lab1 {flags}"), 1, &[("lab1", cause)]);
    }
    hosts.launch(&format!("lab1 --binary foreign --binary {BINARY}"), 0, &[("lab1", RUNNING)]);
    assert_eq!(machine.workers(), worker);

    let access = lab.read("gamesweep-store/worker.json");
    lab.write("stale.json", access.replace("\"secret\": \"", "\"secret\": \"0"));
    hosts.launch("lab1 --access stale.json --dir other", 1, &[("lab1", "the secret is wrong")]);
    assert_eq!(machine.workers(), worker);
}
