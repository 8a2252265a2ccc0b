//! The `forms`, `domineering` and `recipes` censuses, and `solve` for partizan games.

use crate::lab::{Lab, rows};
use crate::logs::{DEBUG_LOGS, acknowledged, assert_nothing_acknowledged_is_granted_again};

#[test]
fn the_known_summaries_of_forms() {
    let lab = Lab::new();
    for known in rows(include_str!("../../known/forms.csv")) {
        let summary = rows(&lab.ok(&format!("run forms --pool {} --format csv", known["pool"])));
        assert_eq!(summary[0].len(), 9);
        assert!(summary[0].iter().all(|(column, cell)| known[column] == *cell), "{summary:?}");
    }
}

#[test]
fn day_three_resumes_after_a_kill() {
    let sweep = "run forms --pool day3 --left 2 --right 1 --format csv";
    let (lab, command) = (Lab::new(), format!("{sweep} --threads 1 {DEBUG_LOGS}"));
    lab.spawn(&command).kill_when("a result is in", |log| !acknowledged(log).is_empty());
    let resumed = lab.run(&command);
    assert!(resumed.stderr.contains("resumed"), "{}", resumed.stderr);
    assert_eq!(rows(&resumed.stdout)[0]["forms"], "1603437100");
    assert_eq!(resumed.stdout, Lab::new().ok(&format!("{sweep} --workers 2 --threads 1")));
    assert_nothing_acknowledged_is_granted_again(&lab.all_logs());
}

#[test]
fn a_sample_is_the_same_on_any_workers() {
    let sweep = "run forms --pool day3 --left 5 --right 4 --sample 200000 --seed 7";
    let one = Lab::new().ok(&format!("{sweep} --threads 1"));
    assert_eq!(one, Lab::new().ok(&format!("{sweep} --workers 2 --threads 2 --check 1")));
}

#[test]
fn a_pool_may_start_with_a_minus_or_come_from_a_file() {
    let lab = Lab::new();
    lab.write("pool.csv", "\u{feff}value\r\n−1\r\n\"{0,*|1}\"\r\n\r\n1 -1\r\n");
    let typed = lab.json("run forms --pool -1,0,1/2");
    assert_eq!(typed["tables"]["summary"][0]["forms"], 64);
    assert_eq!(lab.json("run forms --from pool.csv"), typed);
    lab.write("bad.csv", "0\n1/3\n");
    lab.fails("run forms --from bad.csv", 2, "line 2");
    lab.fails("run forms --pool day3", 2, "--sample");
}

#[test]
fn people_get_short_values_and_programs_get_braces() {
    let lab = Lab::new();
    for command in ["run domineering 2×2", "solve domineering 2x2", "solve form ±1"] {
        let table = lab.ok(command);
        assert!(table.contains(" +-1 ") && !table.contains('{'), "{table}");
        assert_eq!(rows(&lab.ok(&format!("{command} --format csv")))[0]["value"], "{1|-1}");
    }
}

#[test]
fn the_known_margins() {
    let margins = Lab::new().ok("run domineering 3x4..5 --table margins --format csv");
    assert_eq!(rows(&margins), rows(include_str!("../../known/domineering_margins.csv")));
}

#[test]
fn margins_past_the_memory_leave_the_values_printed() {
    let run = "run domineering 5x5 2x3 --memory 1M --table boards --table margins --format json";
    let outcome = Lab::new().fails(run, 3, "memory");
    let results: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!(results["tables"]["boards"][1]["value"], "{2|-1/2}");
}

#[test]
fn short_memory_gives_the_same_value() {
    let run = "run domineering 4x7 --threads 2 --format csv";
    assert_eq!(Lab::new().ok(&format!("{run} --memory 8M")), Lab::new().ok(run));
}

const STEPS: &str = "--format csv --columns step,form,side,reduction,option,because,result";

#[test]
fn steps_show_each_reduction_with_its_comparison() {
    assert_eq!(
        Lab::new().ok(&format!("solve form {{-1,0,*|1}} --steps --table steps {STEPS}")),
        "step,form,side,reduction,option,because,result\n\
         1,\"{-1,0,*|1}\",Left,delete,-1,-1 < 0,\"{0,*|1}\"\n\
         2,\"{0,*|1}\",Left,bypass,*,\"0 <= {0,*|1}\",{0|1}\n"
    );
}

#[test]
fn a_leading_minus_is_a_value_and_a_bad_value_is_pointed_at() {
    let lab = Lab::new();
    for (text, value, outcome) in
        [("-1/2", "-1/2", "R"), ("-v", "^", "L"), ("-{1|0}", "{0|-1}", "N")]
    {
        let row = &rows(&lab.ok(&format!("solve form {text} --format csv")))[0];
        assert_eq!([&row["value"], &row["outcome"]], [value, outcome]);
    }
    lab.fails("solve form {3|2|1}", 2, "at character 5");
    lab.fails("solve form *1000000000", 2, "*1023");
    lab.fails(&format!("solve form {}", "{".repeat(100_000)), 2, "1000 deep");
}

