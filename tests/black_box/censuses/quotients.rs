//! The `quotients` census and `solve octal`, as real processes.

use crate::lab::{Lab, rows};
use crate::logs::{DEBUG_LOGS, granted};

#[test]
fn a_limit_is_a_row_and_more_effort_computes_only_the_unsolved() {
    let lab = Lab::new();
    let command = "run quotients kayles 0.354 0.156 --to 10000 --format csv --workers 2 --check 1";
    let first = lab.ok(&format!("{command} --effort 1"));
    let start = "game,status,heap,order,p_portion,period,preperiod,next_order_at_least\n\
                 0.77,solved,167,40,9,12,71,\n0.354,limit,4,14,4,,,";
    assert!(first.starts_with(start), "{first}");
    assert!(first.ends_with("\n0.156,solved,7658,34,2,349,3479,\n"), "{first}");

    let second = lab.run(&format!("{command} --effort 2 {DEBUG_LOGS}"));
    let grants = granted(&second.stderr);
    assert!(!grants.is_empty() && grants.iter().all(|grant| grant.stage.contains("0.354")));
    assert_eq!((second.code, rows(&second.stdout).len()), (Some(0), 3));
    assert_eq!(second.stdout, Lab::new().ok(&format!("{command} --effort 2")));
}

#[test]
fn a_sweep_keeps_the_stages_that_it_took_from_an_earlier_one() {
    let lab = Lab::new();
    lab.ok("run quotients kayles --to 200 --label near");
    let far = lab.ok("run quotients kayles 0.123 --to 300 --label far");
    lab.ok("remove near");
    lab.ok("export far.export --sweep far");
    lab.ok("import far.export --store copy");
    assert_eq!(lab.ok("results far --store copy"), far);
    lab.ok("verify far --recompute 1");
}

#[test]
fn an_atlas_is_printed_and_drawn() {
    let lab = Lab::new();
    let atlas = lab.json("run quotients --digits 2 --to 200 --effort 1 --plot atlas.svg");
    let summary = atlas["tables"]["summary"].as_array().unwrap();
    assert_eq!((summary.len(), &summary[63]["period"]), (64, &12.into()));
    assert_eq!(atlas["tables"]["monoids"].as_array().unwrap().len(), 64);
    assert_eq!(atlas["command"], "gamesweep run quotients --digits 2 --to 200 --effort 1");
    assert_eq!(atlas["finished"], true);
    assert!(lab.read("atlas.svg").contains("solved ("));
}

#[test]
fn games_are_read_from_a_file_and_bad_input_is_named() {
    let lab = Lab::new();
    lab.write("games.csv", "\u{feff}game\r\n\"0,123\"\r\n\r\nKayles # solved\r\n");
    let listed = lab.ok("run quotients --from games.csv --to 30");
    assert_eq!(listed, lab.ok("run quotients .123 0.770 --to 30"));
    for (arguments, cause) in [
        ("0.1G --to 9", "0.1G"),
        ("--to 9", "GAME"),
        ("kayles --digits 2 --to 9", "not both"),
        ("--digits 6 --to 9", "from 1 to 5"),
        ("kayles --to 9 --effort -1", "--effort"),
    ] {
        lab.fails(&format!("run quotients {arguments}"), 2, cause);
    }
}

#[test]
fn the_multiplication_table_is_exported() {
    let lab = Lab::new();
    let command = "run quotients kayles --to 1 --table multiplication --format";
    let csv = "game,element,word,outcome,products\n0.77,1,1,N,1 2\n0.77,2,a,P,2 1\n";
    assert_eq!(lab.ok(&format!("{command} csv")), csv);
    let gap = lab.ok(&format!("{command} gap"));
    assert!(gap.starts_with("gamesweep := rec(") && gap.contains(r#"("products") := [2,1])"#));
}

#[test]
fn misere_kayles_is_won_with_heaps_in_the_millions() {
    let lab = Lab::new();
    let misere = |heaps: &str| {
        rows(&lab.ok(&format!("solve octal kayles {heaps} --format csv"))).pop().unwrap()
    };
    let start = misere("1000000+2000003");
    assert_eq!((&*start["play"], &*start["outcome"]), ("misere", "N"));
    let left = start["winning_moves"].split(' ').find_map(|it| it.strip_prefix("1000000->"));
    assert_eq!(misere(&format!("{}+2000003", left.unwrap()))["outcome"], "P");

    let half = lab.fails("solve octal dawson 1000000 --effort 2 --format csv", 3, "to heap 32");
    assert_eq!(rows(&half.stdout)[0]["play"], "normal");
}
