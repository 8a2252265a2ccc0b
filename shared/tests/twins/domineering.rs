//! Domineering by a search that knows no regions and no symmetry.

use std::collections::HashMap;

use fastrand::Rng;
use gamesweep_shared::partizan::{Form, Side, Value, Values};

/// Rows of cells, true where free.
pub type Grid = Vec<Vec<bool>>;

pub fn text(grid: &Grid) -> String {
    let row = |row: &Vec<bool>| row.iter().map(|&free| if free { '.' } else { '#' }).collect();
    grid.iter().map(row).collect::<Vec<String>>().join("|")
}

pub fn moves(grid: &Grid, side: Side) -> Vec<Grid> {
    let cells = (0..grid.len()).flat_map(|row| (0..grid[0].len()).map(move |it| (row, it)));
    let place = |(row, column): (usize, usize)| {
        let other = if side == Side::Left { (row + 1, column) } else { (row, column + 1) };
        (grid[row][column] && *grid.get(other.0)?.get(other.1)?).then(|| {
            let mut after = grid.clone();
            (after[row][column], after[other.0][other.1]) = (false, false);
            after
        })
    };
    cells.filter_map(place).collect()
}

pub struct Search(pub Values, pub HashMap<Grid, Value>);

impl Search {
    pub fn form(&mut self, grid: &Grid) -> Form {
        let [left, right]: [Vec<Value>; 2] =
            Side::BOTH.map(|side| moves(grid, side).iter().map(|it| self.value(it)).collect());
        Form::new(&left, &right)
    }

    pub fn value(&mut self, grid: &Grid) -> Value {
        if !self.1.contains_key(grid) {
            let form = self.form(grid);
            self.1.insert(grid.clone(), self.0.value(&form).unwrap());
        }
        self.1[grid]
    }
}

/// Full boards, and others with about `free` free cells. Many are too long for a square of 8.
pub fn boards(count: usize, free: usize) -> Vec<Grid> {
    let mut random = Rng::with_seed(0);
    let shapes =
        [(4, 4), (2, 9), (10, 2), (3, 5), (1, 13), (3, 9), (11, 1), (8, 3), (2, 8), (9, 3)];
    let mut boards: Vec<Grid> =
        [(3, 4), (4, 3), (1, 1), (1, 10)].map(|(rows, it)| vec![vec![true; it]; rows]).into();
    for (rows, columns) in shapes.into_iter().cycle().take(count) {
        let row = |_| (0..columns).map(|_| random.usize(..rows * columns) < free).collect();
        boards.push((0..rows).map(row).collect());
    }
    boards
}
