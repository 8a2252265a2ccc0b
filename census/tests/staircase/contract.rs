//! What the engine and users' stores rely on.

use fastrand::Rng;
use gamesweep_census::MemoryStore;
use gamesweep_census::{Blob, Foresight, Plan, ShardError, Stage, StageKey, Sweep, catalog};
use gamesweep_shared::budget::{Budget, Stop};
use gamesweep_shared::octal::quotients;
use serde_json::json;

use crate::{Finished, sweep, table};

fn ready(store: &MemoryStore, sweep: &dyn Sweep, on_request: &[String]) -> Vec<Stage> {
    let mut plan = Plan::new(store, on_request);
    sweep.plan(&mut plan).unwrap();
    plan.ready.into_iter().map(|(stage, _)| stage).collect()
}

#[test]
fn parameters_are_normalised() {
    let plain = sweep(json!({"game": "Dawson's chess", "to": 40}));
    let normal = r#"{"game":"0.137","to":40,"positions":3,"tests":2,"method":"diagram"}"#;
    assert_eq!(plain.parameters().to_string(), normal);
    assert_eq!(sweep(plain.parameters()).arguments().join(" "), "staircase 0.137 --to 40");
    let other = sweep(json!({"game": "4.7", "to": 9, "tests": 3, "method": "search"}));
    let words = "staircase 4.7 --to 9 --positions 3 --tests 3 --method search";
    assert_eq!(other.arguments().join(" "), words);
}

