//! The diagram, plain search and the twin agree on random games.

use std::collections::BTreeSet;

use fastrand::Rng;
use gamesweep_census::{MemoryStore, catalog};
use gamesweep_shared::budget::Budget;
use gamesweep_shared::octal::Heaps;
use serde_json::json;

use crate::twin::{self, Twin, random_closure};
use crate::{Finished, sweep, table};

/// Whether some `count` columns tell all rows apart, beside those already in `keys`.
fn can_separate(columns: &[Vec<bool>], keys: &[u64], count: usize) -> bool {
    let with = |column: &[bool]| -> Vec<u64> {
        keys.iter().zip(column).map(|(key, &bit)| 2 * key + u64::from(bit)).collect()
    };
    let tries =
        |first: usize| can_separate(&columns[first + 1..], &with(&columns[first]), count - 1);
    keys.iter().collect::<BTreeSet<_>>().len() == keys.len()
        || count > 0 && (0..columns.len()).any(tries)
}

fn check_questions(
    row: &[String],
    twin: &mut Twin,
    names: &[twin::Position],
    tests: &[twin::Position],
) {
    let chosen: Vec<_> =
        row[3].split_whitespace().map(|test| test.parse::<Heaps>().unwrap()).collect();
    let chosen: Vec<_> = chosen.iter().map(|test| test.sizes().to_vec()).collect();
    assert!(chosen.iter().all(|test| tests.contains(test)));
    assert_eq!(row[1], chosen.len().to_string());
    let answers: BTreeSet<_> = names.iter().map(|name| twin.row(name, &chosen)).collect();
    assert_eq!(answers.len(), names.len(), "the questions tell all classes apart");
    let columns: BTreeSet<_> = tests.iter().map(|test| twin.row(test, names)).collect();
    if columns.len() <= 16 && !chosen.is_empty() {
        let columns: Vec<_> = columns.into_iter().collect();
        assert_eq!(row[2], "true");
        assert!(!can_separate(&columns, &vec![0; names.len()], chosen.len() - 1));
    }
}

#[test]
fn tables_follow_the_definitions_however_the_work_is_cut() {
    let mut random = Rng::with_seed(1);
    for _ in 0..30 {
        let (code, to, positions, tests) = random_closure(&mut random);
        let case = format!("{code} ({positions}, {tests}) to {to}");
        let (mut store, on_request) = (MemoryStore::default(), ["questions".to_owned()]);
        let [diagram, search] = ["diagram", "search"].map(|method| {
            let sweep = sweep(json!({
                "game": code, "to": to, "positions": positions, "tests": tests, "method": method
            }));
            store.cold = random.bool();
            let cut = |_: &_| random.u64(1..40);
            store.run(&catalog(), &*sweep, &on_request, &Budget::unlimited(), cut).unwrap();
            ["steps", "classes", "questions"].map(|name| table(&store, &*sweep, name))
        });
        assert_eq!(diagram, search, "{case}");

        let ([steps, classes, questions], mut twin) = (diagram, Twin::new(&code));
        let (mut expected, mut names, grundy) = (Vec::new(), vec![vec![]], twin.grundy_values(to));
        for (heap, (step, questions)) in (1..=to).zip(steps.iter().zip(&questions)) {
            let found = twin.classes(heap, positions, tests);
            for class in &found {
                let outcome = if twin.is_misere_p(&class[0]) { "P" } else { "N" };
                let is_new = !class.iter().any(|member| names.contains(member));
                let name = twin::name(&class[0]);
                expected.push([heap.to_string(), name, outcome.into(), is_new.to_string()]);
            }
            names = found.iter().map(|class| class[0].clone()).collect();
            let (members, tests) = (found.concat(), twin::positions(tests, heap));
            let sums: BTreeSet<_> = members.iter().map(|it| twin::nim_sum(&grundy, it)).collect();
            let counts = [sums.len(), found.len(), members.len(), tests.len()];
            assert_eq!([4, 5, 8, 9].map(|at| step[at].parse::<usize>().unwrap()), counts, "{case}");
            assert!(step[6].parse().unwrap_or(usize::MAX) >= found.len(), "{case}");
            check_questions(questions, &mut twin, &names, &tests);
        }
        assert_eq!(classes, expected, "{case}");
    }
}

#[test]
fn rows_longer_than_a_word_are_read_whole() {
    // Without splits the twin reaches heaps at which a run of tests crosses words.
    let steps =
        Finished::new(json!({"game": "0.3122", "to": 70, "positions": 1}), &[]).table("steps");
    assert_eq!(steps[69][5], Twin::new("0.3122").classes(70, 1, 2).len().to_string());
}
