//! `export`, `import` and `remove`.

use std::fs;

use crate::lab::{BINARY, Lab};

#[test]
fn an_import_merges_and_keeps_provenance() {
    let lab = Lab::new();
    let dawson = lab.json("run staircase dawson --to 9 --label dawson --store theirs");
    lab.ok("run staircase kayles --to 4 --store theirs");
    lab.ok("submit staircase dawson --to 12 --label more --store theirs");
    lab.ok("export one --sweep dawson --store theirs");
    lab.ok("export all --store theirs");

    lab.ok("import one --store fresh");
    assert_eq!(lab.json("results dawson --store fresh"), dawson);
    assert_eq!(lab.json("status --store fresh")["tables"]["sweeps"].as_array().unwrap().len(), 1);

    lab.ok("run staircase dawson --to 5 --label dawson --store ours");
    for _ in 0..2 {
        assert_eq!(lab.ok("import all --store ours").lines().count(), 3);
    }
    assert_eq!(
        lab.json("results dawson --store ours")["tables"]["steps"].as_array().unwrap().len(),
        5
    );
    let id = dawson["sweep"].as_str().unwrap();
    assert_eq!(lab.json(&format!("results {id} --store ours"))["tables"], dawson["tables"]);
    assert_eq!(lab.json("status more --store ours")["tables"]["sweeps"][0]["state"], "paused");
    lab.ok("verify --store ours --recompute 0.5");
}

#[test]
fn removing_a_sweep_frees_only_what_no_other_needs() {
    let lab = Lab::new();
    let stages = || lab.files("gamesweep-store/stages");
    let small = lab.ok("run staircase dawson --to 6 --label small");
    let small_stages = stages();
    lab.ok("run staircase dawson --to 12 --label large --table questions");
    lab.ok("remove large");
    assert_eq!(stages(), small_stages);
    assert_eq!(lab.ok("results small"), small);
    lab.fails("results large", 2, "no sweep");
    lab.ok("remove small");
    assert!(stages().is_empty() && lab.files("gamesweep-store/partials").is_empty());
}

#[test]
fn an_incomplete_export_fails_and_leaves_the_old_file_until_the_store_is_mended() {
    let sweep = "run staircase dawson --to 7";
    for (folder, is_deleted) in [("stages", false), ("stages", true), ("sweeps", false)] {
        let lab = Lab::new();
        lab.ok(sweep);
        lab.ok("export backup");
        let backup = fs::read(lab.path("backup")).unwrap();
        for path in lab.files(&format!("gamesweep-store/{folder}")) {
            if is_deleted { fs::remove_file(path) } else { fs::write(path, [0; 50]) }.unwrap();
        }
        for _ in 0..2 {
            lab.fails("export backup", 1, "incomplete");
            assert!(fs::read(lab.path("backup")).unwrap() == backup);
        }
        lab.ok("import backup.incomplete-2 --store rescued");
        lab.fails("verify", 1, "gamesweep: ");
        lab.ok(sweep);
        lab.ok("export backup");
    }
}

#[test]
fn an_export_goes_through_a_pipe() {
    let lab = Lab::new();
    let right = lab.ok("run staircase dawson --to 5 --label five");
    let script = format!("{BINARY} export - | {BINARY} import - --store other");
    assert_eq!(lab.bash(&script).finish().code, Some(0));
    assert!(lab.ok("results five --store other") == right && !lab.path("-").exists());
}

#[test]
fn no_label_goes_without_a_word_and_no_sweep_on_a_short_prefix() {
    let lab = Lab::new();
    let id = lab.ok("submit semigroups --genus 5 --label first");
    lab.ok("export copy");
    lab.fails("submit semigroups --genus 5 --label second", 0, "\"first\" is replaced");
    lab.fails("import copy", 0, "does not get its label \"first\"");
    lab.ok("submit semigroups --genus 5 --store plain");
    lab.ok("import copy --store plain");
    lab.ok("status first --store plain");
    lab.fails(&format!("remove {}", &id[..3]), 2, "at least 4");
    lab.ok(&format!("remove {}", &id[..4]));
}
