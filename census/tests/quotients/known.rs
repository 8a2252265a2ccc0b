//! Values from Siegel's MisereSolver, and games that are one another in disguise.

use std::collections::HashMap;

use fastrand::Rng;
use serde_json::json;

use crate::presented::Presented;
use crate::tables;
use crate::twin::Twin;

#[test]
fn quotients_and_periods_are_those_that_misere_solver_found() {
    let text = include_str!("../../../tests/known/octal_quotients.csv");
    let mut reader = csv::ReaderBuilder::new().comment(Some(b'#')).from_reader(text.as_bytes());
    let records: Vec<HashMap<String, String>> = reader.deserialize().map(Result::unwrap).collect();
    assert_eq!(records.len(), 20);
    let mut random = Rng::with_seed(1);
    for known in records {
        let (game, is_solved) = (&known["game"], known["status"] == "solved");
        let to = if is_solved { 10_000 } else { known["heap"].parse().unwrap() };
        let [summary, steps, monoids] = tables(json!({"games": [game], "to": to}));
        assert_eq!(summary[0][1], if is_solved { "solved" } else { "reached" }, "{game}");
        let figures = ["order", "p_portion", "period", "preperiod"].map(|column| &*known[column]);
        assert_eq!(summary[0][3..7], figures, "{game}");
        let steps: Vec<_> =
            steps.iter().map(|it| format!("{}:{}/{}", it[1], it[2], it[3])).collect();
        assert_eq!(steps.join(" "), known["steps"], "{game}");

        let (rebuilt, mut twin) = (Presented::new(&monoids[0]), Twin::new(game));
        let sizes = [rebuilt.pretending.len(), rebuilt.order(), rebuilt.p_set.len()];
        assert_eq!(summary[0][2..5], sizes.map(|size| size.to_string()), "{game}");
        for _ in 0..20 {
            let mut position = [0; 2].map(|_| random.u64(1..=13));
            position.sort_unstable();
            assert_eq!(rebuilt.is_p(&position), twin.is_misere_p(&position), "{game}");
        }
    }
}

#[test]
fn codes_that_differ_by_a_shift_agree() {
    let [summary, steps, monoids] = tables(json!({"games": ["0.137", "0.07", "0.4"], "to": 100}));
    assert_eq!(summary[0][1..5], ["infinite", "33", "", ""]);
    assert!(steps.iter().any(|step| *step == ["0.137", "32", "638", "109"]));
    let unshifted = |game: &str, shift: u64| -> Vec<_> {
        let rows = steps.iter().filter(|step| step[0] == game);
        rows.map(|step| (step[1].parse::<u64>().unwrap() - shift, step[2..].to_vec())).collect()
    };
    for shift in [1, 2] {
        assert_eq!(summary[shift][2], (33 + shift).to_string());
        assert_eq!(summary[shift][3..], summary[0][3..]);
        assert_eq!(unshifted(&summary[shift][0], shift as u64), unshifted("0.137", 0));
        assert_eq!(monoids[shift][1..3], monoids[0][1..3]);
        assert_eq!(monoids[shift][3], "1 ".repeat(shift) + &monoids[0][3]);
    }
}

#[test]
fn a_quotient_that_seems_infinite_ends_with_a_floor_that_rises_with_the_effort() {
    let [less, more] = [1, 3].map(|effort| {
        let [summary, ..] = tables(json!({"games": ["0.354"], "to": 10_000, "effort": effort}));
        assert_eq!(summary[0][1..7], ["limit", "4", "14", "4", "", ""]);
        summary[0][7].parse::<u64>().unwrap()
    });
    assert!(500 < less && less < more, "{less} {more}");
}

#[test]
fn an_infinite_quotient_has_no_order_and_keeps_its_finite_steps() {
    // The second is 0.31011 again, as a table.
    let games = ["0.3122", "rules(1:0;2:0,1;3:2;4:0,3;5:0,4)"];
    for (game, to, last_step) in
        [(games[0], 100, ["6", "52", "10"]), (games[1], 5, ["4", "14", "4"])]
    {
        let [summary, steps, _] = tables(json!({"games": [game], "to": to, "effort": 1}));
        let heap = (last_step[0].parse::<u64>().unwrap() + 1).to_string();
        assert_eq!(summary[0][1..], ["infinite", &heap, "", "", "", "", ""]);
        assert_eq!(steps.last().unwrap()[1..], last_step);
    }
}

#[test]
fn a_presentation_is_short_and_reads_as_usual() {
    let [.., monoids] = tables(json!({"games": ["dawson", "0.0"], "to": 5}));
    assert_eq!(monoids[0], ["0.137", "<a,b | a2=1, b3=b>", "a b2", "a a b 1 ab"]);
    assert_eq!(monoids[1], ["0.0", "< | >", "", "1 1 1"]);
    let [.., kayles] = tables(json!({"games": ["kayles"], "to": 200}));
    assert!(kayles[0][1].matches('=').count() <= 14, "{}", kayles[0][1]);
}

#[test]
fn generators_go_on_past_the_alphabet() {
    let [summary, _, monoids] = tables(json!({"games": ["4.7"], "to": 60, "effort": 20}));
    assert!(monoids[0][1].contains("Z,a'"), "{:?}", summary[0]);
}
