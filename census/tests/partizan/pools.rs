//! The tables `reduced`, `temperatures` and `gift-horses`, against a visit to each form and value.

use std::collections::{BTreeMap, HashMap, HashSet};

use fastrand::Rng;
use gamesweep_shared::budget::Budget;
use gamesweep_shared::partizan::pool::{Members, Pool, Sample};
use gamesweep_shared::partizan::{Form, Notation, Side, Value, Values};
use serde_json::{Value as Json, json};

use crate::domineering::positions;
use crate::forms::Plain;
use crate::grids::Search;
use crate::measures::{Measures, float, options};
use crate::rulesets::{Moves, Play, clobber, toads_and_frogs};
use crate::trees::assorted;
use crate::{store, table, table_however_cut};

#[test]
fn the_figures_of_day_two() {
    let rows = |name| table_however_cut("forms", json!({"pool": "day2"}), name);
    assert_eq!(rows("reduced")[0][3..], ["22", "10"]);
    assert_eq!(
        rows("temperatures"),
        [["-1", "5"], ["-1/2", "2"], ["0", "8"], ["1/2", "6"], ["1", "1"]]
    );
    assert_eq!(rows("gift-horses"), [["484", "283", "283"]]);
}

/// `pool` is the distinct values of the forms, unless it is given.
fn check(parameters: Json, values: &mut Values, forms: &[Form], pool: Option<&[Value]>) {
    let (mut twin, rows) =
        (Measures::default(), |name| table_however_cut("forms", parameters.clone(), name));
    let results = Vec::from_iter(forms.iter().map(|form| values.value(form).unwrap()));
    let pool: HashSet<Value> = pool.unwrap_or(&results).iter().copied().collect();
    let reduced = Vec::from_iter(results.iter().map(|&it| twin.reduced(values, it)));
    let [canonical, reduced] =
        [results, reduced].map(|it| it.iter().map(|&it| values.form(it).unwrap().width()).sum());
    let distinct = pool.iter().map(|&it| twin.reduced(values, it)).collect::<HashSet<_>>().len();
    let counts = [forms.len(), canonical, reduced, pool.len(), distinct];
    assert_eq!(rows("reduced"), [counts.map(|it| it.to_string())], "{parameters}");

    let (mut temperatures, mut unchanged) = (BTreeMap::new(), 0);
    let key = |temperature: f64| (temperature * 1024.0) as i32;
    for &value in &pool {
        *temperatures.entry(key(twin.thermograph(values, value).temperature)).or_insert(0) += 1;
        let [left, right] = Side::BOTH.map(|side| options(values, value, side));
        let with = |&horse: &Value| Form::new(&[&left[..], &[horse]].concat(), &right);
        unchanged += pool.iter().map(with).filter(|form| values.value(form) == Ok(value)).count();
    }
    let found = rows("temperatures")
        .into_iter()
        .map(|it| (key(float(&it[0]).unwrap()), it[1].parse().unwrap()));
    assert_eq!(Vec::from_iter(found), Vec::from_iter(temperatures), "{parameters}");
    assert_eq!(
        rows("gift-horses"),
        [[pool.len().pow(2), unchanged, unchanged].map(|it| it.to_string())]
    );
}

#[test]
fn pools_agree_with_a_visit_to_each_form() {
    for (seed, left, right) in [(0, 6, 6), (1, 2, 6), (2, 3, 1), (3, 0, 2), (4, 6, 6), (5, 6, 3)] {
        let (mut values, mut random) = (store(), Rng::with_seed(seed));
        let hot = ["{2|1}", "{2*|1}", "{1|0,*}", "{0|-2}", "-1*", "{3|{1|0}}"];
        let mut pool = random.choose_multiple(assorted(&mut values, &mut random.clone(), 30), 3);
        pool.extend(random.choose_multiple(hot, 3).iter().map(|it| values.parse(it).unwrap()));
        let texts =
            Vec::from_iter(pool.iter().map(|&it| values.print(it, Notation::Braces).unwrap()));
        let sides = |bound| {
            let sets = (0..64u32).filter(move |set| set.count_ones() <= bound);
            sets.map(|set| {
                Vec::from_iter((0..6).filter(|it| set >> it & 1 == 1).map(|it| pool[it]))
            })
        };
        let forms =
            sides(left).flat_map(|one| sides(right).map(move |other| Form::new(&one, &other)));
        let parameters = json!({"pool": texts.join(","), "left": left, "right": right});
        check(parameters, &mut values, &Vec::from_iter(forms), Some(&pool));
    }
}

#[test]
fn a_sample_agrees_with_a_visit_to_each_draw() {
    let mut members = Members::read("day2", &Budget::unlimited()).unwrap();
    let pool = Pool::new(&mut members).unwrap();
    let mut sample = Sample::new(&pool, [3, 4], 5);
    let draw = |draw| {
        sample.draw(draw);
        members.form(sample.sides())
    };
    let forms = Vec::from_iter((0..500).map(draw));
    let parameters = json!({"pool": "day2", "left": 3, "right": 4, "sample": 500, "seed": 5});
    check(parameters, &mut members.values, &forms, Some(&members.list));
}

#[test]
fn games_agree_with_plain_play() {
    let mut search = Search(store(), HashMap::new());
    let forms = Vec::from_iter(positions(&vec![vec![true; 4]; 3]).iter().map(|it| search.form(it)));
    check(json!({"game": "domineering", "board": "3x4"}), &mut search.0, &forms, None);

    let games: [(_, Moves, _); 2] =
        [("clobber", clobber, "xoxo|ox.x"), ("toads-and-frogs", toads_and_frogs, "ttt..fff")];
    for (game, moves, start) in games {
        let (mut values, mut play, mut plain) =
            (store(), Play(moves, HashMap::new()), Plain::default());
        play.value(&mut values, &start.into());
        let (forms, parameters) =
            (Vec::from_iter(play.1.into_values()), json!({"game": game, "board": start}));
        forms.iter().for_each(|form| plain.visit(&mut values, form));
        plain.check(parameters.clone());
        check(parameters, &mut values, &forms, None);
    }
    // Of a path of two, there are the start, four moves and the end.
    assert_eq!(table("forms", json!({"game": "col", "board": "-"}), "summary")[0][0], "6");
}
