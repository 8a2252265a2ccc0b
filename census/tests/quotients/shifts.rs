//! Games that are solved once for all their shifts.

use std::collections::BTreeSet;

use gamesweep_census::{Certificate, MemoryStore};
use gamesweep_shared::budget::Budget;
use gamesweep_shared::octal::quotient::StandardForm;
use serde_json::json;

use crate::twin::Twin;
use crate::{finish, sweep, table};

#[test]
fn a_standard_form_has_the_options_of_its_game() {
    let codes = (1..0o10000).map(|it| format!("0.{it:04o}"));
    for code in codes.chain((0..0o100).map(|it| format!("4.{it:02o}"))) {
        let StandardForm { digits, shift } = StandardForm::of(&code.parse().unwrap()).unwrap();
        let after: String = digits[1..].iter().map(u8::to_string).collect();
        let (game, form) = (Twin::new(&code), Twin::new(&format!("{}.{after}", digits[0])));
        assert!((1..=shift).all(|heap| game.heap_options(heap).is_empty()), "{code}");
        let lower = |option: Vec<u64>| {
            Vec::from_iter(option.into_iter().filter(|&it| it > shift).map(|it| it - shift))
        };
        for heap in 1..=digits.len() as u64 + 3 {
            let options: BTreeSet<_> =
                game.heap_options(heap + shift).into_iter().map(lower).collect();
            assert_eq!(options, BTreeSet::from_iter(form.heap_options(heap)), "{code} {heap}");
        }
    }
}

#[test]
fn shifted_games_are_solved_once_and_have_the_rows_that_they_have_alone() {
    let games =
        ["0.0302", "0.02", "0.022", "0.03", "0.13", "0.074", "0.44", "0.77", "0.404", "0.427"];
    let tables = |games: &[&str], to| {
        let (sweep, mut store) =
            (sweep(json!({"games": games, "to": to, "effort": 1})), MemoryStore::default());
        let solved = finish(&mut store, &*sweep).iter().filter(|it| it.starts_with("quot")).count();
        let names = ["summary", "steps", "monoids", "families", "certificates"];
        (solved, names.map(|name| table(&store, &*sweep, name)))
    };
    for to in [2, 9, 12, 400] {
        let (solved, together) = tables(&games, to);
        assert!(solved < games.len() && (to < 400 || solved == 6), "{to} {solved}");
        let alone = games.map(|game| tables(&[game], to).1);
        for (place, rows) in together.iter().enumerate() {
            assert!(rows.iter().eq(alone.iter().flat_map(|it| &it[place])), "{to} {place}");
        }
        for row in &together[4] {
            let Certificate::MisereQuotient(certificate) = serde_json::from_str(&row[1]).unwrap()
            else {
                panic!("it is of another kind")
            };
            certificate.check(&Budget::unlimited()).unwrap();
        }
    }
}