#[test]
fn recipes_for_named_rulesets_and_larger_sums() {
    let lab = Lab::new();
    let rulesets = rows(&lab.ok("run recipes Held-Pass nim --heaps 4 --to 5 --format csv"));
    let cells = |column| rulesets.iter().map(|row| &row[column][..]).collect::<Vec<_>>();
    assert_eq!([cells("sums"), cells("missing")], [["126", "126"], ["", "surroundings"]]);
    lab.fails("run recipes chess", 2, "top-entails");
}

#[test]
fn a_table_past_its_limit_does_not_fail_the_others_afterwards() {
    let lab = Lab::new();
    let boards = lab.ok("run domineering 1x41");
    lab.fails("run domineering 1x41 --table margins", 3, "1x41 has no margins");
    assert_eq!(lab.ok("run domineering 1x41"), boards);
    lab.fails("run domineering 1x41 --table thresholds", 3, "1x41 has no margins");
}

#[test]
fn a_sum_of_boards_needs_no_quotes() {
    let lab = Lab::new();
    assert_eq!(lab.ok("solve domineering 3 x 4 + 2x2"), lab.ok("solve domineering 3x4+2x2"));
}

#[test]
fn the_known_measures_of_single_values() {
    let lab = Lab::new();
    let solve = |subject: &str, position: &str| {
        // To `rows`, a line that starts with a taken cell would be a comment.
        let csv = lab.ok(&format!("solve {subject} {position} --format csv"));
        rows(&csv.replace("\n#", "\n #")).remove(0)
    };
    let known = rows(include_str!("../../known/partizan_values.csv"));
    for same in known.chunk_by(|one, other| one["position"] == other["position"]) {
        let row = solve(&same[0]["subject"], &same[0]["position"]);
        for known in same {
            assert_eq!(row[&known["column"]], solve("form", &known["value"])["value"], "{known:?}");
        }
    }
    assert_eq!(solve("form", "+-1")["atomic_weight"], "");
    assert_eq!(solve("col", "R-.-R-.-L-.-R-.-R-.+---")["value"], "7/8");
    assert_eq!(solve("clobber", "xox|ox.")["value"], "{^^*|*,v}");
    assert_eq!(solve("toads-and-frogs", "tt.ff")["value"], "*");
    lab.fails("solve clobber xoz", 2, "'z'");
}

#[test]
fn a_measure_past_a_limit_leaves_the_value_an_answer() {
    let outcome =
        Lab::new().fails("solve form {{1|*1023}|v} --format csv", 0, "atomic_weight is left");
    assert_eq!(rows(&outcome.stdout)[0]["temperature"], "0");
}

#[test]
fn steps_show_the_way_to_the_reduced_form() {
    assert_eq!(
        Lab::new().ok(&format!("solve form {{1,{{2|^}}|v}} --table reduced-steps {STEPS}")),
        "step,form,side,reduction,option,because,result\n\
         1,^,,number,,both stops are 0,0\n\
         2,v,,number,,both stops are 0,0\n\
         3,\"{1,{2|0}|0}\",Left,bypass,{2|0},\"0 <=Inf {1,{2|0}|0}\",{1|0}\n"
    );
}

#[test]
fn a_thermograph_is_drawn_with_exact_numbers() {
    let lab = Lab::new();
    lab.ok("solve domineering 2x3 --plot walls.svg");
    let svg = std::fs::read_to_string(lab.path("walls.svg")).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts = Vec::from_iter(document.descendants().filter_map(|node| node.text()));
    assert!(["Temperature 5/4, mean 3/4", "-1/2", "mast"].iter().all(|it| texts.contains(it)));
    lab.fails("solve form ^ --plot walls.gif", 2, "SVG");
}

#[test]
fn the_hottest_are_the_same_on_any_workers_and_need_no_value_of_the_board() {
    let (lab, sweep) = (Lab::new(), "run domineering 4x4 --list 1 --format csv");
    let hottest = lab.ok(&format!("{sweep} --table hottest --workers 2 --threads 1 --check 1"));
    assert_eq!(hottest, Lab::new().ok(&format!("{sweep} --table hottest --threads 1")));
    assert_eq!(rows(&hottest)[0]["temperature"], "7/4");
    assert_eq!(rows(&lab.ok(sweep))[0]["outcome"], "N");
    lab.fails("run domineering 9x9 --table hottest", 3, "at most 64 cells");
    lab.fails("run domineering 3x3 --table margins --rule luck", 2, "weighted-replies");
}
