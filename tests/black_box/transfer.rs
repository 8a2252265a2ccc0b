//! `export`, `import` and `remove`.

use crate::lab::Lab;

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
