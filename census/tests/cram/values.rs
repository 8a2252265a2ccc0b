//! Values, against the literature.

use gamesweep_shared::budget::Budget;
use gamesweep_shared::cram::Board;
use gamesweep_shared::octal;
use serde_json::json;

use crate::{column, known, run};

#[test]
fn small_boards_have_their_published_nimbers() {
    let mut known = known(include_str!("../../../tests/known/cram.csv"));
    let cells = |board: &str| board.parse::<Board>().unwrap().free_cells();
    known.retain(|row| row[2] == "mirror strategy" || cells(&row[0]) <= 40);
    let rows = run("cram", json!({"boards": column(&known, 0)}));
    assert_eq!((column(&rows, 0), column(&rows, 1)), (column(&known, 0), column(&known, 1)));
    assert_eq!(rows.len(), 29);
}

#[test]
fn boards_have_their_published_misere_values() {
    let known = known(include_str!("../../../tests/known/cram_misere.csv"));
    assert_eq!(run("cram", json!({"boards": column(&known, 0), "misere": true})), known);
}

#[test]
fn strips_are_dawsons_kayles() {
    let heaps = octal::grundy_values(&"0.07".parse().unwrap(), 128, &Budget::unlimited()).unwrap();
    let heaps: Vec<_> = heaps[1..].iter().map(u32::to_string).collect();
    for strips in ["1x1..128", "1..128x1"] {
        assert_eq!(column(&run("cram", json!({"boards": [strips]})), 1), heaps);
    }
}