#[test]
fn bad_parameters_are_refused_with_their_cause() {
    for (parameters, cause) in [
        (json!({"game": "0.18G", "to": 9}), "not an octal digit"),
        (json!({"game": "dawson", "to": 0}), "from 1 to 1000, not 0"),
        (json!({"game": "dawson", "to": u64::MAX}), "from 1 to 1000"),
        (json!({"game": "dawson", "to": 500}), "fits up to heap 249"),
        (json!({"game": "dawson", "to": 100, "positions": 11}), "too large"),
        (json!({"game": "dawson", "to": 1000, "positions": 16, "tests": 16}), "too large"),
        (json!({"game": "dawson", "to": 9, "positions": 0}), "at least 1"),
        (json!({"game": "dawson", "to": 9, "tests": u64::MAX}), "32 together"),
        (json!({"game": "dawson", "to": 9, "method": "guess"}), "diagram"),
        (json!({"game": "dawson", "to": 9, "test": 1}), "unknown field"),
    ] {
        let refusal = catalog().sweep("staircase", &parameters).err().unwrap().0;
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_longer_sweep_computes_only_the_new_heaps() {
    let Finished { mut store, .. } = Finished::new(json!({"game": "dawson", "to": 18}), &[]);
    let (longer, mut titles) = (sweep(json!({"game": "dawson", "to": 20})), Vec::new());
    let whole = |stage: &Stage| {
        titles.push(stage.title.clone());
        stage.units
    };
    store.run(&catalog(), &*longer, &[], &Budget::unlimited(), whole).unwrap();
    titles.retain(|title| !title.starts_with("survey"));
    let expected =
        ["outcomes at heap 19", "rows at heap 19", "outcomes at heap 20", "rows at heap 20"];
    assert_eq!(titles, expected);
    assert!(store.outputs == Finished::new(longer.parameters(), &[]).store.outputs);
}

#[test]
fn rows_appear_only_when_they_are_final() {
    let (mut random, on_request) = (Rng::with_seed(8), ["questions".to_owned()]);
    let finished = Finished::new(json!({"game": "0.3122", "to": 18, "positions": 2}), &on_request);
    let mut store = MemoryStore::default();
    while let Some(stage) = random.choice(ready(&store, &*finished.sweep, &on_request)) {
        store.outputs.insert(stage.key.clone(), finished.store.outputs[&stage.key].clone());
        for name in ["steps", "classes", "questions"] {
            assert!(finished.table(name).starts_with(&table(&store, &*finished.sweep, name)));
        }
    }
    assert!(store.outputs == finished.store.outputs);
}

#[test]
fn a_sweep_that_runs_out_of_memory_keeps_its_finished_heaps() {
    for method in ["diagram", "search"] {
        let sweep =
            sweep(json!({"game": "0.6", "to": 200, "positions": 1, "tests": 1, "method": method}));
        let (mut store, budget) = (MemoryStore::default(), Budget::with_memory(16 << 20));
        let error = store.run(&catalog(), &*sweep, &[], &budget, |stage| stage.units).unwrap_err();
        assert!(matches!(
            error.downcast_ref(),
            Some(ShardError::Stopped(Stop::OutOfMemory { .. }))
        ));
        assert!(table(&store, &*sweep, "steps").len() >= 16);
        drop(store);
        assert_eq!(budget.memory_used(), 0);
    }
}

#[test]
fn damaged_partials_are_refused_or_harmless() {
    let (mut random, on_request, catalog) =
        (Rng::with_seed(9), ["questions".to_owned()], catalog());
    let finished = Finished::new(json!({"game": "kayles", "to": 5}), &on_request);
    let (mut store, mut refused) = (MemoryStore::default(), 0);
    while let Some(stage) = ready(&store, &*finished.sweep, &on_request).pop() {
        let (kind, good) = (catalog.kind(&stage.key).unwrap(), &finished.store.outputs[&stage.key]);
        let is_valid = |bytes: &[u8]| kind.validate(&stage.key, 0..stage.units, bytes).is_ok();
        assert!(!is_valid(&good[..good.len() - 1]) && !is_valid(&[good, &[0][..]].concat()));
        for _ in 0..100 {
            let mut bytes = good.to_vec();
            bytes[random.usize(..good.len())] ^= 1 << random.u8(..8);
            if !is_valid(&bytes) {
                refused += 1;
                continue;
            }
            if let Some(mut fold) = kind.start_fold() {
                [&bytes, good].into_iter().for_each(|partial| fold.add(partial).unwrap());
                fold.finish().unwrap();
            }
            let mut damaged = MemoryStore::default();
            damaged.outputs = finished.store.outputs.clone();
            damaged.outputs.insert(stage.key.clone(), Blob::new(bytes));
            for name in ["steps", "classes", "questions"] {
                assert!(!table(&damaged, &*finished.sweep, name).is_empty());
            }
        }
        store.outputs.insert(stage.key, good.clone());
    }
    assert!(refused > 300, "{refused}");
}

/// Stages of two releases, which each had a survey and sections of its own.
#[test]
fn retired_surveys_and_sections_stay_with_their_sweep() {
    let Finished { sweep, mut store } = Finished::new(json!({"game": "dawson", "to": 20}), &[]);
    for version in [1, 2] {
        let survey =
            format!(r#"staircase-survey/v{version}/{{"game":"0.137","heaps":5,"heap":20}}"#);
        let sections = format!(
            r#"staircase-sections/v{version}/{{"game":"0.137","agreement":{{"heaps":5,"largest":20,"top":9}}}}"#
        );
        for key in [survey, sections].map(StageKey::from_text) {
            assert!(catalog().is_retired(&key));
            store.outputs.insert(key, Blob::default());
        }
    }
    let mut plan = Plan::new(&store, &[]);
    sweep.plan(&mut plan).unwrap();
    assert!(plan.ready.is_empty() && store.outputs.keys().all(|key| plan.finished.contains(key)));
}

/// The engine deletes and exports by this list.
#[test]
fn a_sweep_lists_what_is_stored_even_before_its_surveys() {
    let Finished { store, .. } = Finished::new(json!({"game": "dawson", "to": 19}), &[]);
    let mut plan = Plan::new(&store, &[]);
    sweep(json!({"game": "dawson", "to": 30})).plan(&mut plan).unwrap();
    assert!(plan.ready.iter().any(|(stage, _)| stage.title.starts_with("survey")));
    assert!(store.outputs.keys().all(|key| plan.finished.contains(key)));
}

/// No stage is computed here but the surveys: a plan reads nothing else of a block than its length.
fn surveyed(to: u64) -> Finished {
    let (sweep, mut store) = (sweep(json!({"game": "dawson", "to": to})), MemoryStore::default());
    while matches!(sweep.forecast(&store, u64::MAX).unwrap(), Foresight::Pending) {
        let budget = Budget::unlimited();
        assert!(store.step(&catalog(), &*sweep, &[], &budget, &mut |it| it.units).unwrap());
    }
    Finished { sweep, store }
}

#[test]
fn blocks_start_as_their_inputs_end_and_progress_never_goes_back() {
    let (Finished { sweep, mut store }, mut random) = (surveyed(76), Rng::with_seed(10));
    let (mut last, mut widest) = (0.0, 0);
    loop {
        let mut plan = Plan::new(&store, &[]);
        sweep.plan(&mut plan).unwrap();
        let ready: f64 = plan.ready.iter().map(|(_, cost)| cost).sum();
        let progress = plan.finished_cost / (plan.finished_cost + ready + plan.later_cost);
        assert!(progress >= last - 1e-9, "from {last} to {progress}");
        let is_block = |(stage, _): &&(Stage, f64)| stage.title.starts_with("sections");
        (last, widest) = (progress, widest.max(plan.ready.iter().filter(is_block).count()));
        let Some((stage, _)) = random.choice(plan.ready) else { break };
        // As quotients, this is a list that has ended.
        store.outputs.insert(stage.key, Blob::new(vec![0]));
    }
    assert!(last == 1.0 && widest >= 12, "{last}, {widest}");
}

#[test]
fn a_tier_with_a_hopeless_or_a_huge_block_is_left_to_one_thread() {
    [0, 64 << 20].into_iter().for_each(is_left_to_one_thread_after_a_block_of);
}

fn is_left_to_one_thread_after_a_block_of(bytes: usize) {
    let Finished { sweep, mut store } = surveyed(64);
    let is_in_last =
        |stage: &Stage| stage.title.ends_with("to heap 64") && stage.title.starts_with("sections");
    let first = ready(&store, &*sweep, &[]).into_iter().find(is_in_last).unwrap();
    store.outputs.insert(first.key, Blob::new(vec![0; bytes]));
    let mut last_layer = None;
    while let Some(stage) = ready(&store, &*sweep, &[]).pop() {
        assert!(!is_in_last(&stage), "{}", stage.title);
        store.outputs.insert(stage.key.clone(), Blob::new(vec![0]));
        last_layer = Some(stage).filter(|it| it.title == "outcomes at heap 64").or(last_layer);
    }
    assert_eq!(last_layer.unwrap().inputs, []);
}

#[test]
fn a_forecast_names_the_heap_that_would_fit() {
    let forecast = |to: u64, memory: u64| {
        let Finished { sweep, store } = surveyed(to);
        let Foresight::Known(forecast) = sweep.forecast(&store, memory).unwrap() else { panic!() };
        forecast
    };
    let far = forecast(90, 1 << 30);
    let heap = far.fitting.as_deref().unwrap().strip_prefix("--to ").unwrap().parse().unwrap();
    let near = forecast(heap, 1 << 30);
    assert!(near.fitting.is_none() && forecast(heap + 2, 1 << 30).fitting.is_some());
    assert!(far.memory > 1 << 30 && near.memory <= 1 << 30 && near.cpu_seconds < far.cpu_seconds);
}

/// If this fails, stores hold outputs that this release would not give: raise that kind's version.
#[test]
fn keys_and_outputs_are_those_that_stores_hold() {
    let finished = Finished::new(json!({"game": "0.3122", "to": 6}), &["questions".into()]);
    let mut lines = String::new();
    for (key, bytes) in &finished.store.outputs {
        lines += &format!("{key} {:.16}\n", blake3::hash(bytes).to_hex());
    }
    for game in ["0.137", "0.16", "0.31", "0.3122"] {
        let found = quotients(&game.parse().unwrap(), 1000, &Budget::unlimited()).unwrap();
        lines += &format!("the quotients of {game} end at heap {}\n", found.len());
    }
    // The first stages of a tier that is cut into blocks.
    let (catalog, far, mut store) =
        (catalog(), sweep(json!({"game": "dawson", "to": 64})), MemoryStore::default());
    let is_shown = |key: &StageKey| key.as_str().contains(r#""heaps":5,"heap":64}"#);
    while store.outputs.keys().filter(|key| is_shown(key)).count() < 6 {
        assert!(
            store.step(&catalog, &*far, &[], &Budget::unlimited(), &mut |it| it.units).unwrap()
        );
    }
    for (key, bytes) in store.outputs.iter().filter(|(key, _)| is_shown(key)) {
        lines += &format!("{key} {:.16}\n", blake3::hash(bytes).to_hex());
    }
    assert_eq!(lines, include_str!("../data/staircase_format.txt"));
}
