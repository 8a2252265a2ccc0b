//! `serve`, `work` and `submit`.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use rustix::process::Signal;
use serde_json::Value;

use crate::lab::{Lab, wait_until};
use crate::logs::{DEBUG_LOGS, acknowledged, assert_nothing_acknowledged_is_granted_again};

const OWNER: &str = "--access gamesweep-store/access.json";
const WORKER: &str = "--access gamesweep-store/worker.json";
const READER: &str = "--access gamesweep-store/reader.json";

fn state(lab: &Lab, sweep: &str) -> Value {
    lab.json(&format!("status {sweep} {READER}"))["tables"]["sweeps"][0]["state"].clone()
}

#[test]
fn workers_and_clients_outlive_a_coordinator() {
    let lab = Lab::new();
    let sweep = "staircase dawson --to 36";
    let mut coordinator = lab.serve(DEBUG_LOGS);
    let access = fs::read(lab.path("gamesweep-store/worker.json")).unwrap();
    let mut worker = lab.spawn(&format!("work {WORKER} --threads 1 {DEBUG_LOGS}"));
    let client = lab.spawn(&format!("submit {sweep} --wait {OWNER}"));
    client.wait_for("started");
    wait_until("work has begun", || acknowledged(&worker.stderr()).len() > 3);
    coordinator.signal(Signal::KILL);
    coordinator.finish();
    worker.wait_for("dialling again");

    let mut coordinator = lab.serve(DEBUG_LOGS);
    assert_eq!(fs::read(lab.path("gamesweep-store/worker.json")).unwrap(), access);
    assert_eq!(client.finish().stdout, Lab::new().ok(&format!("run {sweep}")));
    assert_nothing_acknowledged_is_granted_again(&lab.all_logs());
    for process in [&mut worker, &mut coordinator] {
        process.signal(Signal::TERM);
    }
    assert_eq!([worker.finish().code, coordinator.finish().code], [Some(0); 2]);
}

#[test]
fn a_terminated_worker_hands_back_its_leases() {
    let lab = Lab::new();
    let coordinator = lab.serve("");
    lab.ok(&format!("submit staircase dawson --to 64 --label far {OWNER}"));
    assert_eq!(state(&lab, "far"), "waiting");
    let mut worker = lab.spawn(&format!("work {WORKER} --threads 1 --nice 5 {DEBUG_LOGS}"));
    worker.wait_for("computing");
    worker.signal(Signal::TERM);
    assert_eq!(worker.finish().code, Some(0));
    coordinator.wait_for("a worker left");
    assert!(!coordinator.stderr().contains("lost a worker"));
    let status = lab.json(&format!("status {READER}"));
    assert!(
        status["tables"]["stages"].as_array().unwrap().iter().all(|it| it["running_shards"] == 0)
    );
}

#[test]
fn each_access_file_allows_only_its_own() {
    let lab = Lab::new();
    let _coordinator = lab.serve("--log trace");
    lab.ok(&format!("submit staircase dawson --to 4 --label four {OWNER}"));
    for command in
        ["submit staircase kayles --to 4", "cancel four", "remove four", "export copy", "verify"]
    {
        lab.fails(&format!("{command} {WORKER}"), 1, "worker.json does not allow");
        lab.fails(&format!("{command} {READER}"), 1, "reader.json does not allow");
    }
    lab.fails(&format!("results four {WORKER}"), 1, "worker.json does not allow");
    lab.fails(&format!("work {READER}"), 1, "reader.json does not allow");

    let read = |name: &str| -> Value {
        let path = lab.path(&format!("gamesweep-store/{name}.json"));
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
    };
    let mut forged = read("worker");
    forged["secret"] = "guess".into();
    lab.write("forged.json", forged.to_string());
    lab.fails("work --access forged.json", 1, "the secret is wrong");

    let _worker = lab.spawn(&format!("work {WORKER} --log trace"));
    lab.ok(&format!("status four --watch {READER}"));
    assert_eq!(lab.json(&format!("results four {READER}"))["finished"], true);
    lab.ok(&format!("export copy {OWNER}"));
    let public = lab.all_logs() + &String::from_utf8_lossy(&fs::read(lab.path("copy")).unwrap());
    for name in ["access", "worker", "reader"] {
        assert!(!public.contains(read(name)["secret"].as_str().unwrap()));
    }
}

#[test]
fn only_the_pinned_certificate_is_trusted() {
    let lab = Lab::new();
    let _coordinators = [lab.serve("--store ours"), lab.serve("--store theirs")];
    let mut misdirected = lab.read_json("ours/access.json");
    misdirected["addresses"] = lab.read_json("theirs/access.json")["addresses"].clone();
    lab.write("misdirected.json", misdirected.to_string());
    lab.fails("status --access misdirected.json", 1, "certificate");
}

#[test]
fn a_paused_sweep_stays_paused_through_a_restart() {
    let lab = Lab::new();
    let coordinator = lab.serve("");
    lab.ok("submit staircase dawson --to 8 --label held");
    lab.ok("pause held");
    drop(coordinator);
    let _coordinator = lab.serve("");
    let _workers = ["a", "b"].map(|name| lab.spawn(&format!("work {WORKER} --name {name}")));
    lab.ok(&format!("submit staircase kayles --to 8 --wait --check 1 {OWNER}"));
    assert_eq!(state(&lab, "held"), "paused");
    assert_eq!(lab.json("status held")["tables"]["contributors"], Value::Array(vec![]));
    assert_eq!(
        lab.ok(&format!("resume --wait {OWNER}")),
        Lab::new().ok("run staircase dawson --to 8")
    );
    let verified = lab.json(&format!("verify held --recompute 1 {OWNER}"));
    let verified = &verified["tables"]["verified"][0];
    assert_eq!(verified["recomputed_shards"], verified["shards"]);
}

#[test]
fn other_machines_can_join_a_run() {
    let lab = Lab::new();
    let run = lab.spawn(
        "run staircase dawson --to 9 --workers 0 --listen 127.0.0.1 --check 0 --format json",
    );
    run.wait_for("Listening on");
    let _worker = lab.spawn(&format!("work {WORKER} --name guest"));
    let result: Value = serde_json::from_str(&run.finish().stdout).unwrap();
    assert!(result["contributors"][0]["worker"].as_str().unwrap().starts_with("guest@"));
    assert_eq!(result["tables"]["steps"][8]["misere_classes"], 12);
}
