//! The main job, and the forms in which its tables are printed.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::lab::{Lab, assert_begins_as_known, rows};
use crate::logs::{DEBUG_LOGS, granted};

#[test]
fn dawson_to_forty_has_its_known_values() {
    let computed = Lab::new().ok("run staircase dawson --to 40 --format csv");
    assert_eq!(rows(&computed).len(), 40);
    assert_begins_as_known(&computed, include_str!("../../known/dawson_staircase.csv"), 40);
}

#[test]
fn tables_are_the_same_for_any_workers_threads_and_method() {
    let tables = |flags: &str| {
        let sweep = "staircase 0.3122 --to 9 --table steps --table classes --table questions";
        Lab::new().ok(&format!("run {sweep} {flags}"))
    };
    let one = tables("--workers 1 --threads 1");
    for flags in ["--threads 5", "--workers 3 --threads 2 --check 1", "--method search"] {
        assert_eq!(tables(flags), one, "{flags}");
    }
}

#[test]
fn a_larger_sweep_computes_only_the_new_heaps_and_a_repeat_nothing() {
    let lab = Lab::new();
    lab.ok("run staircase dawson --to 32");
    let command = format!("run staircase dawson --to 36 {DEBUG_LOGS}");
    let extended = lab.run(&command);
    assert!(extended.stderr.contains("extends earlier work"), "{}", extended.stderr);
    let mut heaps = Vec::new();
    for grant in
        granted(&extended.stderr).iter().filter(|it| it.stage.starts_with("staircase-rows/"))
    {
        let parameters: Value =
            serde_json::from_str(grant.stage.splitn(3, '/').last().unwrap()).unwrap();
        heaps.push(parameters["heap"].as_u64().unwrap());
    }
    heaps.sort();
    heaps.dedup();
    assert_eq!(heaps, [33, 34, 35, 36]);
    assert_eq!(extended.stdout, Lab::new().ok("run staircase dawson --to 36"));

    let repeated = lab.run(&command);
    assert!(granted(&repeated.stderr).is_empty() && !repeated.stderr.contains("joined"));
    assert_eq!(repeated.stdout, extended.stdout);
}

#[test]
fn out_of_memory_prints_and_keeps_the_finished_heaps() {
    let lab = Lab::new();
    let command = "run staircase dawson --to 70 --memory 6M --format csv --label far";
    let stopped = lab.fails(command, 3, "--memory");
    assert!(stopped.stderr.contains("should fit"), "{}", stopped.stderr);
    let heaps = rows(&stopped.stdout).len();
    assert!((1..70).contains(&heaps), "{heaps}");
    assert_eq!(lab.ok("results far --format csv"), stopped.stdout);
    assert_eq!(lab.json("results far")["finished"], false);
    assert_eq!(lab.ok(&format!("run staircase dawson --to {heaps} --format csv")), stopped.stdout);
}

#[test]
fn a_dry_run_forecasts_and_starts_nothing() {
    let lab = Lab::new();
    let forecast =
        |flags: &str| lab.run(&format!("run staircase dawson --dry-run --format csv {flags}"));
    let (near, far) =
        (forecast("--to 60 --memory 1G"), forecast("--to 90 --memory 1G --threads 4"));
    assert!(far.stderr.contains("should fit") && !near.stderr.contains("fit"), "{}", far.stderr);
    let (near, far) = (rows(&near.stdout).remove(0), rows(&far.stdout).remove(0));
    assert_eq!((&*near["fits"], &*far["fits"], &*far["threads"]), ("true", "false", "4"));
    for column in ["seconds", "cpu_seconds", "memory", "store_bytes"] {
        assert!(near[column].parse::<u64>().unwrap() < far[column].parse().unwrap(), "{column}");
    }
    lab.fails("run semigroups --genus 9 --dry-run", 2, "only a staircase");
    assert!(!lab.path("gamesweep-store").exists());
}

