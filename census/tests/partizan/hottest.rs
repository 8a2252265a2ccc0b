//! The hottest positions, against a visit to every set of cells.

use std::collections::{BTreeSet, HashMap};

use serde_json::json;

use crate::grids::{Grid, Search, text};
use crate::measures::{Measures, float};
use crate::{known, refusal, store, table, table_however_cut};

type Cells = BTreeSet<(i32, i32)>;

fn cells(position: &str) -> Cells {
    if let Some((rows, columns)) = position.split_once('x') {
        let row = ".".repeat(columns.parse().unwrap());
        return cells(&vec![row; rows.parse().unwrap()].join("|"));
    }
    let rows = (0..).zip(position.split('|'));
    rows.flat_map(|(row, it)| it.match_indices('.').map(move |it| (row, it.0 as i32))).collect()
}

/// The least of the eight images, in the corner.
fn name(cells: &Cells) -> Cells {
    let image = |image: i32| {
        let turn = |(row, column): (i32, i32), _| (column, -row);
        let moved = cells
            .iter()
            .map(|&(row, it)| (0..image / 2).fold((row, it * (1 - image % 2 * 2)), turn));
        let (top, left) = moved.clone().reduce(|a, b| (a.0.min(b.0), a.1.min(b.1))).unwrap();
        moved.map(|(row, column)| (row - top, column - left)).collect()
    };
    (0..8).map(image).min().unwrap()
}

/// Every connected set, grown from single cells.
fn connected_sets(board: &Cells) -> BTreeSet<Cells> {
    let (mut seen, mut unseen) =
        (BTreeSet::new(), Vec::from_iter(board.iter().map(|&it| Cells::from([it]))));
    while let Some(set) = unseen.pop() {
        let beside =
            set.iter().flat_map(|&(r, c)| [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]);
        for cell in beside.filter(|cell| board.contains(cell) && !set.contains(cell)) {
            let larger = Cells::from_iter(set.iter().copied().chain([cell]));
            unseen.extend(seen.insert(larger.clone()).then_some(larger));
        }
        seen.insert(set);
    }
    seen.iter().map(name).collect()
}

fn grid(cells: &Cells) -> Grid {
    let (rows, columns) = cells.iter().fold((0, 0), |a, b| (a.0.max(b.0), a.1.max(b.1)));
    (0..=rows).map(|row| (0..=columns).map(|it| cells.contains(&(row, it))).collect()).collect()
}

#[test]
fn the_list_agrees_with_a_visit_to_every_connected_set() {
    let (mut search, mut twin) = (Search(store(), HashMap::new()), Measures::default());
    // The last two are large enough for bounds.
    let holed = [
        "#..|...|.#.|..#",
        "##.#.#|##...#|....##|#...#.|..####",
        "#.#.|#...|..##|#...|#.#.|#..#|##..",
    ];
    for board in ["1x1", "1x12", "5x2", "3x3", "3x4", "4x3"].into_iter().chain(holed) {
        let mut plain = Vec::new();
        for set in connected_sets(&cells(board)) {
            let value = search.value(&grid(&set));
            plain.push((twin.thermograph(&mut search.0, value).temperature, set));
        }
        plain.sort_by(|one, other| other.0.total_cmp(&one.0));
        for list in [1, 7, 100_000] {
            let rows = table_however_cut(
                "domineering",
                json!({"boards": [board], "list": list}),
                "hottest",
            );
            let floor = plain[list.min(plain.len()) - 1].0;
            let wanted = plain.iter().take_while(|it| it.0 >= floor);
            assert!(
                rows.iter().map(|row| float(&row[2])).eq(wanted.clone().map(|it| Some(it.0))),
                "{board}"
            );
            let found: HashMap<_, _> =
                rows.iter().map(|row| (name(&cells(&row[1])), &row[2])).collect();
            for (temperature, set) in wanted {
                assert_eq!(
                    found.get(set).and_then(|it| float(it)),
                    Some(*temperature),
                    "{}",
                    text(&grid(set))
                );
            }
        }
    }
}

#[test]
fn five_by_five_is_as_cgt_tools_finds_it() {
    let known = known(include_str!("../../../tests/known/domineering_hottest.csv"));
    let list: u64 = known.iter().map(|row| row[1].parse::<u64>().unwrap()).sum();
    let rows = table(
        "domineering",
        json!({"boards": ["5x5"], "list": list, "no_values": true}),
        "hottest",
    );
    let ties = rows.chunk_by(|one, other| one[2] == other[2]);
    assert_eq!(
        Vec::from_iter(ties.map(|tie| vec![tie[0][2].clone(), tie.len().to_string()])),
        known
    );
}

#[test]
fn the_length_of_the_list_is_checked() {
    assert!(refusal("domineering", json!({"boards": ["2x2"], "list": 0})).contains("--list 0"));
}
