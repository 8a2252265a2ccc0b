//! What the engine and users' stores rely on.

use fastrand::Rng;
use gamesweep_census::MemoryStore;
use gamesweep_census::{Blob, Plan, ShardError, catalog};
use gamesweep_shared::budget::{Budget, Stop};
use serde_json::json;

use crate::presented::Presented;
use crate::{finish, sweep, table, tables};

#[test]
fn parameters_are_normalised() {
    let games = sweep(json!({"games": ["Kayles", ".1560", "0,77"], "to": 9}));
    assert_eq!(games.parameters().to_string(), r#"{"games":["0.77","0.156"],"to":9,"effort":5}"#);
    let words = sweep(games.parameters()).arguments().join(" ");
    assert_eq!(words, "quotients 0.77 0.156 --to 9 --effort 5");
    let atlas = sweep(json!({"games": [], "digits": 3, "to": 9, "effort": 1}));
    assert_eq!(atlas.parameters().to_string(), r#"{"digits":3,"to":9,"effort":1}"#);
    assert_eq!(atlas.arguments().join(" "), "quotients --digits 3 --to 9 --effort 1");
}

#[test]
fn bad_parameters_are_refused_with_their_cause() {
    for (parameters, cause) in [
        (json!({"games": ["0.18G"], "to": 9}), "not an octal digit"),
        (json!({"to": 9}), "1 to 32768 games, not 0"),
        (json!({"games": ["0.7"], "digits": 2, "to": 9}), "not both"),
        (json!({"digits": 0, "to": 9}), "--digits must be from 1 to 5, not 0"),
        (json!({"digits": u64::MAX, "to": 9}), "--digits must be from 1 to 5"),
        (json!({"digits": 1, "to": 0}), "--to must be from 1 to 1000000, not 0"),
        (json!({"digits": 1, "to": 9, "effort": 0}), "--effort must be from 1"),
        (json!({"digits": 1, "to": 9, "effort": u64::MAX}), "--effort must be from 1"),
        (json!({"digits": 1, "to": 9, "efort": 1}), "unknown field"),
    ] {
        let refusal = catalog().sweep("quotients", &parameters).err().unwrap().0;
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn an_atlas_has_every_code_once() {
    let [summary, ..] = tables(json!({"digits": 2, "to": 3}));
    let games: Vec<_> = summary.iter().map(|row| &*row[0]).collect();
    assert!(games.len() == 64 && games.is_sorted_by(|one, next| one < next));
    assert_eq!([games[0], games[1], games[8], games[63]], ["0.0", "0.01", "0.1", "0.77"]);
    let store = MemoryStore::default();
    let mut plan = Plan::new(&store, &[]);
    sweep(json!({"digits": 4, "to": 3})).plan(&mut plan).unwrap();
    // The 4,096 codes are 2,180 games, but for shifts.
    assert_eq!((plan.ready.len(), plan.later_cost), (2180, 0.0));
    assert!(!plan.only_adds);
}

#[test]
fn a_later_sweep_computes_only_what_could_change_and_prints_what_a_fresh_one_would() {
    let (games, mut store) =
        (["0.123", "0.77", "0.354", "0.31011", "0.56"], MemoryStore::default());
    for (to, effort, computed) in [
        (100, 1, &games[..]),
        (200, 1, &["0.77", "0.56"]),
        (200, 2, &["0.354"]),
        (167, 2, &["0.56"]),
        (166, 2, &["0.77", "0.56"]),
        (4, 1, &games),
        (200, 1, &[]),
    ] {
        let parameters = json!({"games": games, "to": to, "effort": effort});
        let later = sweep(parameters.clone());
        let titles: Vec<_> = computed.iter().map(|game| format!("quotient of {game}")).collect();
        let mut finished = finish(&mut store, &*later);
        finished.retain(|title| !title.starts_with("whether"));
        assert_eq!(finished, titles, "{parameters}");
        let printed = ["summary", "steps", "monoids"].map(|name| table(&store, &*later, name));
        assert_eq!(printed, tables(parameters));
    }
}

#[test]
fn a_limit_that_an_earlier_release_stored_is_printed_and_then_tried_again() {
    let (sweep, mut store) =
        (sweep(json!({"games": ["0.3122"], "to": 9, "effort": 1})), MemoryStore::default());
    finish(&mut store, &*sweep);
    store.outputs.retain(|key, _| key.as_str().starts_with("quotients-game/"));
    assert_eq!(table(&store, &*sweep, "summary")[0][1..5], ["limit", "6", "52", "10"]);
    let mut plan = Plan::new(&store, &[]);
    sweep.plan(&mut plan).unwrap();
    assert!(plan.only_adds);
    assert_eq!(finish(&mut store, &*sweep), ["whether 0.3122 is infinite at 7"]);
    assert_eq!(table(&store, &*sweep, "summary")[0][1..3], ["infinite", "7"]);
}

#[test]
fn the_multiplication_table_is_that_of_the_presentation() {
    let (sweep, mut store) =
        (sweep(json!({"games": ["kayles"], "to": 200})), MemoryStore::default());
    finish(&mut store, &*sweep);
    let monoid = Presented::new(&table(&store, &*sweep, "monoids")[0]);
    let rows = table(&store, &*sweep, "multiplication");
    let elements: Vec<_> = rows.iter().map(|row| monoid.element(&row[2])).collect();
    assert_eq!(rows.len(), 40);
    for (place, (row, element)) in rows.iter().zip(&elements).enumerate() {
        assert_eq!(row[1], (place + 1).to_string());
        assert_eq!(row[3] == "P", monoid.p_set.contains(element));
        let products =
            row[4].split(' ').map(|it| elements[it.parse::<usize>().unwrap() - 1].clone());
        assert!(products.eq(elements.iter().map(|other| monoid.times(element, other))));
    }
}

#[test]
fn a_search_obeys_its_budget_and_stores_nothing_then() {
    let (small, cancelled) = (Budget::with_memory(1 << 20), Budget::unlimited());
    cancelled.cancel();
    for budget in [small, cancelled] {
        let (sweep, mut store) =
            (sweep(json!({"games": ["dawson"], "to": 40})), MemoryStore::default());
        let error = store.run(&catalog(), &*sweep, &[], &budget, |_| 1).unwrap_err();
        let Some(ShardError::Stopped(stop)) = error.downcast_ref() else { panic!("{error}") };
        assert_eq!(*stop == Stop::Cancelled, budget.is_cancelled());
        assert!(store.outputs.is_empty() && budget.memory_used() == 0);
    }
}

#[test]
fn damaged_partials_are_refused_or_harmless() {
    let (mut random, catalog, mut refused) = (Rng::with_seed(7), catalog(), 0);
    let (sweep, mut store) = (sweep(json!({"games": ["0.123"], "to": 50})), MemoryStore::default());
    finish(&mut store, &*sweep);
    let (key, good) = store.outputs.pop_first().unwrap();
    let is_valid = |bytes: &[u8]| catalog.kind(&key).unwrap().validate(&key, 0..1, bytes).is_ok();
    assert!(!is_valid(&good[..good.len() - 1]) && !is_valid(&[&good, &[0][..]].concat()));
    for _ in 0..2000 {
        let mut bytes = good.to_vec();
        bytes[random.usize(..good.len())] ^= 1 << random.u8(..8);
        if !is_valid(&bytes) {
            refused += 1;
            continue;
        }
        store.outputs.insert(key.clone(), Blob::new(bytes));
        let is_empty = |name| table(&store, &*sweep, name).is_empty();
        assert!(sweep.tables().iter().all(|it| is_empty(it.name) == (it.name == "families")));
    }
    assert!(refused > 1000, "{refused}");
}

/// If this fails, stores hold outputs that this release would not give: raise the kind's version.
/// Where the effort ends depends on how the diagram counts its steps.
#[test]
fn keys_and_outputs_are_those_that_stores_hold() {
    let games = ["0.77", "0.137", "0.26", "0.3122", "0.414"];
    let (mut store, mut lines) = (MemoryStore::default(), String::new());
    finish(&mut store, &*sweep(json!({"games": games, "to": 1000, "effort": 1})));
    for (key, bytes) in &store.outputs {
        lines += &format!("{key} {:.16}\n", blake3::hash(bytes).to_hex());
    }
    assert_eq!(lines, include_str!("../data/quotients_format.txt"));
}
