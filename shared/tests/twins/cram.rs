//! Cram from the definition: a position is a list of points, and nothing is simplified.

use std::collections::{BTreeSet, HashMap, HashSet};

use gamesweep_shared::cram::{Board, Play};

pub type Point = (i32, i32);
/// In order.
pub type Points = Vec<Point>;

/// Far enough apart that no two boards touch.
pub const SPACING: i32 = 200;

pub fn points(boards: &[Board]) -> Points {
    let mut points = Vec::new();
    for (top, board) in (0..).step_by(SPACING as usize).zip(boards) {
        for row in 0..board.rows() {
            let free = (0..board.columns()).filter(|&column| board.is_free(row, column));
            points.extend(free.map(|column| (top + row as i32, column as i32)));
        }
    }
    points
}

/// Each move, with what it leaves.
pub fn options(free: &Points) -> Vec<([Point; 2], Points)> {
    let pairs = free.iter().flat_map(|&(y, x)| [[(y, x), (y, x + 1)], [(y, x), (y + 1, x)]]);
    let rest = |pair: [Point; 2]| free.iter().copied().filter(|it| !pair.contains(it)).collect();
    pairs.filter(|pair| free.contains(&pair[1])).map(|pair| (pair, rest(pair))).collect()
}

pub fn value(free: &Points, play: Play, known: &mut HashMap<Points, u32>) -> u32 {
    if let Some(&value) = known.get(free) {
        return value;
    }
    let values: Vec<u32> = options(free).iter().map(|(_, rest)| value(rest, play, known)).collect();
    let mex = (0..).find(|value| !values.contains(value)).unwrap();
    let value = if values.is_empty() && play == Play::Misere { 1 } else { mex };
    known.insert(free.clone(), value);
    value
}

pub fn reachable(start: Points) -> HashSet<Points> {
    let (mut seen, mut waiting) = (HashSet::new(), vec![start]);
    while let Some(free) = waiting.pop() {
        if seen.insert(free.clone()) {
            waiting.extend(options(&free).into_iter().map(|(_, rest)| rest));
        }
    }
    seen
}

/// The least image under translation and the eight symmetries.
pub fn shape(points: &Points) -> Points {
    let image = |symmetry: u32| {
        let flip =
            |bit: u32, coordinate: i32| if symmetry & bit == 0 { coordinate } else { -coordinate };
        let turned = points.iter().map(|&(y, x)| if symmetry & 4 == 0 { (y, x) } else { (x, y) });
        let image: BTreeSet<Point> = turned.map(|(y, x)| (flip(1, y), flip(2, x))).collect();
        let (top, left) = image.first().copied().unwrap_or_default();
        image.iter().map(|(y, x)| (y - top, x - left)).collect()
    };
    (0..8).map(image).min().unwrap()
}

pub fn pieces(points: &Points) -> Vec<Points> {
    let mut pieces: Vec<Points> = Vec::new();
    for &(y, x) in points {
        let touches =
            |piece: &mut Points| piece.iter().any(|it| (it.0 - y).abs() + (it.1 - x).abs() == 1);
        let joined = pieces.extract_if(.., touches).flatten().chain([(y, x)]).collect();
        pieces.push(joined);
    }
    pieces
}

/// A grid in which about `percent` of the cells are free.
pub fn random_grid(
    random: &mut fastrand::Rng,
    rows: usize,
    columns: usize,
    percent: u32,
) -> String {
    let mut cell = |_| if random.u32(..100) < percent { '.' } else { '#' };
    let rows: Vec<String> = (0..rows).map(|_| (0..columns).map(&mut cell).collect()).collect();
    rows.join("|")
}
