//! Domineering, against the definition.

use std::collections::HashMap;

use gamesweep_shared::budget::{Budget, Stop};
use gamesweep_shared::partizan::domineering::Solver;
use gamesweep_shared::partizan::{Error, Notation};

use crate::store;
use crate::twins::domineering::{Search, boards, text};

#[test]
fn values_agree_with_a_plain_search() {
    let (mut solver, mut search) =
        (Solver::new(&Budget::unlimited()).unwrap(), Search(store(), HashMap::new()));
    let mut far_corner = vec![vec![false; 64]; 2];
    far_corner.iter_mut().for_each(|row| row[55..].fill(true));
    let mut cross = vec![vec![false; 11]; 11];
    (1..11).for_each(|it| (cross[it][9], cross[8][it]) = (true, true));
    for grid in boards(120, 17).into_iter().chain([far_corner, cross]) {
        let (fast, plain) =
            (solver.value(&text(&grid).parse().unwrap()).unwrap(), search.value(&grid));
        let fast = solver.values().print(fast, Notation::Braces);
        assert_eq!(fast, search.0.print(plain, Notation::Braces), "{}", text(&grid));
    }
}

#[test]
fn a_board_that_is_too_large_runs_out_of_budget() {
    for board in ["8x8", "11x11", "2x64"] {
        let value =
            Solver::new(&Budget::with_memory(1 << 20)).unwrap().value(&board.parse().unwrap());
        assert!(matches!(value, Err(Error::Stopped(Stop::OutOfMemory { .. }))), "{board}");
    }
}
