//! `--certificate` and `check`, as real processes.

use std::fs;

use serde_json::Value;

use crate::lab::Lab;

#[test]
fn certificates_are_written_and_confirmed_and_altered_ones_rejected() {
    let lab = Lab::new();
    let sweep = "run quotients 0.3122 0.123 0.56 --to 30 --effort 1 --label three";
    let summary = lab.ok(&format!("{sweep} --certificate proofs.json --format csv"));
    assert!(summary.contains("\n0.3122,infinite,7,,,,,\n"), "{summary}");
    let confirmed = lab.ok("check proofs.json --format csv");
    let start = "game,status,heap,order,p_portion,period,preperiod,signatures\n\
                 0.3122,infinite,7,,,,,15\n0.123,solved,22,20,5,5,5,\n0.56,finite,30,";
    assert!(confirmed.starts_with(start), "{confirmed}");

    let text = fs::read_to_string(lab.path("proofs.json")).unwrap();
    lab.ok("results three --certificate again.json");
    assert_eq!(fs::read_to_string(lab.path("again.json")).unwrap(), text);
    let good: Value = serde_json::from_str(text.lines().next().unwrap()).unwrap();
    fs::write(lab.path("saved.json"), format!("\u{feff}{good:#}\n").replace('\n', "\r\n")).unwrap();
    assert!(lab.ok("check saved.json").contains("infinite"));

    for (place, value, code, cause) in [
        ("/game", Value::from("0.3123"), 1, "rejected for 0.3123"),
        ("/game", "0.9x".into(), 2, "0.9x"),
        ("/outcomes", "P".into(), 1, "in the finite quotient"),
        ("/transitions/0/3", 0.into(), 1, "in the finite quotient"),
        ("/infinite/nodes/0/2/0", 77.into(), 1, "earlier node"),
        ("/infinite/sections/0", 0.into(), 1, "in the proof"),
        ("/infinite/period", (-1).into(), 2, "not JSON as --certificate writes it"),
    ] {
        let mut altered = good.clone();
        *altered["misere_quotient"].pointer_mut(place).unwrap() = value;
        fs::write(lab.path("altered.json"), altered.to_string()).unwrap();
        assert_eq!(lab.fails("check altered.json", code, cause).stdout, "");
    }
}

#[test]
fn what_is_no_certificate_is_refused_with_its_cause() {
    let lab = Lab::new();
    for (text, cause) in [
        (" \n".into(), "holds no certificate"),
        ("game,status\n".into(), "certificate 1 is not JSON"),
        (r#"{"sylver": {}}"#.into(), "expected `misere_quotient`"),
        (r#"{"misere_quotient": {"game": "0.7""#.into(), "EOF"),
        ("[".repeat(100_000), "not JSON"),
    ] {
        fs::write(lab.path("bad.json"), text).unwrap();
        lab.fails("check bad.json", 2, cause);
    }
    lab.fails("check missing.json", 2, "cannot read it");
    lab.fails("run quotients kayles --to 9 --certificate nowhere/k.json", 2, "no file can be made");
    lab.fails("run semigroups --genus 3 --certificate s.json", 2, "has no certificates");
}
