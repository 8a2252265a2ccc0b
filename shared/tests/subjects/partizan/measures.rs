//! The measures of one value, against their definitions.

use std::cmp::Ordering;

use fastrand::Rng;
use gamesweep_shared::budget::Budget;
use gamesweep_shared::partizan::domineering::Solver;
use gamesweep_shared::partizan::pool::Members;
use gamesweep_shared::partizan::{
    Error, Form, Limit, Notation, ReducedStep, Side, Step, Value, Values,
};

use crate::store;
use crate::twins::measures::{Measures, difference, options, temperatures};
use crate::twins::trees::{assorted, some};

/// Some values, and then forms on them and on the forms before.
fn grown(values: &mut Values, random: &mut Rng, named: &str, count: usize) -> Vec<Value> {
    let mut list: Vec<_> = named.split(' ').map(|text| values.parse(text).unwrap()).collect();
    while list.len() < count {
        let [left, right] =
            [0; 2].map(|_| [some(random, &list, 2), vec![*random.choice(&list).unwrap()]].concat());
        let value = values.value(&Form::new(&left, &right)).unwrap();
        list.extend(Some(value).filter(|value| !list.contains(value)));
    }
    list
}

const HOT: &str = "0 * 1 -1 2* -2 3 -3^ 1/2 -1/2* +-1 {2|0} {0|-3*} {3|1*} {1|{0|-2}} Tiny(1)";

#[test]
fn stops_and_thermographs_agree_with_sampling() {
    for seed in 0..10 {
        let (mut values, mut random, mut twin) =
            (store(), Rng::with_seed(seed), Measures::default());
        let pool =
            [assorted(&mut values, &mut random, 30), grown(&mut values, &mut random, HOT, 70)];
        for value in pool.concat() {
            let (fast, plain) =
                (values.thermograph(value).unwrap(), twin.thermograph(&mut values, value));
            assert_eq!(fast.temperature().to_f64(), plain.temperature, "seed {seed}");
            assert_eq!(Some(&fast.mean().to_f64()), plain.walls[0].last(), "seed {seed}");
            for side in Side::BOTH {
                let corners =
                    Vec::from_iter(fast.wall(side).map(|(t, stop)| (t.to_f64(), stop.to_f64())));
                let at = |t| match corners.windows(2).find(|ends| t <= ends[1].0) {
                    Some(&[(low, start), (high, end)]) => {
                        start + (end - start) / (high - low) * (t - low)
                    }
                    _ => fast.mean().to_f64(),
                };
                assert!(
                    temperatures().map(at).eq(plain.walls[side].iter().copied()),
                    "seed {seed}"
                );
                assert_eq!(fast.stop(side, 1.into()).to_f64(), at(1.0));
            }
            for side in Side::BOTH {
                assert_eq!(values.stop(value, side).to_f64(), twin.stop(&mut values, value, side));
            }
        }
    }
}

#[test]
fn many_copies_stop_near_their_mean() {
    let (mut values, mut random) = (store(), Rng::with_seed(0));
    for value in grown(&mut values, &mut random, HOT, 30) {
        let thermograph = values.thermograph(value).unwrap();
        let four = (0..2).fold(value, |sum, _| values.sum(sum, sum).unwrap());
        for side in Side::BOTH {
            let distance = values.stop(four, side).to_f64() - 4.0 * thermograph.mean().to_f64();
            assert!(distance.abs() <= thermograph.temperature().to_f64().max(0.0));
        }
    }
}

#[test]
fn reduced_forms_agree_with_the_definition_and_ignore_infinitesimals() {
    let mut bypasses = 0;
    for seed in 0..10 {
        let (mut values, mut random, mut twin) =
            (store(), Rng::with_seed(seed), Measures::default());
        let small = ["*", "^", "v*2", "Tiny(2)"].map(|text| values.parse(text).unwrap());
        for value in grown(&mut values, &mut random, HOT, 100) {
            let reduced = values.reduced(value).unwrap();
            assert_eq!(reduced, twin.reduced(&mut values, value), "seed {seed}");
            assert!(Side::BOTH.iter().all(|&it| twin.is_no_better(
                &mut values,
                it,
                value,
                reduced
            )));
            let nearby = values.sum(value, *random.choice(&small).unwrap()).unwrap();
            assert_eq!(values.reduced(nearby), Ok(reduced), "seed {seed}");

            let steps = values.reduced_steps(nearby).unwrap();
            assert_eq!(steps.is_empty(), nearby == reduced, "seed {seed}");
            for step in steps {
                let (before, after) = match step {
                    ReducedStep::Number { value, number } => (value, number),
                    ReducedStep::Hot { mut form, step } => {
                        bypasses += usize::from(matches!(step, Step::Bypass { .. }));
                        let before = values.value(&form).unwrap();
                        values.apply(&mut form, step).unwrap();
                        (before, values.value(&form).unwrap())
                    }
                };
                assert!(Side::BOTH.iter().all(|&it| twin.is_no_better(
                    &mut values,
                    it,
                    before,
                    after
                )));
            }
        }
    }
    assert!(bypasses > 20);
}

