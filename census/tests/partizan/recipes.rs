//! The `recipes` census, against known counts.

use serde_json::json;

use crate::{refusal, table};

#[test]
fn each_proposal_fails_the_clause_it_was_built_to_fail_and_no_other() {
    let rows = table("recipes", json!({}), "rulesets");
    assert_eq!(
        rows.iter().map(|row| row[..7].join(",")).collect::<Vec<_>>(),
        [
            "nim,true,true,true,,78,0",
            "fibonacci-pair,true,true,true,,66,0",
            "fibonacci-heap,false,true,true,history,66,17",
            "fibonacci-board-cap,true,false,true,,66,12",
            "top-entails,true,false,true,,36,9",
            "free-pass,true,true,true,,120,0",
            "held-pass,false,true,true,surroundings,120,54",
            "capture,true,true,false,,36,7",
        ]
    );
    assert_eq!(rows[6][7..], ["0", "15", "54"]);
    assert_eq!(rows[7][9], "");
    let witnesses = table("recipes", json!({}), "witnesses");
    assert_eq!(
        witnesses.iter().map(|row| row[..3].join(" ")).collect::<Vec<_>>(),
        [
            "fibonacci-heap locality 2",
            "fibonacci-board-cap isolation 1+2",
            "top-entails isolation 1+1",
            "held-pass locality 1",
            "capture passes_turn 1+1",
        ]
    );
}

#[test]
fn the_clauses_are_tested_on_the_default_sums_whatever_is_asked() {
    let [usual, tiny] =
        [json!({}), json!({"heaps": 1, "to": 1})].map(|it| table("recipes", it, "rulesets"));
    assert!(usual.iter().zip(&tiny).all(|(usual, tiny)| usual[..5] == tiny[..5] && tiny[5] == "2"));
}

#[test]
fn limits_are_kept() {
    for (parameters, cause) in [
        (json!({"rulesets": ["kayles"]}), "\"kayles\" is not a ruleset"),
        (json!({"heaps": 0}), "1 to 64"),
        (json!({"to": u64::MAX}), "1 to 10000"),
        (json!({"heaps": 64, "to": 10_000}), "more than 100000000 sums"),
    ] {
        assert!(refusal("recipes", parameters).contains(cause), "{cause}");
    }
}
