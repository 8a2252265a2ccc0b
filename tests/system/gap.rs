//! GAP itself reads `--format gap`.

use std::process::Command;

use crate::lab::Lab;

const SCRIPT: &str = r#"
Read("kayles.g");
rows := gamesweep.tables.multiplication;
Q := MonoidByMultiplicationTable(List(rows, row -> row.products));
P := Filtered(rows, row -> row.outcome = "P");
summary := gamesweep.tables.summary[1];
Print(Size(Q), " ", IsCommutative(Q), " ", Length(P), " ", summary.period, " ");
Print(summary.next_order_at_least, " ", gamesweep.finished, " ", IsFloat(gamesweep.checked), "\n");
QUIT;
"#;

#[test]
fn gap_builds_the_monoid_of_kayles() {
    let lab = Lab::new();
    let tables = "--table summary --table monoids --table multiplication";
    let record = lab.ok(&format!("run quotients kayles --to 200 {tables} --format gap"));
    lab.write("kayles.g", record);
    lab.write("script.g", SCRIPT);
    let gap =
        lab.spawn_command(Command::new("gap").args(["-q", "-A", "--quitonbreak", "script.g"]));
    let outcome = gap.finish();
    assert!(outcome.stdout.ends_with("40 true 9 12 fail true true\n"), "{outcome:?}");
}
