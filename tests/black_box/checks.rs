//! `--check`, and what commands say of it.

use std::fs;

use crate::lab::Lab;

#[test]
fn checks_of_finished_work_last_and_travel_with_an_export() {
    for raise in ["run semigroups --genus 24 --check 1", "verify --recompute 1"] {
        let lab = Lab::new();
        let unchecked = lab.run("run semigroups --genus 24 --check 0 --label counts");
        assert!(unchecked.stderr.contains("Checked: 0% of"), "{unchecked:?}");
        let raised = lab.run(raise);
        assert!(raised.code == Some(0) && raised.stderr.contains("Checked: 100% of"), "{raised:?}");
        lab.ok("export copy");
        lab.ok("import copy --store other");
        for store in ["gamesweep-store", "other"] {
            assert_eq!(lab.json(&format!("results counts --store {store}"))["checked"], 1.0);
            assert_eq!(lab.ok(&format!("results counts --store {store}")), unchecked.stdout);
            lab.ok(&format!("verify --store {store}"));
        }
    }
}

/// On a busy machine a check may be given up for its cost, and then that is said.
#[test]
fn a_small_sweep_meets_the_share_or_says_whose_work_is_unchecked() {
    let mut met = 0;
    for genus in 12..18 {
        let outcome =
            Lab::new().run(&format!("run sylver --genus {genus} --name me --format json"));
        let results: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
        let is_met = results["checked"].as_f64().unwrap() >= 0.01;
        assert_eq!(is_met, !outcome.stderr.contains(" s by me-1@"), "{}", outcome.stderr);
        met += u32::from(is_met);
    }
    assert!(met > 0);
}

pub fn stored_hints(lab: &Lab) -> Vec<std::path::PathBuf> {
    let mut files = lab.files("gamesweep-store/hints");
    files.retain(|path| path.metadata().is_ok_and(|file| file.len() > 1000));
    files
}

#[test]
fn altered_hints_are_set_aside_and_nobody_is_blamed() {
    let (lab, command) = (Lab::new(), "run cram 5x8 --threads 1 --format csv");
    let first = lab.spawn(&command.replace("5x8", "5x8 5x13"));
    first.kill_when("a hint is stored", |_| !stored_hints(&lab).is_empty());
    for path in stored_hints(&lab) {
        let mut hint = fs::read(&path).unwrap().split_off(32);
        *hint.last_mut().unwrap() ^= 1;
        fs::write(path, [blake3::hash(&hint).as_bytes(), &hint[..]].concat()).unwrap();
    }
    assert_eq!(lab.ok(command), "board,value\n5x8,1\n");
    lab.fails("verify", 1, "a hint was damaged");
    assert!(lab.files("gamesweep-store/quarantine").is_empty());
}
