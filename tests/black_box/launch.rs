//! What `launch` does before it contacts anything, and what launched workers take of a machine.
//! The system tests have the real ssh and Slurm.

use std::process::Command;

use rustix::process::Signal;

use crate::lab::{BINARY, Lab, wait_until, words};
use crate::logs::DEBUG_LOGS;

const WORKER: &str = "--access gamesweep-store/worker.json";

fn lab_with_access_files() -> Lab {
    let lab = Lab::new();
    lab.serve("");
    lab
}

/// The words that a shell makes of a line.
fn shell_words(lab: &Lab, line: &str) -> Vec<String> {
    let mut shell = Command::new("sh");
    let printed = lab.spawn_command(shell.args(["-c", &format!("printf '%s\\0' {line}")])).finish();
    printed.stdout.split_terminator('\0').map(str::to_owned).collect()
}

#[test]
fn a_host_file_is_read_in_the_styles_of_pdsh_and_mpi() {
    let lab = lab_with_access_files();
    let file = "\u{feff}Hosts\r\n# upstairs\r\nlab[09-10]\r\n\r\n\"me@big\"\r\nnode slots=4 # new\r\nold:2";
    lab.write("hosts", file);
    let workers = |flags: &str| {
        let plan = lab.ok(&format!("launch ssh --hosts hosts --dry-run {flags}"));
        let lines = plan.lines().filter(|line| line.contains("would run"));
        lines
            .map(|line| line.replace(": would run gamesweep work", ""))
            .collect::<Vec<_>>()
            .join("; ")
    };
    assert_eq!(
        workers("lab10"),
        "lab10 --nice=19; lab09 --nice=19; me@big --nice=19; node --nice=19 --threads=4; \
         old --nice=19 --threads=2"
    );
    let flags = "--nice=5 --threads=3 --memory=1048576 --idle-exit=120";
    assert_eq!(
        workers("--threads 3 --nice 5 --memory 1M --idle-exit 2m").matches(flags).count(),
        5
    );
}

#[test]
fn bad_input_is_refused_before_any_host_is_tried() {
    let lab = lab_with_access_files();
    lab.write("backwards", "lab[12-01]\nlab13\n");
    lab.write("option", "lab1\n-v\n");
    lab.write("table", "Host,Owner\nlab1,ada\n");
    lab.write("empty", "# none yet\n");
    for (arguments, cause) in [
        ("--hosts backwards", "line 1"),
        ("--hosts option", "line 2"),
        ("--hosts table", "one column"),
        ("--hosts empty", "names no host"),
        ("--hosts missing", "cannot read"),
        ("-- -v", "begin with '-'"),
        ("\"my host\"", "space"),
        ("a'b", "cannot hold"),
        ("lab1:22", "port"),
        ("lab[1-5000]", "limit of 4096"),
        ("lab1 --binary empty", "not a program"),
        ("lab1 --ssh-config missing", "cannot read"),
        ("lab1 --dir \"a\nb\"", "control character"),
        ("lab1 --store elsewhere", "gamesweep serve"),
        ("lab1 --access gamesweep-store/access.json", "give its worker.json"),
    ] {
        assert_eq!(lab.fails(&format!("launch ssh --dry-run {arguments}"), 2, cause).stdout, "");
    }
    lab.fails("launch slurm --dry-run -- job.sh", 2, "for a script");
    lab.fails("launch slurm --dry-run --access gamesweep-store/reader.json", 2, "worker.json");
}

#[test]
fn paths_reach_neither_the_remote_command_nor_the_options_of_ssh() {
    let lab = lab_with_access_files();
    let odd = "-it's $HOME; `id`";
    lab.write("-v", "");
    let command = |flags: &str| {
        let plan = lab.ok(&format!("launch ssh me@lab1 --dry-run {flags}"));
        shell_words(&lab, plan.lines().next().unwrap().split_once("log in with ").unwrap().1)
    };
    let plain = command("");
    assert_eq!(plain[plain.len() - 3..][..2], ["--", "me@lab1"]);
    assert_eq!(command(&format!("\"--dir={odd}\"")), plain);
    assert_eq!(command("--stop --store elsewhere"), plain);
    lab.fails(&format!("launch ssh lab1 --dry-run \"--ssh-config={odd}\""), 2, "to a shell");
    assert!(command("--ssh-config=-v").windows(2).any(|it| it == ["-F", "-v"]));
    let is_forward = |it: &[String]| it[0] == "-R" && it[1].starts_with("127.0.0.1:0:127.0.0.1:");
    assert!(command("--tunnel").windows(2).any(is_forward));
}

