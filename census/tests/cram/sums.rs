//! The licence census, against known counts and against plain enumeration.

use std::collections::HashSet;

use gamesweep_census::MemoryStore;
use gamesweep_shared::cram::Sum;
use serde_json::json;

use crate::plain::{self, random_grid};
use crate::{column, known, run, run_in};

#[test]
fn sums_have_their_known_counts() {
    let known = known(include_str!("../../../tests/known/cram_sums.csv"));
    let rows = run("cram-sums", json!({"sums": column(&known, 0)}));
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row[..7].to_vec())), known);
    // 1,679,700 / 3,604, 3,604 / 884 and 884 / 222.
    assert_eq!(rows[4][7..], ["466.1", "4.077", "3.982"]);
}

fn plain_counts(sum: &Sum) -> Vec<String> {
    let reached: Vec<_> =
        sum.boards().iter().map(|&board| plain::reachable(plain::points(&[board]))).collect();
    let shapes: HashSet<_> = reached.iter().flatten().map(plain::shape).collect();
    let regions: HashSet<_> =
        shapes.iter().flat_map(plain::pieces).map(|it| plain::shape(&it)).collect();
    let sizes: HashSet<_> = regions.iter().map(Vec::len).collect();
    let occupancies = || reached.iter().map(HashSet::len);
    let counts =
        [occupancies().product(), occupancies().sum(), shapes.len(), regions.len(), sizes.len()];
    counts.map(|count| count.to_string()).into()
}

#[test]
fn counts_are_those_of_plain_enumeration() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut sums = ["1x1", "###", "1x2+2x1", "1x12+2x5", "4x4+3x5"].map(String::from).to_vec();
    for _ in 0..40 {
        // The larger boxes are cut into parts.
        let grid = |_| {
            let (rows, columns) = (random.usize(1..=5), random.usize(1..=6));
            random_grid(&mut random, rows, columns, (1400 / (rows * columns)).min(85) as u32)
        };
        sums.push((0..3).map(grid).collect::<Vec<_>>().join("+"));
    }
    sums.push("..####|#..###|#...##|###..#|####..|####..".into());
    for (sum, row) in sums.iter().zip(run("cram-sums", json!({"sums": sums}))) {
        assert_eq!(row[1..6], plain_counts(&sum.parse().unwrap()), "{sum}");
    }
}

#[test]
fn every_sum_of_some_components_is_as_if_it_were_named() {
    let parameters = json!({"boards": ["2x2..4", "3x3", "2x3"], "components": "2..3"});
    let tables = run_in(&mut MemoryStore::default(), "cram-sums", &parameters, |stage| stage.grain);
    let names = column(&tables[0], 0);
    assert_eq!((names.len(), HashSet::<&&str>::from_iter(&names).len()), (10 + 20, 30));
    assert_eq!(tables[0], run("cram-sums", json!({"sums": names})));

    assert_eq!(column(&tables[1], 1), ["10", "20"]);
    let pairs = tables[0][..10].iter().map(|row| row[7].parse::<f64>().unwrap());
    let mean = pairs.product::<f64>().powf(0.1);
    assert!((tables[1][0][2].parse::<f64>().unwrap() / mean - 1.0).abs() < 1e-3);
}

#[test]
fn a_product_past_128_bits_is_exact() {
    let rows = run("cram-sums", json!({"boards": ["3x4"], "components": 20}));
    // 550^20 = 55^20 * 10^20.
    assert_eq!(rows[0][1], format!("{}{}", 55u128.pow(20), "0".repeat(20)));
    let rows = run("cram-sums", json!({"boards": ["3x4"], "components": 1000}));
    assert_eq!((rows[0][1].len(), &rows[0][2][..], &rows[0][7][..]), (2741, "550000", ""));
}

#[test]
fn a_board_is_surveyed_once_however_it_is_turned() {
    let mut store = MemoryStore::default();
    run_in(&mut store, "cram-sums", &json!({"sums": ["3x4+3x5", "..#|..."]}), |stage| stage.grain);
    let mut computed = HashSet::new();
    run_in(&mut store, "cram-sums", &json!({"sums": ["5x3+5x3+###|#..|#..|##."]}), |stage| {
        computed.insert(stage.title.clone());
        stage.grain
    });
    assert_eq!(Vec::from_iter(computed), ["overlaps of 2 boards"]);
}
