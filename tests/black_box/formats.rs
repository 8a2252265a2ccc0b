//! What each released format stored must open, whole. The samples in `tests/fixtures` never change.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::lab::Lab;

const TABLES: &str = "--table steps --table classes --table questions";

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1").join(name)
}

fn recorded(name: &str) -> Value {
    serde_json::from_slice(&fs::read(fixture(name)).unwrap()).unwrap()
}

fn assert_has_the_finished_sweep(lab: &Lab) {
    let (now, then) = (lab.json(&format!("results finished {TABLES}")), recorded("results.json"));
    for field in ["tables", "sweep", "command", "finished", "checked", "contributors", "digest"] {
        assert_eq!(now[field], then[field], "{field}");
    }
    lab.ok("verify --recompute 1");
}

#[test]
fn a_store_of_format_1_opens_whole_and_resumes() {
    let lab = Lab::new();
    lab.copy(&fixture("store"), "gamesweep-store");
    let (now, then) = (lab.json("status"), recorded("status.json"));
    assert_eq!(now["tables"]["contributors"], then["tables"]["contributors"]);
    // Stages that were not begun are planned afresh, and hold nothing.
    let begun = &then["tables"]["stages"][0];
    assert_eq!(begun["finished_units"], 6098);
    assert!(now["tables"]["stages"].as_array().unwrap().contains(begun), "{now}");
    assert_has_the_finished_sweep(&lab);
    let command = then["tables"]["sweeps"][1]["command"].as_str().unwrap();
    assert_eq!(lab.ok("resume killed"), Lab::new().ok(command.trim_start_matches("gamesweep ")));
    lab.ok("verify");
}

#[test]
fn an_export_of_format_1_imports_whole() {
    let lab = Lab::new();
    fs::copy(fixture("export"), lab.path("export")).unwrap();
    lab.ok("import export");
    assert_has_the_finished_sweep(&lab);
}

#[test]
fn a_sweep_with_retired_stages_keeps_them_and_goes_further() {
    let (lab, sweep) = (Lab::new(), "run staircase 0.3122 --positions 1 --tests 4 --check 0 --to");
    fs::copy(fixture("sections-1.export"), lab.path("export")).unwrap();
    lab.ok("import export");
    let (now, then) = (lab.json("results sections"), recorded("sections-1.json"));
    for field in ["tables", "finished", "checked", "contributors", "digest"] {
        assert_eq!(now[field], then[field], "{field}");
    }
    lab.ok("verify --recompute 1");
    let longer = lab.json(&format!("{sweep} 41"));
    let steps = |results: &Value| results["tables"]["steps"].as_array().unwrap().clone();
    assert_eq!(steps(&longer)[..40], steps(&then));
}

#[test]
fn cram_boards_that_were_stored_as_questions_stay_solved_or_go_on_from_them() {
    let lab = Lab::new();
    fs::copy(fixture("cram-questions.export"), lab.path("export")).unwrap();
    lab.ok("import export");
    for (label, then) in recorded("cram-questions.json").as_object().unwrap() {
        let now = lab.json(&format!("results {label}"));
        for field in ["tables", "finished", "checked", "contributors", "digest"] {
            assert_eq!(now[field], then[field], "{label}: {field}");
        }
    }
    assert_eq!(lab.ok("resume killed --format csv"), "board,value\n5x8,1\n");
    // The board's own stage rests on the ten answers.
    lab.ok("export killed.export --sweep killed");
    let other = Lab::new();
    fs::copy(lab.path("killed.export"), other.path("export")).unwrap();
    other.ok("import export");
    assert_eq!(fs::read_dir(other.path("gamesweep-store/stages")).unwrap().count(), 11);
    lab.ok("verify killed --recompute 1");
}

#[test]
fn access_files_of_format_1_still_open_their_store() {
    let lab = Lab::new();
    lab.copy(&fixture("store"), "gamesweep-store");
    // The store's own port may be taken here, so the old files are given the new address.
    let free = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let _coordinator = lab.serve(&format!("--listen {free}"));
    for name in ["access.json", "worker.json", "reader.json"] {
        let mut access = recorded(&format!("store/{name}"));
        access["addresses"] = Value::from([free.to_string()]);
        lab.write(name, access.to_string());
    }
    let _worker = lab.spawn("work --access worker.json");
    lab.ok("submit staircase dawson --to 3 --label new --wait --access access.json");
    assert_eq!(lab.json("results new --access reader.json")["finished"], true);
}