#[test]
fn a_slurm_dry_run_shows_the_options_and_paths_as_they_were_given() {
    let lab = lab_with_access_files();
    let odd = "-it's $HOME; `id`";
    let plan =
        lab.ok(&format!("launch slurm --jobs 7 \"--dir={odd}\" --dry-run -- -J \"a 'b'\" -c4"));
    let lines: Vec<_> = plan.lines().collect();
    let options = shell_words(&lab, lines[0].strip_suffix(" <<'END'").unwrap());
    assert!(options.contains(&"--array=1-7".into()), "{plan}");
    assert_eq!(options[options.len() - 3..], ["-J", "a 'b'", "-c4"]);
    let job = shell_words(&lab, lines[2]);
    assert!(job.len() == 7 && [1, 4].iter().all(|&it| job[it].contains(odd)), "{plan}");
    assert_eq!(job[5..], ["--idle-exit", "600"]);
    let access = lab.read_json("gamesweep-store/worker.json");
    assert!(!lab.path(odd).exists() && !plan.contains(access["secret"].as_str().unwrap()));
}

#[test]
fn a_worker_keeps_to_its_slurm_allocation() {
    let lab = Lab::new();
    let coordinator = lab.serve("");
    let mut work = Command::new(BINARY);
    work.env_clear().envs([("SLURM_CPUS_ON_NODE", "1"), ("SLURM_MEM_PER_CPU", "100")]);
    let _worker = lab.spawn_command(work.args(words(&format!("work {WORKER}"))));
    coordinator.wait_for("a worker joined");
    wait_until("it is listed", || lab.json("status")["tables"]["workers"][0].is_object());
    let worker = &lab.json("status")["tables"]["workers"][0];
    assert!(worker["threads"] == 1 && worker["memory"] == 80 << 20, "{worker}");
}

#[test]
fn a_worker_leaves_when_it_is_idle_or_its_coordinator_is_gone() {
    let lab = Lab::new();
    let mut coordinator = lab.serve("");
    let work = format!("work {WORKER} --threads 1 {DEBUG_LOGS} --idle-exit");
    let idle = lab.run(&format!("{work} 1"));
    assert!(idle.code == Some(0) && idle.stderr.contains("without work"), "{idle:?}");

    lab.ok("submit semigroups --genus 80");
    let mut busy = lab.spawn(&format!("{work} 5"));
    busy.wait_for("computing");
    std::thread::sleep(std::time::Duration::from_secs(6));
    assert!(!busy.has_ended());
    // It is left with a result that it cannot deliver.
    coordinator.signal(Signal::KILL);
    assert_eq!(busy.finish().code, Some(0));
}

#[test]
fn sbatch_inherits_no_allocation_and_the_job_is_cancelled_on_its_own_cluster() {
    let lab = lab_with_access_files();
    let script = format!(
        "printf '#!/bin/sh\\nenv > seen; echo \"42;far\"' > sbatch && chmod +x sbatch && \
         PATH=.:$PATH SLURM_MEM_PER_NODE=9 {BINARY} launch slurm --dir here --binary /bin/true"
    );
    let outcome = lab.bash(&script).finish();
    assert!(
        outcome.stdout == "42\n" && outcome.stderr.contains("`scancel -M far 42`"),
        "{outcome:?}"
    );
    assert!(!lab.read("seen").contains("SLURM_MEM"));
}

/// Its `ssh` runs the command here, and then ends the worker that it has left, as systemd may.
#[test]
fn a_worker_that_ends_with_its_login_is_a_failure() {
    let lab = Lab::new();
    let _coordinator = lab.serve("");
    let ssh = r#"#!/bin/bash
exec 3<&0
setsid bash -c 'sh -c "$0" <&3 | while IFS= read -r line; do
    case $line in *"done started"*)
        kill -KILL $(grep -o "process.:[0-9]*" here/hosts/*/launched.json | cut -d: -f2);;
    esac
    echo "$line"
done' "${@: -1}"
"#;
    lab.write("script", ssh);
    let script = format!("install script ssh && PATH=.:$PATH {BINARY} launch ssh lab1 --dir here");
    let outcome = lab.bash(&script).finish();
    assert!(outcome.code == Some(1) && outcome.stdout.contains("KillUserProcesses"), "{outcome:?}");
}
