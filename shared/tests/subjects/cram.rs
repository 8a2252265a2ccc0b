//! Cram, against the definition.

use std::collections::HashMap;

use gamesweep_shared::budget::{Budget, Stop};
use gamesweep_shared::cram::{self, Error, Play, Sum};

use crate::twins::cram::{self as plain, random_grid};

fn value(text: &str, play: Play, budget: &Budget) -> Result<u32, Error> {
    cram::value(&text.parse().unwrap(), play, budget)
}

#[test]
fn a_winding_path_is_a_strip() {
    let budget = Budget::unlimited();
    for (rows, columns) in [(7, 9), (7, 10), (9, 9), (11, 11), (9, 14), (3, 42), (5, 25)] {
        let row = |row| match row % 4 {
            1 => "#".repeat(columns - 1) + ".",
            3 => ".".to_owned() + &"#".repeat(columns - 1),
            _ => ".".repeat(columns),
        };
        let path = (0..rows).map(row).collect::<Vec<_>>().join("|");
        let strip = format!("1x{}", path.matches('.').count());
        assert_eq!(value(&path, Play::Normal, &budget), value(&strip, Play::Normal, &budget));
    }
}

#[test]
fn values_and_winning_moves_are_those_of_plain_search() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let sizes =
            [&[(4, 5)][..], &[(2, 9)], &[(6, 3)], &[(3, 3), (2, 5)], &[(1, 6), (2, 3), (3, 2)]];
        let sizes = sizes[random.usize(..sizes.len())].iter();
        let grids: Vec<_> =
            sizes.map(|size| random_grid(&mut random, size.0, size.1, 80)).collect();
        let sum: Sum = grids.join("+").parse().unwrap();
        for play in [Play::Normal, Play::Misere] {
            let analysis = cram::analyse(&sum, play, &Budget::unlimited()).unwrap();
            let (free, mut known) = (plain::points(sum.boards()), HashMap::new());
            assert_eq!(analysis.value, plain::value(&free, play, &mut known), "{sum} {play:?}");
            let options = plain::options(&free).into_iter();
            let winning = options.filter(|(_, rest)| known[rest] == 0).map(|(cells, _)| cells);
            let found = analysis.winning_moves.iter().map(|it| {
                it.cells.map(|(y, x)| (it.board as i32 * plain::SPACING + y as i32, x as i32))
            });
            assert_eq!(Vec::from_iter(found), Vec::from_iter(winning), "{sum} {play:?}");
        }
    }
}

/// Each starts as one region whose bounding box has more than 64 cells.
#[test]
fn sprawling_regions_are_solved_as_by_plain_search() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..40 {
        let (rows, columns) = [(8, 9), (9, 9), (10, 7), (6, 11)][random.usize(..4)];
        let mut grid = vec![vec!['#'; columns]; rows];
        let (mut row, mut column) = (0, 0);
        while row < rows && column < columns {
            grid[row][column] = '.';
            if random.u32(..5) == 0 {
                grid[row.saturating_sub(1)][column] = '.';
            }
            match column + 1 == columns || row + 1 < rows && random.bool() {
                true => row += 1,
                false => column += 1,
            }
        }
        let rows: Vec<String> = grid.into_iter().map(String::from_iter).collect();
        let sum: Sum = rows.join("|").parse().unwrap();
        for play in [Play::Normal, Play::Misere] {
            let plain = plain::value(&plain::points(sum.boards()), play, &mut HashMap::new());
            assert_eq!(cram::value(&sum, play, &Budget::unlimited()), Ok(plain), "{sum}");
        }
    }
}

#[test]
fn with_less_memory_the_solver_is_slower_and_never_wrong() {
    for (board, play, memory) in [("3x13", Play::Normal, 150_000), ("5x6", Play::Misere, 200_000)] {
        let (ample, scant) = (Budget::unlimited(), Budget::with_memory(memory));
        assert_eq!(value(board, play, &scant).unwrap(), value(board, play, &ample).unwrap());
        assert!(scant.progress() > ample.progress(), "{board} never filled the table");
        assert_eq!(scant.memory_used(), 0);
    }
    let refusal = value("4x5", Play::Normal, &Budget::with_memory(1000));
    assert!(matches!(refusal, Err(Error::Stopped(Stop::OutOfMemory { .. }))));
}

#[test]
fn a_hopeless_search_can_be_cancelled() {
    for play in [Play::Normal, Play::Misere] {
        let budget = Budget::unlimited();
        std::thread::scope(|scope| {
            let search = scope.spawn(|| value("11x11", play, &budget));
            while budget.progress() < 10_000 && !search.is_finished() {
                std::thread::yield_now();
            }
            budget.cancel();
            assert_eq!(search.join().unwrap(), Err(Error::Stopped(Stop::Cancelled)));
        });
    }
}
