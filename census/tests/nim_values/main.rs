//! The `nim-values` census.

#[path = "../support/finish.rs"]
mod finish;

use gamesweep_census::{MemoryStore, Sweep, catalog};
use gamesweep_shared::budget::Budget;
use gamesweep_shared::octal::grundy_values;
use serde_json::{Value, json};

use self::finish::finish;

fn sweep(parameters: Value) -> Box<dyn Sweep> {
    catalog().sweep("nim-values", &parameters).unwrap()
}

/// Its rows, each with commas between the cells.
fn table(store: &MemoryStore, sweep: &dyn Sweep, name: &str) -> Vec<String> {
    store.texts(sweep, name).unwrap().iter().map(|row| row.join(",")).collect()
}

#[test]
fn the_summary_gives_each_proof_and_the_largest_of_the_values() {
    let (sweep, mut store) = (
        sweep(json!({"games": ["kayles", ".3f", "0.6", "0.0", "rules(1:0;200:1)"], "to": 200})),
        MemoryStore::default(),
    );
    finish(&mut store, &*sweep);
    let summary = table(&store, &*sweep, "summary");
    assert_eq!(summary[..2], ["0.77,solved,167,12,71,0,8,27", "0.3F,solved,54,6,0,3,101,200"]);
    assert!(
        summary[2].starts_with("0.6,reached,200,,,,")
            && summary[4].ends_with(",reached,200,,,,1,1")
    );
    assert_eq!(summary[3], "0.0,solved,1,1,0,0,0,0");
    let values = table(&store, &*sweep, "values");
    assert_eq!((values.len(), &*values[0], &*values[401]), (5 * 201, "0.77,0,0", "0.3F,200,101"));
}

#[test]
fn rows_do_not_depend_on_what_other_sweeps_have_stored() {
    let (games, mut shared) = (["0.156", "0.6", "0.9C", "grundy"], MemoryStore::default());
    for (to, new_stages) in
        [(300, 4), (20_000, 9), (7657, 0), (7658, 0), (4096, 0), (301, 0), (5, 0), (20_001, 2)]
    {
        let (sweep, mut own) = (sweep(json!({"games": games, "to": to})), MemoryStore::default());
        own.cold = true;
        assert_eq!(finish(&mut shared, &*sweep).len(), new_stages, "to {to}");
        finish(&mut own, &*self::sweep(sweep.parameters()));
        for name in ["summary", "values", "sample"] {
            assert!(table(&shared, &*sweep, name) == table(&own, &*sweep, name), "{name} to {to}");
        }
        let line = |(heap, value)| format!("0.6,{heap},{value}");
        let values = grundy_values(&"0.6".parse().unwrap(), to, &Budget::unlimited()).unwrap();
        let listed = &table(&own, &*sweep, "values")[values.len()..][..values.len()];
        assert!(listed == Vec::from_iter(values.iter().enumerate().map(line)));
    }
}

#[test]
fn a_lost_span_is_computed_again_by_itself_and_has_the_same_bytes() {
    let (sweep, mut store) =
        (sweep(json!({"games": ["0.16"], "to": 100_000})), MemoryStore::default());
    finish(&mut store, &*sweep);
    let whole = store.outputs.clone();
    assert!(whole.len() > 3);
    for key in whole.keys() {
        store.outputs.remove(key);
        assert_eq!(finish(&mut store, &*sweep).len(), 1, "{key}");
        assert!(store.outputs == whole, "{key}");
    }
}

#[test]
fn bytes_that_do_not_fit_their_span_are_refused() {
    let mut store = MemoryStore::default();
    finish(&mut store, &*sweep(json!({"games": ["0.77", "0.6", "rules(1:0;300:1+1)"], "to": 300})));
    assert_eq!(store.outputs.len(), 4);
    for (key, bytes) in &store.outputs {
        let (kind, short) = (catalog().kind(key).unwrap(), &bytes[..bytes.len() - 1]);
        for wrong in [short, &[], &[short, &[255]].concat(), &[&bytes[..], &[0]].concat()] {
            assert!(kind.validate(key, 0..1, wrong).is_err(), "{key}");
        }
    }
}

#[test]
fn parameters_have_one_spelling_and_limits() {
    let games = sweep(json!({"games": ["Nim", "4!.0", "0.3[33]", "subtract{4, 1}"], "to": 9}));
    assert_eq!(games.arguments().join(" "), "nim-values 0.[3] grundy subtract(1,4) --to 9");
    assert_eq!(
        sweep(json!({"digits": 2, "to": 9})).parameters().to_string(),
        r#"{"digits":2,"to":9}"#
    );
    for (parameters, cause) in [
        (json!({"games": ["0.7"], "to": 0}), "--to must be from 1"),
        (json!({"games": ["0.7"], "to": u64::MAX}), "--to must be from 1"),
        (json!({"games": ["rules(3:1)"], "to": 4}), "ends at heap 3"),
        (json!({"to": 4}), "1 to 32768 games"),
    ] {
        let message = catalog().sweep("nim-values", &parameters).err().unwrap().0;
        assert!(message.contains(cause), "{message}");
    }
}
