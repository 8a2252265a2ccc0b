//! The store, against a plain search of game trees.

use std::cmp::Ordering;
use std::collections::HashSet;

use fastrand::Rng;
use gamesweep_shared::budget::{Budget, Stop};
use gamesweep_shared::partizan::{Form, Outcome, Side, Value, Values};

use crate::store;
use crate::twins::trees::{Trees, assorted, some};

fn sets(form: &Form) -> [HashSet<Value>; 2] {
    Side::BOTH.map(|side| form.options(side).iter().copied().collect())
}

#[test]
fn any_order_of_reductions_gives_one_form_and_it_equals_the_original() {
    for seed in 0..20 {
        let (mut values, mut random, mut trees) = (store(), Rng::with_seed(seed), Trees::default());
        let pool = assorted(&mut values, &mut random, 60);
        for _ in 0..150 {
            let original = Form::new(&some(&mut random, &pool, 5), &some(&mut random, &pool, 5));
            let value = values.value(&original).unwrap();
            let canonical = sets(&values.form(value).unwrap());
            let [before, after] =
                [trees.of_form(&mut values, &original), trees.of_value(&mut values, value)];
            assert!(trees.are_equal(&[before], &[after]), "seed {seed}");

            let mut form = original.clone();
            loop {
                let allowed = [values.deletions(&form).unwrap(), values.bypasses(&form).unwrap()];
                let Some(step) = random.choice(allowed.concat()) else { break };
                values.apply(&mut form, step).unwrap();
            }
            assert_eq!(sets(&form), canonical, "seed {seed}");

            let mut form = original;
            for step in values.steps(&form).unwrap() {
                let allowed = [values.deletions(&form).unwrap(), values.bypasses(&form).unwrap()];
                assert!(allowed.concat().contains(&step), "seed {seed}");
                values.apply(&mut form, step).unwrap();
            }
            assert_eq!(sets(&form), canonical, "seed {seed}");
        }
    }
}

#[test]
fn order_sums_and_negatives_agree_with_a_search() {
    for seed in 0..8 {
        let (mut values, mut random, mut trees) = (store(), Rng::with_seed(seed), Trees::default());
        let pool = assorted(&mut values, &mut random, 50);
        for (&one, &other) in pool.iter().flat_map(|one| pool.iter().map(move |it| (one, it))) {
            let [first, second] = [one, other].map(|value| trees.of_value(&mut values, value));
            let order = match [[first, second], [second, first]]
                .map(|[low, high]| trees.is_at_most(&[low], &[high]))
            {
                [true, true] => Some(Ordering::Equal),
                [true, false] => Some(Ordering::Less),
                [false, true] => Some(Ordering::Greater),
                [false, false] => None,
            };
            assert_eq!(values.compare(one, other).unwrap(), order, "seed {seed}");
            if random.u8(..8) == 0 {
                let sum = values.sum(one, other).unwrap();
                let tree = trees.of_value(&mut values, sum);
                assert!(trees.are_equal(&[first, second], &[tree]), "seed {seed}");
                let (form, negative) = (values.form(sum).unwrap(), values.negative(other).unwrap());
                assert_eq!(values.steps(&form).unwrap(), []);
                assert_eq!(values.sum(sum, negative).unwrap(), one, "seed {seed}");
            }
        }
    }
}

#[test]
fn the_formulas_for_numbers_ups_and_nimbers_agree_with_a_search() {
    let (mut values, mut trees) = (store(), Trees::default());
    let mut tree = |values: &mut Values, text: &str| {
        let value = values.parse(text).unwrap();
        let form = values.form(value).unwrap();
        assert_eq!((values.steps(&form).unwrap(), values.value(&form).unwrap()), (vec![], value));
        trees.of_value(values, value)
    };
    let mut equations = Vec::new();
    for (number, ups, nimber) in (0..3 * 7 * 4).map(|it| (it % 3, it / 3 % 7 - 3i32, it / 21)) {
        let (number, arrow) =
            (["0", "-1", "3/4"][number as usize], if ups < 0 { "v" } else { "^" });
        let whole = tree(&mut values, &format!("{number}{arrow}{}*{nimber}", ups.abs()));
        let mut parts = vec![tree(&mut values, arrow); ups.unsigned_abs() as usize];
        parts.extend([number, &format!("*{nimber}")].map(|text| tree(&mut values, text)));
        equations.push((whole, parts));
    }
    assert!(equations.into_iter().all(|(whole, parts)| trees.are_equal(&[whole], &parts)));
}

#[test]
fn outcomes() {
    let mut values = store();
    for (text, outcome) in
        [("^", Outcome::L), ("Miny(2)", Outcome::R), ("{*|*}", Outcome::P), ("^*", Outcome::N)]
    {
        let value = values.parse(text).unwrap();
        assert_eq!(values.outcome(value).unwrap(), outcome, "{text}");
    }
}

#[test]
fn a_store_keeps_to_its_budget() {
    let heavy = "+-1+-2+-4+-8+-16+-32+-64+-128+-256+-512+-1024+^";
    let small = Budget::with_memory(20_000);
    let stop = Values::new(&small).unwrap().parse(heavy).unwrap_err().stop();
    assert!(matches!(stop, Some(Stop::OutOfMemory { .. })) && small.memory_used() == 0);
    let cancelled = Budget::unlimited();
    cancelled.cancel();
    let stop = Values::new(&cancelled).unwrap().parse(heavy).unwrap_err().stop();
    assert_eq!(stop, Some(Stop::Cancelled));
}
