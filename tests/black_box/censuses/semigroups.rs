//! `run semigroups`, `run sylver`, `solve semigroup` and `solve sylver`.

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
fn the_count_by_frobenius_number_is_the_published_one_and_is_extended() {
    let lab = Lab::new();
    let known = include_str!("../../known/semigroups_by_frobenius.csv");
    assert_begins_as_known(&lab.ok("run semigroups --frobenius 39 --format csv"), known, 39);
    let longer = lab.run("run semigroups --frobenius 87 --format csv");
    assert!(longer.stderr.contains("holds 39 of its stages"), "{longer:?}");
    assert_eq!(rows(&longer.stdout)[86]["irreducible"], "106526");
    lab.ok("verify --recompute 1");
}

#[test]
fn the_invariants_are_the_known_ones() {
    let table = Lab::new().ok("run semigroups --genus 12 --table invariants --format csv");
    let is_known = |line: &&str| ["genus,", "7,", "12,"].iter().any(|it| line.starts_with(it));
    let expected = known(include_str!("../../known/semigroup_invariants.csv"), 1000);
    assert_eq!(Vec::from_iter(table.lines().filter(is_known)), expected);
}

#[test]
fn a_search_resumes_and_counts_what_it_does_not_list() {
    let lab = Lab::new();
    let search = "run semigroups --genus 35 --where \"2*genus = conductor\" --list 7 --format csv";
    let has_begun = |log: &str| !acknowledged(log).is_empty();
    lab.spawn(&format!("{search} --threads 1 {DEBUG_LOGS}")).kill_when("it has begun", has_begun);
    let found = rows(&lab.ok(&format!("{search} {DEBUG_LOGS}")));
    assert_nothing_acknowledged_is_granted_again(&lab.all_logs());
    // The symmetric semigroups are the irreducible ones whose Frobenius number is odd.
    let counted = rows(&lab.ok("run semigroups --frobenius 69 --format csv"));
    let symmetric = counted.iter().step_by(2).map(|row| row["irreducible"].parse::<u64>().unwrap());
    assert_eq!((found.len(), &found[6]["generators"][..]), (7, "4 5 6"));
    assert_eq!(found[0]["not_listed"], (symmetric.sum::<u64>() - 7).to_string());
    lab.ok("verify --recompute 1");
}

#[test]
fn one_semigroup_is_described_however_large_its_generators() {
    let lab = Lab::new();
    let solve = |rest: &str| lab.ok(&format!("solve semigroup {rest} --format csv"));
    assert!(solve("6,9,20").ends_with("\n6 9 20,22,43,44,6,3,1,8,22,22\n"));
    assert_eq!(
        solve("3,5,7 --table apery --columns residue,member"),
        "residue,member\n0,0\n1,7\n2,5\n"
    );
    assert_eq!(solve("3,5,7 --table pseudo-frobenius --columns number"), "number\n2\n4\n");
    for (generators, frobenius) in
        [("<4,180738,234949,253363>", "253359"), ("<20000..21000>", "399999"), ("[ 6 .. 11 ]", "5")]
    {
        assert_eq!(rows(&solve(generators))[0]["frobenius"], frobenius);
    }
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
        ("semigroups --genus 56", r#"semigroup-counts/v1/{"genus":56}"#, COUNTS, 57),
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
    for position in [
        "5,7",
        "5 7",
        "\"5 7\"",
        "{5,7}",
        "<5, 7>",
        "⟨5,7⟩",
        "7,12,5,3000000",
        "[ 0, 5, 7, 24 .. 30 ]",
        gaps,
    ] {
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
        ("solve sylver 0", "there are no generators"),
        ("solve semigroup --gaps 0,1", "0 is in every semigroup"),
        ("solve sylver 5 -7", "\"-7\" is not a positive whole number"),
        ("solve sylver 5,3000001", "Frobenius number is 11999999, and the limit is 4000"),
        ("solve sylver 1000003,1000033", "is 1000003, and the limit is 1000000"),
        ("solve sylver --gaps 1,4", "2 and 2 are not gaps"),
        ("solve sylver 5,7 --gaps 1", "cannot be used with"),
        ("run semigroups --genus 101", "the limit is 100"),
        ("run semigroups --genus -1", "a genus is a small whole number"),
        ("run semigroups --frobenius 200", "not from 1 to 199"),
        ("run semigroups --frobenius 9 --where type=1", "--genus 9 --where 'frobenius <= 9'"),
        ("run semigroups --genus 9 --where kind=1", "try one of: genus, frobenius,"),
        ("run semigroups --genus 9 --table by-frobenius", "try one of: counts,"),
        ("run semigroups --genus 9 --list 0", "--list 0 is not from 1"),
        ("run sylver --genus 57", "from 1 to 56"),
        ("run sylver --genus 9 --list-from 10", "--list-from 10 is out of range"),
    ];
    for (command, cause) in refusals {
        assert_eq!(lab.fails(command, 2, cause).stdout, "");
    }
}

#[test]
fn a_search_with_too_little_memory_is_only_slower() {
    let solve =
        |memory| Lab::new().ok(&format!("solve sylver 13,17 --memory {memory} --format csv"));
    assert_eq!(solve("1M"), solve("1G"));
}