/// Norton's product with up, from the incentive ↑* of up.
fn times_up(values: &mut Values, weight: Value) -> Value {
    if let Ok(integer) = values.print(weight, Notation::Braces).unwrap().parse::<i32>() {
        return values
            .parse(&format!("{}{}", if integer < 0 { 'v' } else { '^' }, integer.abs()))
            .unwrap();
    }
    let [left, right] = Side::BOTH.map(|side| {
        let incentive = values.parse(["^^*", "vv*"][side]).unwrap();
        let options = options(values, weight, side);
        let product = |option| {
            let product = times_up(values, option);
            values.sum(product, incentive).unwrap()
        };
        Vec::from_iter(options.into_iter().map(product))
    });
    values.value(&Form::new(&left, &right)).unwrap()
}

#[test]
fn a_value_and_its_atomic_weight_in_ups_are_alike_beside_a_remote_star() {
    let (mut fractional, mut not_atomic) = (0, 0);
    for seed in 0..8 {
        let (mut values, mut random) = (store(), Rng::with_seed(seed));
        let [below, above] = ["v*16", "^*16"].map(|text| values.parse(text).unwrap());
        let all_small = grown(&mut values, &mut random, "0 * *2 ^ v ^^* vv ^4 v3* ^[2]", 40);
        let others = grown(&mut values, &mut random, "0 * ^ v* ^3 {1|^^} {1|0} {vv|-1} {1|^3}", 40);
        for &value in all_small.iter().chain(&others) {
            let Some(weight) = values.atomic_weight(value).unwrap() else {
                assert!(!all_small.contains(&value), "seed {seed}");
                not_atomic += 1;
                continue;
            };
            fractional +=
                usize::from(values.thermograph(weight).unwrap().temperature() != (-1).into());
            // The test of Winning Ways for being alike beside any game and a remote star.
            let ups = times_up(&mut values, weight);
            let rest = difference(&mut values, value, ups);
            let orders = [below, above].map(|bound| values.compare(rest, bound).unwrap());
            assert_eq!(orders, [Some(Ordering::Greater), Some(Ordering::Less)], "seed {seed}");
        }
    }
    assert!(fractional > 20 && not_atomic > 20);
}

#[test]
fn atomic_weights_that_cgsuite_gives() {
    let mut values = store();
    for (text, weight) in [
        ("{1|^^||^}", Some("2")),
        ("{1|^3||^}", None),
        ("^[4]", Some("1")),
        ("{0||0|v3}", Some("0")),
        ("Tiny(3/2)", Some("0")),
        ("Miny({5||3|1})", Some("0")),
        ("6^*", None),
        ("{3||2*|1*}", None),
    ] {
        let (value, weight) =
            (values.parse(text).unwrap(), weight.map(|it| values.parse(it).unwrap()));
        assert_eq!(values.atomic_weight(value), Ok(weight), "{text}");
    }
}

#[test]
fn a_birthday_is_the_first_day_that_has_the_value() {
    let Members { mut values, list, .. } = Members::read("day3", &Budget::unlimited()).unwrap();
    let mut born = [0; 4];
    list.iter().for_each(|&value| born[values.birthday(value).unwrap() as usize] += 1);
    assert_eq!(born, [1, 4 - 1, 22 - 4, 1474 - 22]);
    for (text, birthday) in [("-1000000000", 1_000_000_000), ("5*3", 8), ("^1000", 1001)] {
        let value = values.parse(text).unwrap();
        assert_eq!(values.birthday(value), Ok(birthday), "{text}");
    }
}

#[test]
fn a_thermograph_may_be_finer_than_any_number_up_to_its_limit() {
    let mut values = store();
    let value = values.parse("{1/1073741824|0}").unwrap();
    assert_eq!(values.thermograph(value).unwrap().mean().to_string(), "1/2147483648");
    // Each level is much hotter than the one inside, so it halves the mean of that.
    let wrap = |inner, level: u32| format!("{{{}|{inner}}}", level * level * 4 + 1);
    let value = values.parse(&(0..100).fold("0".into(), wrap)).unwrap();
    assert_eq!(values.thermograph(value), Err(Error::Refused(Limit::Precision)));
}

#[test]
fn the_position_of_mazur_is_hotter_than_two() {
    let board = ".#######.|.#######.|....#....|###.#.###|###...###|#....####|##...####|#..######";
    let mut solver = Solver::new(&Budget::unlimited()).unwrap();
    let value = solver.value(&board.parse().unwrap()).unwrap();
    assert_eq!(solver.values().thermograph(value).unwrap().temperature().to_string(), "33/16");
}
