//! The `nim-values` census, and heap games that are not octal, as real processes.

use crate::lab::{Lab, assert_begins_as_known, rows};
use crate::logs::{DEBUG_LOGS, assert_nothing_acknowledged_is_granted_again};

#[test]
fn closures_and_values_are_those_of_a_plain_search() {
    let (lab, known) = (Lab::new(), rows(include_str!("../../known/heap_games.csv")));
    assert_eq!(known.len(), 43);
    for known in known.chunk_by(|one, next| one["game"] == next["game"]) {
        let sweep = format!("{} --to {} --format csv", known[0]["game"], known.len());
        let steps = rows(&lab.ok(&format!("run staircase {sweep}")));
        let values = rows(&lab.ok(&format!("run nim-values {sweep} --table values")));
        assert_eq!((steps.len(), values.len()), (known.len(), known.len() + 1));
        for ((known, step), value) in known.iter().zip(&steps).zip(&values[1..]) {
            assert!(
                ["heap", "grundy", "misere_classes"].iter().all(|&it| step[it] == known[it]),
                "{known:?}"
            );
            assert!(
                ["game", "heap", "grundy"].iter().all(|&it| value[it] == known[it]),
                "{known:?}"
            );
        }
    }
}

#[test]
fn periods_and_saltuses_are_the_published_ones() {
    // That of 0.354, the eighth, is left to `cargo bench --bench commands`.
    let files =
        [include_str!("../../known/nim_periods.csv"), include_str!("../../known/nim_saltuses.csv")];
    for known in files {
        let games = Vec::from_iter(rows(known).into_iter().take(7).map(|row| row["game"].clone()));
        let found =
            Lab::new().ok(&format!("run nim-values {} --to 1000000 --format csv", games.join(" ")));
        assert_begins_as_known(&found, known, 7);
    }
}

#[test]
fn values_outlast_a_kill_and_are_extended() {
    let (lab, command) = (Lab::new(), format!("run nim-values 0.354 --format csv {DEBUG_LOGS}"));
    let stages = |log: &str| log.matches("finished a stage").count();
    lab.spawn(&format!("{command} --to 3000000"))
        .kill_when("spans are stored", |log| stages(log) >= 3);
    let resumed = lab.ok(&format!("{command} --to 300000"));
    assert_eq!(rows(&resumed)[0]["largest_at"], "1152");
    assert_nothing_acknowledged_is_granted_again(&lab.all_logs());
    let longer = lab.run("run nim-values 0.354 --to 400000 --label longer");
    assert!(longer.stderr.contains("extends earlier work"), "{}", longer.stderr);
    assert!(longer.stdout.contains("over 100000 rows"), "{}", longer.stdout);
    lab.ok("verify longer --recompute 1");
}

fn kayles(last: u64) -> String {
    let mut text = String::from("heap,option\n");
    for (heap, taken) in
        (1..=last).flat_map(|heap| (1..=heap.min(2)).map(move |taken| (heap, taken)))
    {
        let total = heap - taken;
        text.extend((0..=total / 2).map(|part| format!("{heap},{part}+{}\n", total - part)));
    }
    text
}

#[test]
fn kayles_by_its_rules_has_the_tables_of_its_code() {
    let lab = Lab::new();
    lab.write("kayles.csv", kayles(30));
    let name =
        rows(&lab.ok("run nim-values --rules kayles.csv --to 1 --format csv"))[0]["game"].clone();
    for (command, rest) in [
        ("run staircase", "--to 22 --table steps --table classes"),
        ("run staircase", "--to 5 --method search --table questions"),
        ("run quotients", "--to 30"),
        ("run nim-values", "--to 30"),
        ("solve octal", "4+7+30"),
        ("solve staircase", "1+4 5 --to 7"),
    ] {
        let tables = |game| lab.json(&format!("{command} {game} {rest}"))["tables"].to_string();
        assert_eq!(
            tables("--rules kayles.csv").replace(&name, "0.77"),
            tables("0.77"),
            "{command}"
        );
    }
    lab.fails("run staircase --rules kayles.csv --to 31", 2, "ends at heap 30");
    lab.fails("solve octal --rules kayles.csv 31 --play misere", 2, "ends at heap 30");
    lab.fails("run staircase kayles --rules kayles.csv --to 3", 2, "--rules");
}

#[test]
fn a_table_goes_wherever_its_sweep_does() {
    let lab = Lab::new();
    lab.write("rules.csv", kayles(12));
    lab.ok("submit staircase --rules rules.csv --to 8 --label mine");
    std::fs::remove_file(lab.path("rules.csv")).unwrap();
    let tables = lab.ok("resume mine --workers 2");
    lab.ok("export mine.export");
    lab.ok("import mine.export --store copy");
    assert_eq!(lab.ok("results mine --store copy"), tables);
    lab.ok("verify mine --store copy --recompute 1");
}

#[test]
fn one_kind_of_play_is_solved_alone() {
    let lab = Lab::new();
    let solve = |words: &str| rows(&lab.ok(&format!("solve octal {words} --format csv")));
    let [one, other] = [".161", ".36"].map(|game| solve(&format!("{game} 519 --play normal")));
    assert!(one.len() == 1 && one[0]["value"] != other[0]["value"]);
    let misere = solve("nim 1+1+1 --play misere");
    assert_eq!((misere.len(), &*misere[0]["outcome"], &*misere[0]["value"]), (1, "P", ""));
    let half = lab.fails("solve octal .161 1001 --effort 1 --format csv", 3, "--play normal");
    assert!(!rows(&half.stdout)[0]["value"].is_empty());
}
