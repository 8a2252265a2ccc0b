//! What the engine relies on: outputs that depend on nothing but their keys, and clear refusals.

use gamesweep_census::MemoryStore;
use gamesweep_census::{Plan, Stage, catalog};
use serde_json::json;

use crate::run_in;

#[test]
fn outputs_do_not_depend_on_the_cut_nor_on_caches() {
    let many = ["1x2..70", "2x2..9", "3x3..7"];
    for (census, parameters) in [
        ("cram-sums", json!({"sums": ["4x6+3x7", "2x11+..#.|....|.#.."]})),
        ("cram", json!({"boards": many})),
    ] {
        let (mut warm, mut cold) = (MemoryStore::default(), MemoryStore::default());
        cold.cold = true;
        let mut random = fastrand::Rng::with_seed(1);
        run_in(&mut warm, census, &parameters, |stage| stage.units);
        run_in(&mut cold, census, &parameters, |_| random.u64(1..5));
        assert_eq!(warm.outputs, cold.outputs);
    }
}

#[test]
fn a_hard_board_is_one_stage_that_all_threads_can_share() {
    let (sweep, store) =
        (catalog().sweep("cram", &json!({"boards": ["5x13"]})).unwrap(), MemoryStore::default());
    let mut plan = Plan::new(&store, &[]);
    sweep.plan(&mut plan).unwrap();
    let [(Stage { key, units: 1, topic: Some(_), .. }, _)] = &plan.ready[..] else { panic!() };
    assert!(catalog().kind(key).unwrap().is_joint);
    assert!(store.table(&*sweep, "boards").unwrap().is_empty());
}

#[test]
fn parameters_are_the_same_for_every_spelling() {
    for (census, typed, clean) in [
        (
            "cram",
            json!({"boards": ["3 X 4..5", "..|.."]}),
            json!({"boards": ["3x4", "3x5", "2x2"], "misere": false}),
        ),
        (
            "cram-sums",
            json!({"sums": ["3×4 + 2x2", "2x2..3"]}),
            json!({"sums": ["3x4+2x2", "2x2", "2x3"]}),
        ),
        (
            "cram-sums",
            json!({"boards": ["2x2"], "components": 3}),
            json!({"boards": ["2x2"], "components": "3"}),
        ),
    ] {
        for parameters in [typed, clean.clone()] {
            assert_eq!(catalog().sweep(census, &parameters).unwrap().parameters(), clean);
        }
    }
}

#[test]
fn what_is_past_a_limit_is_refused_with_the_cause() {
    for (census, parameters, cause) in [
        ("cram", json!({"boards": []}), "no board"),
        ("cram", json!({"boards": ["3x4"], "miser": true}), "unknown field"),
        ("cram", json!({"boards": ["3x4+3x5"]}), "it is a sum"),
        ("cram", json!({"boards": vec!["1x1..128"; 100]}), "limit of 10000"),
        ("cram-sums", json!({"sums": ["2x2+5x8"]}), "span 40 cells, and the limit is 36"),
        ("cram-sums", json!({"boards": ["2x2"]}), "or else boards and components"),
        ("cram-sums", json!({"boards": ["2x2"], "components": 0}), "from 1 to 1000"),
        ("cram-sums", json!({"boards": ["2x2"], "components": "4..2"}), "backwards"),
        ("cram-sums", json!({"boards": ["2x2..18"], "components": 1000}), "10000000 sums"),
    ] {
        let message = catalog().sweep(census, &parameters).err().unwrap().0;
        assert!(message.contains(cause), "{message}");
    }
}
