//! Domineering, against known values and a search that knows no regions and no symmetry.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use gamesweep_shared::partizan::Side;
use serde_json::json;

use crate::forms::Plain;
use crate::grids::{Grid, Search, boards, moves, text};
use crate::{known, store, table, table_however_cut};

/// The positions that can be reached, once up to those mirrors that the board has.
fn positions(board: &Grid) -> BTreeSet<Grid> {
    let images = |grid: &Grid| {
        let flip = |grid: &Grid| grid.iter().rev().cloned().collect::<Grid>();
        let mirror: Grid = grid.iter().map(|row| row.iter().rev().copied().collect()).collect();
        [grid.clone(), flip(grid), flip(&mirror), mirror]
    };
    let symmetries = images(board).map(|image| image == *board);
    let (mut seen, mut unseen) = (BTreeSet::new(), vec![board.clone()]);
    while let Some(grid) = unseen.pop() {
        if seen.insert(images(&grid).into_iter().zip(symmetries).filter(|it| it.1).min().unwrap().0)
        {
            unseen.extend(Side::BOTH.into_iter().flat_map(|side| moves(&grid, side)));
        }
    }
    seen
}

#[test]
fn the_known_values() {
    let (mut values, known) =
        (store(), known(include_str!("../../../tests/known/domineering.csv")));
    let boards: Vec<_> = known.iter().map(|row| &row[0]).collect();
    let rows = table("domineering", json!({"boards": boards}), "boards");
    assert_eq!(rows.len(), known.len());
    for (row, known) in rows.iter().zip(&known) {
        assert_eq!((&row[0], row[1].len()), (&known[0], known[1].len()));
        assert_eq!(values.parse(&row[1]).unwrap(), values.parse(&known[1]).unwrap(), "{row:?}");
    }
}

#[test]
fn the_known_margins() {
    let rows = table_however_cut("domineering", json!({"boards": ["3x4..5"]}), "margins");
    assert_eq!(rows, known(include_str!("../../../tests/known/domineering_margins.csv")));
    let thresholds = table("domineering", json!({"boards": ["3x5"]}), "thresholds");
    assert_eq!(thresholds[1], ["3x5", "1", "294", "20", "3"]);
    assert!(thresholds.iter().map(|row| &row[4]).eq(["1", "3", "3", "2", "2", "1"]));
}

#[test]
fn margins_wrong_pairs_and_forms_agree_with_a_plain_search() {
    let mut search = Search(store(), HashMap::new());
    let free = |grid: &Grid| grid.iter().flatten().filter(|&&free| free).count();
    for board in boards(20, 14) {
        let (mut counts, mut plain) = (BTreeMap::<_, [usize; 2]>::new(), Plain::default());
        for position in positions(&board) {
            let form = search.form(&position);
            plain.visit(&mut search.0, &form);
            for side in Side::BOTH {
                let score = |to: &Grid| (moves(to, side.other()).len(), search.value(to));
                let scores: Vec<_> = moves(&position, side).iter().map(score).collect();
                for (fewer, more) in
                    scores.iter().flat_map(|it| scores.iter().map(move |to| (it, to)))
                {
                    if fewer.0 < more.0 {
                        let order = search.0.compare(fewer.1, more.1).unwrap();
                        let is_wrong = order
                            .is_some_and(|it| it.is_ne() && it.is_lt() == (side == Side::Left));
                        let depth = (free(&board) - free(&position)) / 2;
                        let count = counts.entry([depth, more.0 - fewer.0]).or_default();
                        *count = [count[0] + 1, count[1] + usize::from(is_wrong)];
                    }
                }
            }
        }
        let parameters = json!({"boards": [text(&board)]});
        let numbers = |row: &Vec<String>| row[1..].iter().map(|it| it.parse().unwrap()).collect();
        let rows: Vec<Vec<usize>> = table_however_cut("domineering", parameters.clone(), "margins")
            .iter()
            .map(numbers)
            .collect();
        assert_eq!(rows, counts.iter().map(|(key, it)| [*key, *it].concat()).collect::<Vec<_>>());
        for row in table_however_cut("domineering", parameters, "wrong-pairs") {
            let grid = |text: &str| {
                text.split('|').map(|row| row.chars().map(|it| it == '.').collect()).collect()
            };
            let [fewer, more] = [&row[5], &row[6]].map(|text| search.value(&grid(text)));
            assert_eq!(search.0.compare(fewer, more).unwrap().unwrap().is_lt(), row[3] == "Left");
            counts.get_mut(&[1, 2].map(|column| row[column].parse().unwrap())).unwrap()[1] -= 1;
        }
        assert!(counts.values().all(|count| count[1] == 0));
        let from_game = json!({"game": "domineering", "board": text(&board)});
        plain.check(from_game.clone());
        assert!(
            table_however_cut("forms", from_game, "bypassed").len()
                >= plain.bypassed.len().min(1000)
        );
    }
}
