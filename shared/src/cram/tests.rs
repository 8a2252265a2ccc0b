//! Simplifications and shapes, each against the definition.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;

use super::frame::{FIRST_COLUMN, Frame};
use super::shape::Shape;
use super::{Play, lanes};

/// Cram on a graph, from the definition. An edge is a set of two cells.
fn plain_value(edges: &[u128], play: Play, known: &mut HashMap<Vec<u128>, u32>) -> u32 {
    if edges.is_empty() {
        return (play == Play::Misere).into();
    }
    if let Some(&value) = known.get(edges) {
        return value;
    }
    let rest = |played: u128| edges.iter().copied().filter(move |edge| edge & played == 0);
    let values: Vec<u32> =
        edges.iter().map(|&edge| plain_value(&Vec::from_iter(rest(edge)), play, known)).collect();
    let value = (0..).find(|value| !values.contains(value)).unwrap();
    known.insert(edges.to_vec(), value);
    value
}

fn edges(cells: u128, joined: u128, width: u32) -> Vec<u128> {
    let across = (0..127).filter(|cell| joined >> cell & 1 == 1).map(|cell| 3 << cell);
    let down = (0..128 - width).map(|cell| (1 | 1 << width) << cell);
    across.chain(down).filter(|edge| edge & !cells == 0).collect()
}

fn random_cells(random: &mut Rng, area: u32, percent: u32) -> u128 {
    (0..area).filter(|_| random.u32(..100) < percent).map(|cell| 1 << cell).sum()
}

#[test]
fn each_simplification_keeps_both_values() {
    let mut random = Rng::with_seed(1);
    // How often cells were dropped that were lone, leaves or neither, and how often edges were.
    let mut uses = [0; 4];
    for _ in 0..1500 {
        let width = random.u32(2..=5);
        let (frame, cells) = (Frame::new(width), random_cells(&mut random, 16 / width * width, 70));
        let (simple, before) = (frame.simplify(cells), edges(cells, frame.moves(cells).0, width));
        for cell in (0..16).map(|cell| 1 << cell).filter(|cell| cell & cells & !simple.cells != 0) {
            uses[before.iter().filter(|&edge| edge & cell != 0).count().min(2)] += 1;
        }
        uses[3] += usize::from(simple.joined != frame.moves(simple.cells).0);
        // The pieces are laid apart, each with all the edges that its cells have.
        let pieces = frame.pieces(simple.cells, simple.joined);
        let apart: Vec<_> = pieces.flat_map(|it| edges(it, frame.moves(it).0, width)).collect();
        for play in [Play::Normal, Play::Misere] {
            let value = |edges: &[u128]| plain_value(edges, play, &mut HashMap::new());
            let expected = value(&before);
            assert_eq!(value(&edges(simple.cells, simple.joined, width)), expected, "{cells:b}");
            assert_eq!(value(&apart), expected, "{cells:b} in rows of {width}");
        }
    }
    assert!(uses.iter().all(|&uses| uses > 50), "{uses:?}");
}

#[test]
fn a_region_that_is_won_by_mirroring_has_nimber_zero() {
    let (mut random, mut mirrored) = (Rng::with_seed(2), 0);
    for _ in 0..1000 {
        let (width, height) = (random.u32(1..=4), random.u32(2..=5));
        let half = random_cells(&mut random, width * height, 50) | 1;
        let cells = half | half.reverse_bits() >> (128 - width * height);
        let frame = Frame::new(width);
        if frame.shape(cells).is_won_by_mirroring() {
            let edges = edges(cells, frame.moves(cells).0, width);
            assert_eq!(plain_value(&edges, Play::Normal, &mut HashMap::new()), 0, "{cells:b}");
            mirrored += 1;
        }
    }
    assert!(mirrored > 200);
}

/// The least of the eight images that are no wider than tall, cell by cell.
fn plain_shape(cells: u128, stride: i32) -> (u8, u8, u128) {
    let mut points: Vec<_> = (0..128)
        .filter(|cell| cells >> cell & 1 == 1)
        .map(|it| (it % stride, it / stride))
        .collect();
    let mut images = BTreeSet::new();
    for step in 0..8 {
        points
            .iter_mut()
            .for_each(|it| *it = if step % 2 == 0 { (it.1, it.0) } else { (-it.0, it.1) });
        let (xs, ys): (BTreeSet<i32>, BTreeSet<i32>) = points.iter().copied().unzip();
        let (left, top) = (xs.first().unwrap(), ys.first().unwrap());
        let (width, height) = (xs.last().unwrap() - left + 1, ys.last().unwrap() - top + 1);
        let cells = points.iter().map(|(x, y)| 1 << ((y - top) * width + x - left)).sum();
        images.insert((width as u8, height as u8, cells));
    }
    images.pop_first().unwrap()
}

#[test]
fn both_ways_to_a_shape_give_the_least_image() {
    let mut random = Rng::with_seed(3);
    for _ in 0..20_000 {
        let (stride, bits) = (random.u32(1..=11), if random.bool() { 64 } else { 128 });
        let (rows, percent) = (random.u32(1..=bits / stride), random.u32(5..100));
        let columns = FIRST_COLUMN[stride as usize].wrapping_mul(random.u128(1..1 << stride));
        let cells = random_cells(&mut random, rows * stride, percent) & columns;
        let cells = cells << (random.u32(..=bits / stride - rows) * stride);
        if cells == 0 {
            continue;
        }
        let shape = Frame::new(stride).shape(cells);
        assert_eq!((shape.width, shape.height, shape.cells), plain_shape(cells, stride as i32));
        assert_eq!(Shape::of(shape.board()), Some(shape));
        let mut bytes = Vec::new();
        shape.write(&mut bytes);
        assert_eq!(Shape::read(&mut &bytes[..]), Some(shape));
        if bits == 64 && stride <= 8 {
            let (cells, sides) = lanes::shape(stride.into(), cells as u64);
            assert_eq!(lanes::unpack(cells, sides).cast(), shape);
        }
    }
}
