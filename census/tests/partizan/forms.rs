//! The `forms` census, against known values and a visit to every form.

use std::collections::HashSet;

use fastrand::Rng;
use gamesweep_census::catalog;
use gamesweep_shared::partizan::{Form, Notation, Side, Step, Value, Values};
use serde_json::json;

use crate::trees::assorted;
use crate::{known, refusal, store, table, table_however_cut};

/// The slow twin of the tables `summary`, `measures` and `bypassed`.
#[derive(Default)]
pub struct Plain {
    /// The columns of `summary` but the last, and then the two counts of comparisons.
    counts: [usize; 10],
    values: HashSet<Value>,
    pub bypassed: HashSet<[Vec<String>; 2]>,
}

fn delete_all(values: &mut Values, form: &mut Form) {
    while let Some(step) = values.deletions(form).unwrap().pop() {
        values.apply(form, step).unwrap();
    }
}

/// The options of a form that is written out, in an order that does not depend on the text.
fn named(values: &mut Values, form: &Form) -> [Vec<String>; 2] {
    Side::BOTH.map(|side| {
        let print = |&option| values.print(option, Notation::Braces).unwrap();
        let mut names: Vec<_> = form.options(side).iter().map(print).collect();
        names.sort();
        names
    })
}

impl Plain {
    pub fn visit(&mut self, values: &mut Values, original: &Form) {
        let mut form = original.clone();
        delete_all(values, &mut form);
        let bypasses = values.bypasses(&form).unwrap();
        let widened = bypasses.iter().any(|&step| {
            let mut after = form.clone();
            values.apply(&mut after, step).unwrap();
            after.width() > form.width()
        });
        let value = values.value(original).unwrap();
        let [deleting, bypassing] = comparisons(values, original);
        let counts = [
            1,
            usize::from(bypasses.is_empty() && form == *original),
            usize::from(bypasses.is_empty()),
            usize::from(!bypasses.is_empty()),
            usize::from(widened),
            original.width(),
            form.width(),
            values.form(value).unwrap().width(),
            deleting,
            bypassing,
        ];
        self.counts.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
        self.values.insert(value);
        if !bypasses.is_empty() {
            self.bypassed.insert(named(values, original));
        }
    }

    pub fn check(&self, parameters: serde_json::Value) {
        let counts = self.counts.map(|count| count.to_string());
        let summary = [&counts[..8], &[self.values.len().to_string()]].concat();
        assert_eq!(
            table_however_cut("forms", parameters.clone(), "summary"),
            [summary],
            "{parameters}"
        );
        let measures = table("forms", parameters.clone(), "measures");
        assert!(measures.iter().map(|row| &row[1]).eq(&counts[1..]), "{parameters}");
    }
}

/// In each round, every pair with a new option in it, and every reply to a new option that is left.
fn comparisons(values: &mut Values, form: &Form) -> [usize; 2] {
    let (mut form, mut old, mut counts) = (form.clone(), HashSet::new(), [0, 0]);
    loop {
        for side in Side::BOTH {
            for (place, &one) in form.options(side).iter().enumerate() {
                let is_new =
                    |&&other: &&Value| [one, other].iter().any(|&it| !old.contains(&(side, it)));
                counts[0] += form.options(side)[..place].iter().filter(is_new).count();
            }
        }
        delete_all(values, &mut form);
        let (bypasses, mut next) = (values.bypasses(&form).unwrap(), [vec![], vec![]]);
        let before = std::mem::take(&mut old);
        for side in Side::BOTH {
            for &option in form.options(side) {
                if !before.contains(&(side, option)) {
                    counts[1] += values.form(option).unwrap().options(side.other()).len();
                }
                // Replies come simplest first.
                let reply = bypasses.iter().find_map(|step| match *step {
                    Step::Bypass { side: its, option: it, reply }
                        if (its, it) == (side, option) =>
                    {
                        Some(reply)
                    }
                    _ => None,
                });
                match reply {
                    Some(reply) => next[side].extend(values.form(reply).unwrap().options(side)),
                    None => {
                        next[side].push(option);
                        old.insert((side, option));
                    }
                }
            }
        }
        if bypasses.is_empty() {
            return counts;
        }
        form = Form::new(&next[0], &next[1]);
    }
}

