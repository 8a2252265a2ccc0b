//! TeX itself sets every table of every census.

use std::process::Command;

use gamesweep_census::catalog;

use crate::lab::Lab;

/// Wide tables, long ones, and cells that are longer than a page.
const SWEEPS: [&str; 16] = [
    "staircase dawson --to 14",
    "quotients 0.123 0.77 0.3122 --to 100",
    "nim-values kayles 0.3F --to 200",
    "semigroups --genus 12",
    "semigroups --genus 12 --where type=3",
    "semigroups --frobenius 70",
    "sylver --genus 12",
    "sylver-positions 7,9 5,7,8",
    "cram 3x3..6 ..#|...",
    "cram-sums 2x3+2x3 3x3+3x4",
    "cram-sums 2x2..5 3x3 --components 2..3",
    "forms --pool day1",
    "forms --from-game domineering 3x4",
    "domineering 3x4 2x13 4x5",
    "companies --pool day2",
    "recipes",
];
const ANSWERS: [&str; 3] =
    ["form {^*,1|-1/2}+*2 --table steps", "octal kayles 500+3", "semigroup 1000..1300"];

#[test]
fn every_table_fits_an_a4_article() {
    let (lab, mut tables) = (Lab::new(), Vec::new());
    let mut censuses = std::collections::BTreeSet::new();
    for sweep in SWEEPS {
        let name = sweep.split(' ').next().unwrap();
        // A wrong name gets the list of the right ones.
        let refusal = lab.fails(&format!("run {sweep} --table ?"), 2, "try one of: ").stderr;
        for table in refusal.trim_end().rsplit_once(": ").unwrap().1.split(", ") {
            tables.push(format!("run {sweep} --table {table}"));
        }
        censuses.insert(name);
    }
    let all = catalog().sweep("?", &().into()).err().unwrap().0;
    assert_eq!(
        all.rsplit_once(": ").unwrap().1.split(", ").collect::<std::collections::BTreeSet<_>>(),
        censuses
    );

    let mut paper =
        "\\documentclass[a4paper]{article}\n\\usepackage{booktabs,longtable}\n\\begin{document}\n"
            .to_owned();
    for command in tables.into_iter().chain(ANSWERS.map(|it| format!("solve {it}"))) {
        paper +=
            &format!("% {command}\n{}\\clearpage\n", lab.ok(&format!("{command} --format latex")));
    }
    assert!(paper.contains("\\begin{longtable}") && paper.contains("\\par\\bigskip"));
    lab.write("paper.tex", paper + "\\end{document}\n");
    // A longtable has its widths only from the second run on.
    for _ in 0..2 {
        let tex = lab.spawn_command(Command::new("pdflatex").args([
            "-halt-on-error",
            "-draftmode",
            "paper.tex",
        ]));
        let outcome = tex.finish();
        let complaints = Vec::from_iter(
            outcome.stdout.lines().filter(|it| it.contains("Overfull") || it.starts_with('!')),
        );
        assert_eq!((outcome.code, complaints), (Some(0), Vec::new()));
    }
}
