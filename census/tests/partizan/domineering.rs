//! Domineering, against known values and a search that knows no regions and no symmetry.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use gamesweep_census::{MemoryStore, Outputs, catalog};
use gamesweep_shared::budget::Budget;
use gamesweep_shared::partizan::Side;
use serde_json::json;

use crate::forms::Plain;
use crate::grids::{Grid, Search, boards, moves, text};
use crate::{known, store, table, table_however_cut};

/// The positions that can be reached, once up to those mirrors that the board has.
pub fn positions(board: &Grid) -> BTreeSet<Grid> {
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

#[test]
fn the_known_scores_of_the_rules() {
    let rows = table_however_cut("domineering", json!({"boards": ["3x4..5"]}), "rules");
    assert_eq!(rows, known(include_str!("../../../tests/known/domineering_rules.csv")));
}

/// A rule's count for a move to `after`. It prefers the least.
fn count(rule: &str, after: &Grid, side: Side) -> i32 {
    let (own, replies) = (moves(after, side).len() as i32, moves(after, side.other()));
    match rule {
        "fewest-replies" => replies.len() as i32,
        "most-own-moves" => -own,
        "best-difference" => replies.len() as i32 - own,
        _ => replies.iter().filter(|it| !moves(it, side.other()).is_empty()).count() as i32,
    }
}

#[test]
fn every_rule_agrees_with_a_plain_search() {
    let mut search = Search(store(), HashMap::new());
    let free = |grid: &Grid| grid.iter().flatten().filter(|&&free| free).count();
    let rules = ["fewest-replies", "most-own-moves", "best-difference", "weighted-replies"];
    for (board, rule) in boards(8, 14).iter().flat_map(|board| rules.map(|rule| (board, rule))) {
        let (mut margins, mut lists, mut right) = (BTreeMap::<_, [usize; 2]>::new(), 0, 0);
        for (position, side) in
            positions(board).iter().flat_map(|it| Side::BOTH.map(|side| (it, side)))
        {
            let moves = moves(position, side);
            let moves =
                Vec::from_iter(moves.iter().map(|it| (count(rule, it, side), search.value(it))));
            let worse = Some([Ordering::Less, Ordering::Greater][side]);
            let mut deleted = Vec::new();
            for (one, other) in moves.iter().flat_map(|one| moves.iter().map(move |it| (one, it))) {
                let is_worse = search.0.compare(one.1, other.1).unwrap() == worse;
                deleted.extend(is_worse.then_some(one.0));
                if one.0 < other.0 {
                    let depth = (free(board) - free(position)) / 2;
                    let counts = margins.entry([depth, (other.0 - one.0) as usize]).or_default();
                    *counts = [counts[0] + 1, counts[1] + usize::from(is_worse)];
                }
            }
            lists += usize::from(!deleted.is_empty());
            right += usize::from(deleted.iter().min() > moves.iter().map(|it| &it.0).min());
        }
        let rows =
            |name| table("domineering", json!({"boards": [text(board)], "rule": rule}), name);
        let score = [rule.into(), lists.to_string(), right.to_string()];
        assert!(rows("rules").iter().any(|row| row[1..] == score), "{} {score:?}", text(board));
        let wrong =
            margins.iter().flat_map(|(key, counts)| vec![key.map(|it| it.to_string()); counts[1]]);
        let mut listed =
            Vec::from_iter(rows("wrong-pairs").iter().map(|it| [it[1].clone(), it[2].clone()]));
        listed.sort();
        assert_eq!(listed, Vec::from_iter(wrong));
        let plain = margins
            .iter()
            .map(|(key, counts)| Vec::from_iter(key.iter().chain(counts).map(usize::to_string)));
        assert!(
            rows("margins").iter().map(|row| row[1..].to_vec()).eq(plain),
            "{} {rule}",
            text(board)
        );
    }
}

#[test]
fn the_usual_rule_and_list_leave_the_sweep_and_its_keys_as_they_were() {
    let given =
        json!({"boards": ["2x3"], "rule": "Fewest replies", "list": 10, "no_values": false});
    let (sweep, mut store) =
        (catalog().sweep("domineering", &given).unwrap(), MemoryStore::default());
    assert_eq!(sweep.parameters(), json!({"boards": ["2x3"]}));
    store
        .run(&catalog(), &*sweep, &["margins".into()], &Budget::unlimited(), |it| it.units)
        .unwrap();
    let keys = store.keys_with_prefix("domineering-margins");
    assert_eq!(keys[0].as_str(), r#"domineering-margins/v1/{"board":"2x3"}"#);

    let sweep = catalog().sweep("forms", &json!({"game": "domineering", "board": "2x3"})).unwrap();
    store.run(&catalog(), &*sweep, &[], &Budget::unlimited(), |it| it.units).unwrap();
    let keys = store.keys_with_prefix("forms");
    assert_eq!(keys[0].as_str(), r#"forms-summary/v1/{"domineering":{"board":"2x3"}}"#);
}