fn subsets(pool: &[Value], most: usize) -> Vec<Vec<Value>> {
    pool.iter().fold(vec![vec![]], |mut subsets, &value| {
        let longer =
            subsets.iter().filter(|it| it.len() < most).map(|it| [it, &[value][..]].concat());
        subsets.extend(longer.collect::<Vec<_>>());
        subsets
    })
}

fn random_pool(values: &mut Values, seed: u64, size: usize) -> (Vec<Value>, String) {
    let mut random = Rng::with_seed(seed);
    let all = assorted(values, &mut random, [24, 60, 200][seed as usize % 3].max(size));
    let pool = random.choose_multiple(all, size);
    let names: Vec<_> = pool.iter().map(|&it| values.print(it, Notation::Short).unwrap()).collect();
    (pool, names.join(","))
}

#[test]
fn the_known_summaries() {
    for row in known(include_str!("../../../tests/known/forms.csv")) {
        let [left, right] = [1, 2].map(|column| row[column].parse::<u64>().ok());
        let parameters = json!({"pool": row[0], "left": left, "right": right});
        assert_eq!(table_however_cut("forms", parameters, "summary"), [&row[3..]]);
    }
}

#[test]
fn days_1_2_and_3_have_4_22_and_1474_values() {
    for (pool, values) in [("day1", 4), ("day2", 22), ("day3", 1474)] {
        let summary = table("forms", json!({"pool": pool, "left": 1, "right": 0}), "summary");
        assert_eq!(summary[0][0], (1 + values).to_string());
    }
}

#[test]
fn the_product_of_sides_counts_what_a_visit_to_every_form_does() {
    let shapes = [(5, 5, 5), (9, 2, 2), (8, 1, 4), (14, 2, 1), (70, 1, 1), (20, 3, 0), (1, 0, 0)];
    let mut widened = 0;
    for (seed, (size, left, right)) in (0..42).zip(shapes.into_iter().cycle()) {
        let (mut values, mut plain) = (store(), Plain::default());
        let (pool, text) = random_pool(&mut values, seed, size);
        for left in subsets(&pool, left) {
            for right in subsets(&pool, right) {
                plain.visit(&mut values, &Form::new(&left, &right));
            }
        }
        let parameters = json!({"pool": text, "left": left, "right": right, "list": 100_000});
        plain.check(parameters.clone());
        widened += plain.counts[4];
        if seed < 7 {
            let listed = table_however_cut("forms", parameters, "bypassed");
            assert_eq!(listed.len(), plain.bypassed.len());
            for row in listed {
                let (_, forms) = values.parse_with_forms(&row[2]).unwrap();
                assert!(plain.bypassed.remove(&named(&mut values, &forms[0])), "{row:?}");
            }
        }
    }
    assert!(widened > 1000);
}

#[test]
fn units_that_stand_for_longer_sides_miss_none() {
    let (mut values, mut plain) = (store(), Plain::default());
    let (pool, text) = random_pool(&mut values, 1, 74);
    for right in subsets(&pool, 3) {
        plain.visit(&mut values, &Form::new(&[], &right));
    }
    plain.check(json!({"pool": text, "left": 0, "right": 3}));
}

#[test]
fn counts_past_64_bits_are_exact() {
    let chain: Vec<_> = (0..40).map(|number| number.to_string()).collect();
    let summary = table("forms", json!({"pool": chain.join(",")}), "summary");
    assert_eq!(
        [&summary[0][0], &summary[0][5]],
        [1u128 << 80, 40 << 80].map(|it| it.to_string()).each_ref()
    );
}

#[test]
fn the_forms_on_day_1_that_need_a_bypass() {
    let rows = table_however_cut("forms", json!({"pool": "day1"}), "bypassed");
    let count = |holds: fn(&Vec<String>) -> bool| rows.iter().filter(|row| holds(row)).count();
    let values: HashSet<_> = rows.iter().map(|row| &row[4]).collect();
    let counts =
        [rows.len(), count(|row| row[2].contains('*')), count(|row| row[5] == "0"), values.len()];
    assert_eq!(counts, [31, 28, 14, 7]);
    let short = table_however_cut("forms", json!({"pool": "day1", "list": 5}), "bypassed");
    assert_eq!((&short[..], &short[4][1][..]), (&rows[..5], "31"));
}

