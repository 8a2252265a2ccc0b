//! What is left to read after a weekend: states, times, logs and `--on-end`.

use std::fs;
use std::net::TcpStream;

use crate::lab::{BINARY, Lab, wait_until};

const ON_END: &str = r#"--on-end "echo $GAMESWEEP_LABEL $GAMESWEEP_STATE | tee -a ends""#;
const WORK: &str = "work --access gamesweep-store/worker.json";
const TOO_LARGE: &str = "staircase dawson --to 60 --label far";

fn ends(lab: &Lab) -> String {
    fs::read_to_string(lab.path("ends")).unwrap_or_default()
}

#[test]
fn a_stop_outlasts_its_coordinator() {
    let lab = Lab::new();
    let stopped = lab.fails(&format!("run {TOO_LARGE} --memory 2M {ON_END}"), 3, "out of memory");
    assert!(ends(&lab) == "far limit\n" && !stopped.stdout.contains("far limit"));
    let status = lab.json("status");
    let sweep = &status["tables"]["sweeps"][0];
    assert!(sweep["state"] == "limit" && sweep["started"].is_string(), "{sweep}");
    assert!(sweep["started"].as_str() <= sweep["ended"].as_str(), "{sweep}");
    assert!(status["tables"]["problems"].to_string().contains("out of memory"));
    lab.fails("status far --watch", 3, "stopped at a limit");
    lab.ok(&format!("submit {TOO_LARGE}"));
    assert_eq!(lab.json("status")["tables"]["sweeps"][0]["state"], "waiting");
}

#[test]
fn serve_logs_each_start_and_end_and_runs_the_command_once() {
    let lab = Lab::new();
    lab.ok("run semigroups --genus 5 --label earlier");
    let coordinator = lab.serve(ON_END);
    lab.ok(&format!("submit {TOO_LARGE}"));
    lab.ok("cancel far");
    wait_until("the command has run", || ends(&lab) == "far cancelled\n");
    let _worker = lab.spawn(WORK);
    lab.ok("submit semigroups --genus 20 --label counts --wait");
    wait_until("it has run again", || ends(&lab).contains("counts"));
    assert_eq!(ends(&lab), "far cancelled\ncounts finished\n");
    for event in ["a sweep started", "a sweep was cancelled", "a sweep finished"] {
        coordinator.wait_for(event);
    }
    let peak = || lab.json("status")["tables"]["workers"][0]["peak_memory"].as_u64();
    wait_until("a heartbeat has told the peak", || peak() > Some(1 << 20));
    assert!(lab.ok("status --table workers").contains(" MiB"));
}

#[test]
fn a_limit_on_the_address_space_is_a_limit_on_memory() {
    let lab = Lab::new();
    let coordinator = lab.serve("");
    let _worker = lab.bash(&format!("ulimit -v 600000; exec {BINARY} {WORK}"));
    coordinator.wait_for("a worker joined");
    let memory = lab.json("status")["tables"]["workers"][0]["memory"].as_u64().unwrap();
    assert!((100 << 20..450 << 20).contains(&memory), "{memory}");
}

#[test]
fn connections_past_the_limit_on_open_files_are_refused_and_silent_ones_closed() {
    let lab = Lab::new();
    let coordinator = lab.bash(&format!("ulimit -n 120; exec {BINARY} serve"));
    coordinator.wait_for("Listening on");
    let access = lab.read_json("gamesweep-store/access.json");
    let connect = |_| TcpStream::connect(access["addresses"][0].as_str().unwrap()).unwrap();
    let _silent = Vec::from_iter((0..150).map(connect));
    coordinator.wait_for("ulimit -n");
    let submit = "submit semigroups --genus 5 --access gamesweep-store/access.json";
    wait_until("there is room again", || {
        std::thread::sleep(std::time::Duration::from_millis(500));
        lab.run(submit).code == Some(0)
    });
}

#[test]
fn a_deleted_lock_lets_no_second_coordinator_in() {
    let lab = Lab::new();
    let mut coordinator = lab.serve("");
    for (command, code, said) in [("status", 0, ""), ("rebuild", 1, "holds the store")] {
        fs::remove_file(lab.path("gamesweep-store/lock")).unwrap();
        lab.fails(command, code, said);
        wait_until("it is back", || lab.path("gamesweep-store/lock").exists());
    }
    lab.ok("submit semigroups --genus 5");
    assert!(!coordinator.has_ended());
}
