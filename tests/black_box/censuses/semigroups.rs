//! `run semigroups`, `run sylver` and `solve sylver`.

use crate::lab::{Lab, assert_begins_as_known, rows};
use crate::logs::{DEBUG_LOGS, acknowledged, assert_nothing_acknowledged_is_granted_again};

/// A table of known values without its source line, as far as `lines` rows.
fn known(text: &str, lines: usize) -> Vec<&str> {
    text.lines().skip(1).take(1 + lines).collect()
}

const COUNTS: &str = include_str!("../../known/semigroup_counts.csv");
const GENERA: &str = include_str!("../../known/sylver_genera.csv");
const RULES: &str = include_str!("../../known/sylver_rules_16.csv");

#[test]
fn the_counts_are_the_published_ones_however_they_are_split() {
    let lab = Lab::new();
    let counts = lab.ok("run semigroups --genus 45 --format csv");
    assert_eq!(counts.lines().collect::<Vec<_>>(), known(COUNTS, 46));
    for table in ["multiplicity", "frobenius"] {
        let rows =
            rows(&lab.ok(&format!("run semigroups --genus 42 --table {table} --format csv")));
        let last = rows.iter().filter(|row| row["genus"] == "42" && row.contains_key(table));
        assert_eq!(last.map(|row| row["count"].parse::<u64>().unwrap()).sum::<u64>(), 2058356522);
    }
    assert_eq!(lab.ok("run semigroups --genus 0 --format csv"), "genus,count\n0,1\n");
    lab.ok("verify --recompute 1");
}

#[test]
fn a_sylver_census_gives_the_known_tables_and_is_extended() {
    let lab = Lab::new();
    let rules = lab.ok("run sylver --genus 16 --table rules --format csv");
    assert_begins_as_known(&rules, RULES, 8);
    let genera = lab.ok(&format!("run sylver --genus 24 --format csv {DEBUG_LOGS}"));
    assert_eq!(genera.lines().collect::<Vec<_>>(), known(GENERA, 24));
    let computed = acknowledged(&lab.all_logs());
    let has = |genus: &str| computed.iter().any(|shard| shard.stage.ends_with(genus));
    assert!(has(":17}") && !has(":16}"));
    lab.ok("verify --recompute 1");
}

#[test]
fn the_lists_agree_with_solve() {
    let lab = Lab::new();
    let list = |arguments: &str| rows(&lab.ok(&format!("run sylver {arguments} --format csv")));
    let solve = |position: &str| rows(&lab.ok(&format!("solve sylver {position} --format csv")));
    let p_positions = list("--genus 13 --table p-positions");
    assert_eq!(p_positions.len(), 262);
    for row in p_positions.iter().step_by(50) {
        assert_eq!(solve(&row["generators"])[0]["outcome"], "P");
    }
    let paired = list("--genus 16 --table paired --list-from 1");
    assert_eq!(paired.len(), 583);
    for row in paired.iter().step_by(100) {
        assert_eq!(solve(&row["generators"])[0]["winning_moves"], row["winners"]);
    }
    assert_eq!(list("--genus 3 --table striking")[2]["moves"], "10");
}

#[test]
fn both_censuses_resume_from_the_middle_of_a_genus() {
    let sweeps = [
        ("semigroups --genus 52", r#"semigroup-counts/v1/{"genus":52}"#, COUNTS, 53),
        ("sylver --genus 28", r#"sylver-p-positions/v1/{"genus":28}"#, GENERA, 24),
    ];
    for (sweep, stage, known, rows) in sweeps {
        let (lab, command) = (Lab::new(), format!("run {sweep} --threads 1 {DEBUG_LOGS}"));
        let has_begun = |log: &str| acknowledged(log).iter().any(|shard| shard.stage == stage);
        lab.spawn(&command).kill_when("the genus has begun", has_begun);
        let resumed = lab.ok(&format!("{command} --format csv"));
        assert_begins_as_known(&resumed, known, rows);
        assert_eq!(resumed, Lab::new().ok(&format!("run {sweep} --format csv")));
        assert_nothing_acknowledged_is_granted_again(&lab.all_logs());
    }
}

#[test]
fn a_worker_that_joins_late_fetches_the_smaller_genera() {
    let lab = Lab::new();
    lab.ok("run sylver --genus 22");
    let _coordinator = lab.serve("");
    let _worker = lab.spawn("work --access gamesweep-store/worker.json");
    let genera = lab.ok("submit sylver --genus 24 --wait --format csv");
    assert_eq!(genera.lines().collect::<Vec<_>>(), known(GENERA, 24));
}

#[test]
fn every_spelling_of_a_position_gives_one_answer() {
    let lab = Lab::new();
    let expected = "position,genus,frobenius,outcome,winning_moves\n5 7,12,23,N,8\n";
    let gaps = "--gaps 1,2,3,4,6,8,9,11,13,16,18,23";
    for position in ["5,7", "5 7", "\"5 7\"", "{5,7}", "<5, 7>", "⟨5,7⟩", "7,12,5,3000000", gaps]
    {
        assert_eq!(lab.ok(&format!("solve sylver {position} --format csv")), expected);
    }
    assert!(lab.ok("solve sylver 2,3 --format csv").ends_with("\n2 3,1,1,P,\n"));
}

#[test]
fn first_stops_at_the_least_winner() {
    let lab = Lab::new();
    let winners = |flag| {
        let table = lab.ok(&format!("solve sylver 7,9 {flag} --format csv"));
        rows(&table)[0]["winning_moves"].clone()
    };
    assert_eq!([winners(""), winners("--first")], ["19 24", "19"]);
}

#[test]
fn what_cannot_be_solved_is_refused_with_its_cause() {
    let lab = Lab::new();
    let refusals = [
        ("solve sylver 4,6", "gcd of the generators is 2"),
        ("solve sylver 1,5", "the game is over"),
        ("solve sylver 0", "0 is in every semigroup"),
        ("solve sylver 5 -7", "\"-7\" is not a positive whole number"),
        ("solve sylver 5,3000001", "Frobenius number is 11999999, and the limit is 4000"),
        ("solve sylver 1000003,1000033", "is 1000003, and the limit is 10000"),
        ("solve sylver --gaps 1,4", "2 and 2 are not gaps"),
        ("solve sylver 5,7 --gaps 1", "cannot be used with"),
        ("run semigroups --genus 101", "the limit is 100"),
        ("run semigroups --genus -1", "a genus is a small whole number"),
        ("run sylver --genus 57", "from 1 to 56"),
        ("run sylver --genus 9 --list-from 10", "--list-from 10 is out of range"),
    ];
    for (command, cause) in refusals {
        assert_eq!(lab.fails(command, 2, cause).stdout, "");
    }
}

#[test]
fn a_search_that_runs_out_of_memory_claims_no_outcome() {
    let outcome = Lab::new().fails("solve sylver 31,37 --memory 2M --format csv", 3, "--memory");
    assert!(outcome.stdout.ends_with("\n31 37,540,1079,,\n"), "{}", outcome.stdout);
}