#[test]
fn the_order_of_a_pool() {
    let day2 = table_however_cut("forms", json!({"pool": "day2"}), "order");
    assert_eq!(day2, [["231", "179", "7315", "3859"]]);
    for seed in 0..6 {
        let mut values = store();
        let (pool, text) = random_pool(&mut values, seed, 3 + 3 * seed as usize);
        let mut is_below =
            |one, other| values.compare(one, other).unwrap().is_some_and(|it| it.is_lt());
        let mut counts = [0; 4];
        for list in subsets(&pool, 4).into_iter().filter(|list| matches!(list.len(), 2 | 4)) {
            let mut is_chain = |it: &Vec<Value>| {
                it.iter().all(|&a| it.iter().all(|&b| a == b || is_below(a, b) || is_below(b, a)))
            };
            let chain =
                subsets(&list, 4).into_iter().filter(&mut is_chain).map(|it| it.len()).max();
            let deletions = list.iter().filter(|&&a| list.iter().any(|&b| is_below(a, b))).count();
            let is_counted =
                if list.len() == 2 { deletions == 1 } else { chain == Some(deletions + 1) };
            counts[list.len() - 2] += 1;
            counts[list.len() - 1] += usize::from(is_counted);
        }
        let order =
            table_however_cut("forms", json!({"pool": text, "left": 0, "right": 0}), "order");
        assert_eq!(order, [counts.map(|count| count.to_string())]);
    }
}

#[test]
fn a_sample_depends_on_its_seed_and_not_on_the_cut() {
    let sample =
        |seed: u64| json!({"pool": "day3", "left": 3, "sample": 300, "seed": seed, "list": 5});
    let summary = table_however_cut("forms", sample(1), "summary");
    assert_eq!((&summary[0][0][..], &summary[0][8][..]), ("300", ""));
    assert_ne!(summary, table("forms", sample(2), "summary"));
    assert_eq!(table_however_cut("forms", sample(1), "bypassed").len(), 5);
}

#[test]
fn the_intervals_of_samples_hold_the_whole_sweeps_figures_19_times_in_20() {
    let (_, pool) = random_pool(&mut store(), 2, 16);
    let whole = table("forms", json!({"pool": pool, "left": 3, "right": 9}), "measures");
    let mut misses = 0;
    for seed in 0..100 {
        let sample = json!({"pool": pool, "left": 3, "right": 9, "sample": 2000, "seed": seed});
        for (row, whole) in table("forms", sample, "measures").iter().zip(&whole) {
            let [low, high, truth] =
                [&row[3], &row[4], &whole[2]].map(|it| it.parse::<f64>().unwrap());
            misses += usize::from(!(low..=high).contains(&truth));
        }
    }
    assert!((15..=80).contains(&misses), "{misses} of 900");
}

#[test]
fn every_spelling_of_a_pool_is_one_sweep() {
    let clean = |parameters| catalog().sweep("forms", &parameters).unwrap().parameters();
    for pool in ["day1", " Day 1", "*, −1, {0|}, 0, {*|*}"] {
        assert_eq!(clean(json!({"pool": pool, "left": 4, "list": 1000})), json!({"pool": "day1"}));
    }
    let sample = json!({"pool": "*,1/2,{1|-1}", "right": 1, "sample": 5, "seed": 0});
    assert_eq!(clean(json!({"pool": "±1,∗,2/4", "right": 1, "sample": 5})), sample);
    assert_eq!(clean(sample.clone()), sample);
}

#[test]
fn what_cannot_be_swept_is_refused_with_the_cause() {
    for (parameters, cause) in [
        (json!({"pool": "day4"}), "day1, day2 and day3"),
        (json!({"pool": "0,1/3"}), "at character 5"),
        (json!({"pool": "0 -1"}), "comma is missing"),
        (json!({"pool": "0,1000000000"}), "4096"),
        (json!({"pool": "day3"}), "10^30"),
        (json!({"pool": "day3", "left": 3, "right": 3}), "both sides"),
        (json!({"pool": "day3", "left": 6, "right": 1}), "one side"),
        (json!({"pool": "day1", "seed": 1}), "needs --sample"),
        (json!({"pool": "day1", "sample": 0}), "10^15"),
        (json!({"pool": "day1", "list": 0}), "--list 0"),
        (json!({"game": "chess", "board": "4x4"}), "\"chess\""),
        (json!({"game": "domineering", "board": "7x7"}), "49 free cells"),
        (json!({"game": "domineering", "board": "3x3", "left": 1}), "pools only"),
        (json!({}), "either"),
    ] {
        let message = refusal("forms", parameters);
        assert!(message.contains(cause) && message.contains("For example"), "{message}");
    }
}
