//! GAP itself reads `--format gap`, and its package NumericalSgps agrees with `solve semigroup`.

use std::process::Command;

use crate::builds::CHECKOUT;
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

/// For each list of generators, the row of `invariants`, the Apéry set and the pseudo-Frobenius numbers.
const NUMERICAL_SEMIGROUPS: &str = r#"
LoadPackage("numericalsgps");
SetPrintFormattingStatus("*stdout*", false);
for generators in lists do
    s := NumericalSemigroup(generators);
    Print("= ", Concatenation(
        [Genus(s), FrobeniusNumber(s), Conductor(s), Multiplicity(s), EmbeddingDimension(s), Type(s)],
        [QuoInt(Conductor(s) + Multiplicity(s) - 1, Multiplicity(s)), WilfNumber(s), EliahouNumber(s)],
        List(AperyList(s)), List(PseudoFrobenius(s))), "\n");
od;
QUIT;
"#;

#[test]
fn numericalsgps_agrees_on_random_semigroups() {
    let (lab, mut random) = (Lab::new(), fastrand::Rng::with_seed(18));
    let list = |_| {
        let least = random.u64(2..60);
        let others = (0..random.usize(1..8)).map(|_| least + random.u64(1..150));
        // The last makes the gcd 1.
        let numbers = Vec::from_iter([least].into_iter().chain(others));
        format!("{:?}", [numbers, vec![least * random.u64(1..9) + 1]].concat())
    };
    let lists = Vec::from_iter((0..60).map(list));
    lab.write("script.g", format!("lists := [{}];\n{NUMERICAL_SEMIGROUPS}", lists.join(",\n")));
    let mut gap = Command::new("gap");
    let root = format!("{CHECKOUT}/target/gap;");
    let outcome = lab
        .spawn_command(gap.args(["-q", "-A", "--quitonbreak", "-l", &root, "script.g"]))
        .finish();
    let theirs = Vec::from_iter(outcome.stdout.lines().filter(|line| line.starts_with("= ")));
    assert_eq!(theirs.len(), lists.len(), "{outcome:?}");
    for (list, theirs) in lists.iter().zip(theirs) {
        let tables = &lab.json(&format!("solve semigroup {list}"))["tables"];
        let column = |table: &str, name: &'static str| {
            tables[table].as_array().unwrap().iter().map(move |row| &row[name])
        };
        let invariants = tables["invariants"][0].as_object().unwrap().values().skip(1);
        let ours =
            invariants.chain(column("apery", "member")).chain(column("pseudo-frobenius", "number"));
        assert_eq!(
            format!("= [ {} ]", Vec::from_iter(ours.map(ToString::to_string)).join(", ")),
            theirs
        );
    }
}
