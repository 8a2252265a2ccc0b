//! Companies, against sums that are made and compared one by one.

use std::collections::HashSet;

use fastrand::Rng;
use gamesweep_shared::partizan::{Notation, Side, Value, Values};
use serde_json::json;

use crate::measures::options;
use crate::trees::assorted;
use crate::{refusal, store, table, table_however_cut};

#[test]
fn day_two_has_eight_companies() {
    let parameters = json!({"pool": "day2", "generators": 3});
    let rows = table_however_cut("companies", parameters.clone(), "companies");
    let classes = |closed: &str| {
        let rows = rows.iter().filter(|row| row[2] == closed);
        let mut classes = Vec::from_iter(rows.map(|row| row[3].parse::<u32>().unwrap()));
        classes.sort();
        classes
    };
    assert_eq!([classes("true"), classes("false")], [vec![4, 9, 12], vec![7, 9, 16, 22, 22]]);
    assert_eq!([&rows[0][0], &rows[7][0]], ["0", "* *2 {1|-1}"]);
    assert_eq!(table("companies", parameters, "summary"), [["22", "4", "0", "8", "3", "0"]]);
    let endless = table("companies", json!({"pool": "{0,{1|0}|-1/2},{1*|-1}"}), "summary");
    assert_eq!(endless, [["2", "1", "0", "2", "1", "0"]]);
    assert!(refusal("companies", json!({"pool": "day2", "generators": 0})).contains("1 to 64"));
}

/// All sums of the generators, in order of their text.
fn generated(values: &mut Values, generators: &[Value]) -> Vec<Value> {
    let (mut group, mut next) = (vec![Value::ZERO], 0);
    while let Some(&member) = group.get(next) {
        for &generator in generators {
            let sum = values.sum(member, generator).unwrap();
            group.extend(Some(sum).filter(|sum| !group.contains(sum)));
        }
        next += 1;
    }
    group.sort_by_cached_key(|&it| values.print(it, Notation::Braces).unwrap());
    group
}

#[test]
fn companies_agree_with_their_definition() {
    for seed in 0..3 {
        let mut values = store();
        let mut pool = assorted(&mut values, &mut Rng::with_seed(seed), 30);
        // The first has order four. No multiple of the second is 0, or comparable with it.
        for text in ["{1*|-1}", "{0,{1|0}|-1/2}", "+-1*", "+-(0,^*)"] {
            let value = values.parse(text).unwrap();
            pool.extend(Some(value).filter(|value| !pool.contains(value)));
        }
        let mut finite = pool.clone();
        finite.retain(|&it| (0..2).fold(it, |it, _| values.sum(it, it).unwrap()) == Value::ZERO);
        let pairs = finite.iter().flat_map(|&one| finite.iter().map(move |&other| [one, other]));
        let mut groups: HashSet<_> = pairs.map(|pair| generated(&mut values, &pair)).collect();

        let texts =
            Vec::from_iter(pool.iter().map(|&it| values.print(it, Notation::Braces).unwrap()));
        for row in table_however_cut("companies", json!({"pool": texts.join(",")}), "companies") {
            let generators = Vec::from_iter(row[0].split(' ').map(|it| values.parse(it).unwrap()));
            let group = generated(&mut values, &generators);
            assert!(groups.remove(&group), "{row:?}");
            let is_closed = group.iter().all(|&member| {
                Side::BOTH
                    .iter()
                    .flat_map(|&it| options(&mut values, member, it))
                    .all(|it| group.contains(&it))
            });
            let mut outcome =
                |one, other| values.sum(one, other).and_then(|it| values.outcome(it)).unwrap();
            let outcomes =
                |&value: &Value| Vec::from_iter(group.iter().map(|&it| outcome(value, it)));
            let classes = pool.iter().map(outcomes).collect::<HashSet<_>>().len();
            assert_eq!(
                row[1..],
                [group.len().to_string(), is_closed.to_string(), classes.to_string()]
            );
        }
        assert!(groups.is_empty(), "seed {seed}");
    }
}
