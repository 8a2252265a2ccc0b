use gamesweep_shared::budget::Budget;
use gamesweep_shared::semigroup::families::Counts;

use super::*;
use crate::catalog;

fn tables(store: &mut MemoryStore, genus: u32, cut: impl FnMut(&Stage) -> u64) -> [Vec<String>; 3] {
    let sweep = catalog().sweep("semigroups", &json!({ "genus": genus })).unwrap();
    store.run(&catalog(), &*sweep, &[], &Budget::unlimited(), cut).unwrap();
    let line = |row: Vec<Cell>| row.iter().map(Cell::to_string).collect::<Vec<_>>().join(",");
    [0, 1, 2].map(|table| {
        store
            .table(&*sweep, Semigroups::TABLES[table].schema.name)
            .unwrap()
            .into_iter()
            .map(line)
            .collect()
    })
}

#[test]
fn the_tables_start_with_the_natural_numbers() {
    let [counts, multiplicity, frobenius] = tables(&mut MemoryStore::default(), 2, |_| 1);
    assert_eq!(counts, ["0,1", "1,1", "2,2"]);
    assert_eq!(multiplicity, ["0,1,1", "1,2,1", "2,2,1", "2,3,1"]);
    assert_eq!(frobenius, ["0,-1,1,true", "1,1,1,true", "2,2,1,true", "2,3,1,false"]);
}

#[test]
fn the_tables_depend_neither_on_the_cut_nor_on_a_larger_count() {
    let whole = tables(&mut MemoryStore::default(), 40, |stage| stage.units);
    let mut store = MemoryStore::default();
    tables(&mut store, 43, |_| 3);
    assert_eq!(tables(&mut store, 40, |_| panic!("nothing is left to compute")), whole);
}

#[test]
fn parameters_and_partials_are_checked() {
    assert!(catalog().sweep("semigroups", &json!({ "genus": 100 })).is_ok());
    for parameters in [json!({ "genus": 101 }), json!({ "genus": 5, "to": 1 }), json!({})] {
        assert!(catalog().sweep("semigroups", &parameters).is_err());
    }
    let key = StageKey::of::<ToGenus>(&ToGenus { genus: 5 });
    let accepts =
        |counts: &Counts| Kind::folded::<ToGenus>().validate(&key, 0..1, &encode(counts)).is_ok();
    let mut counts = Counts::zero(5);
    assert!(accepts(&counts) && !accepts(&Counts::zero(6)));
    counts.by_frobenius[5][9] = 1;
    assert!(!accepts(&counts));
}

#[test]
fn a_sweep_by_genus_keeps_its_parameters() {
    let given = json!({"genus": 9, "frobenius": null, "where": null, "list": 100});
    assert_eq!(catalog().sweep("semigroups", &given).unwrap().parameters(), json!({"genus": 9}));
}

#[test]
fn a_search_for_all_gives_the_counts_however_it_is_cut() {
    let sweep = catalog().sweep("semigroups", &json!({"genus": 28, "where": "genus>0"})).unwrap();
    assert_eq!(sweep.parameters()["where"], "genus > 0");
    let mut store = MemoryStore::default();
    store.run(&catalog(), &*sweep, &[], &Budget::unlimited(), |_| 3).unwrap();
    let counted = tables(&mut MemoryStore::default(), 28, |_| 1);
    for (name, counted) in ["counts", "multiplicity", "frobenius"].into_iter().zip(counted) {
        let searched = store.texts(&*sweep, name).unwrap().into_iter().map(|row| row.join(","));
        assert_eq!(Vec::from_iter(searched), counted[1..]);
    }
    let [summary, found] = ["summary", "found"].map(|name| store.texts(&*sweep, name).unwrap());
    assert_eq!(summary, [["5311725", "5311725", "5311625"]]);
    assert_eq!(found[0].join(","), "2 3,1,1,2,2,2,1,1,0,0,5311625");
}

#[test]
fn the_columns_of_found_are_the_invariants() {
    let columns = FOUND.schema.columns[1..=Invariant::ALL.len()].iter().map(|column| column.name);
    assert_eq!(Vec::from_iter(columns), Invariant::ALL.map(Invariant::name));
}