/// The layers to heap 54 are read from blocks that only the first sweep plans.
#[test]
fn sections_are_the_same_from_any_workers_and_stay_with_what_rests_on_them() {
    let (one, other) = (Lab::new(), Lab::new());
    let sweep = "run staircase 0.137 --positions 1 --tests 4 --format csv --to";
    let first = one.ok(&format!("{sweep} 54 --label first --threads 3"));
    assert_eq!(other.ok(&format!("{sweep} 54 --workers 2 --threads 1 --check 0")), first);
    other.ok("export theirs");
    one.ok(&format!("import {}", other.path("theirs").display()));

    let is_block = |path: &PathBuf| {
        let bytes = std::fs::read(path).unwrap();
        bytes.windows(21).any(|it| it == b"staircase-sections/v3")
    };
    let block = one.files("gamesweep-store/stages").into_iter().find(is_block).unwrap();
    std::fs::write(&block, "damaged").unwrap();
    assert_eq!(one.ok(&format!("{sweep} 54")), first);
    assert!(is_block(&block));
    one.fails("verify", 1, "is damaged");

    one.ok("run staircase 0.137 --positions 4 --tests 1 --to 53 --label second");
    one.ok("remove first");
    assert!(one.files("gamesweep-store/stages").into_iter().filter(is_block).count() > 20);
    one.ok("verify second");
}

#[test]
fn every_spelling_of_a_game_is_one_sweep() {
    let lab = Lab::new();
    for game in ["0.137", ".137", "·137", "0·137", "0,137", "0.1370", "DAWSON", "Dawson's chess"]
    {
        lab.ok(&format!("submit staircase \"{game}\" --to 5"));
    }
    assert_eq!(lab.json("status")["tables"]["sweeps"].as_array().unwrap().len(), 1);
}

#[test]
fn json_holds_what_a_paper_cites() {
    let result = Lab::new().json("run staircase kayles --to 2 --check 1");
    assert_eq!(result["tables"]["steps"][1]["misere_classes"], 6);
    assert_eq!(
        result["tables"]["classes"][1],
        json!({"heap": 1, "name": "1", "outcome": "P", "new": true})
    );
    assert_eq!(result["command"], "gamesweep run staircase 0.77 --to 2");
    assert_eq!(result["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!((&result["finished"], &result["checked"]), (&json!(true), &json!(1.0)));
    assert_eq!(result["digest"], blake3::hash(result["tables"].to_string().as_bytes()).to_string());
    assert_eq!(result["contributors"].as_array().unwrap().len(), 1);
}

#[test]
fn csv_and_latex_print_one_table() {
    let lab = Lab::new();
    let command = "run staircase dawson --to 1 --table classes --format";
    assert_eq!(
        lab.ok(&format!("{command} csv")),
        "heap,name,outcome,new\n1,0,N,false\n1,1,P,true\n"
    );
    let latex = lab.ok("run staircase dawson --to 1 --format latex");
    for part in ["\\begin{tabular}{", "\\toprule", "& $1^{031}$ &"] {
        assert!(latex.contains(part), "{latex}");
    }
}

#[test]
fn a_table_on_request_is_computed_when_it_is_named() {
    let lab = Lab::new();
    lab.ok("run staircase dawson --to 9 --label nine");
    assert_eq!(lab.json("results nine --table questions")["finished"], false);
    let questions = rows(&lab.ok("resume nine --table questions --format csv"));
    assert_eq!((&*questions[7]["count"], &*questions[8]["count"]), ("4", "7"));
}

#[test]
fn a_closed_pipe_is_success() {
    let lab = Lab::new();
    let script = format!(
        "set -o pipefail; {} run staircase dawson --to 33 --table classes | head -n 1",
        crate::lab::BINARY
    );
    let outcome = lab.bash(&script).finish();
    assert_eq!((outcome.code, &*outcome.stdout), (Some(0), "classes\n"), "{}", outcome.stderr);
}

#[test]
fn one_position_is_solved_in_every_spelling() {
    let lab = Lab::new();
    let solved = lab.ok("solve octal dawson 3+3 --format csv");
    assert_eq!(
        solved,
        "play,outcome,winning_moves,value,element,game,position\nnormal,P,,0,,0.137,3+3\nmisere,P,,,b2,0.137,3+3\n"
    );
    let clean = lab.ok("solve octal dawson 3+5+13");
    for heaps in ["3,5,13", "\"3 5 13\"", "3 5 13", "[3,5,13]", "13+3+5"] {
        assert_eq!(lab.ok(&format!("solve octal dawson {heaps}")), clean, "{heaps}");
    }
    let class = rows(&lab.ok("solve staircase dawson 1+9 --to 11 --format csv"));
    assert_eq!(class[0]["class"], "11");
    assert!(!lab.path("gamesweep-store").exists());
}
