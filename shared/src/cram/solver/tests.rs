use std::collections::HashMap;

use fastrand::Rng;

use super::knowledge::Knowledge;
use super::*;
use crate::cpu::{Cpu, Portable};
use crate::cram::Sum;
use crate::cram::shape::Shape;

#[test]
fn a_table_never_answers_for_another_shape() {
    for (width, height, memory) in [(8, 8, 3 << 20), (8, 8, 64 << 20), (8, 16, 64 << 20)] {
        let (budget, mut random) = (Budget::with_memory(memory), Rng::with_seed(4));
        let (table, area) = (NimberTable::new(&budget).unwrap(), u32::from(width * height));
        let mut view = table.view(area, &budget).unwrap();
        // The shapes differ mostly in the bits that an entry does not hold.
        let mut shape = || {
            let cells = random.u128(..1 << 16) << (area - 16) | random.u128(1..16);
            Shape { width, height, is_centred: false, cells }
        };
        let mut stored = HashMap::new();
        for count in 0..200_000 {
            let shape = shape();
            view.put(shape, Knowledge::exactly(*stored.entry(shape).or_insert(count % 61)), 1);
            if count % 1000 == 0 {
                table.refresh(&mut view, &budget).unwrap();
            }
        }
        let mut hits = 0;
        for shape in (0..100_000).map(|_| shape()) {
            if let Some(value) = view.get(shape).value() {
                assert_eq!(Some(&value), stored.get(&shape));
                hits += 1;
            }
        }
        assert!(hits > 10_000 && budget.memory_used() <= memory, "{hits}");
    }
}

fn position(text: &str, play: Play) -> Position {
    Position::of(text.parse::<Sum>().unwrap().boards(), play).unwrap()
}

/// Some nimbers, each with the visits so far.
fn search(cpu: impl Cpu) -> [(u32, u64); 5] {
    let budget = Budget::unlimited();
    let (table, mut monitor) = (NimberTable::new(&budget).unwrap(), Monitor::new(&budget, None));
    ["3x8", "4x5", "5x5", "2x11", "1x70"].map(|text| {
        let regions = position(text, Play::Normal).regions;
        (Search::run(&regions, None, &table, &mut monitor, cpu).unwrap().unwrap(), monitor.visits())
    })
}

/// Every instruction set compiles this same code, so any machine tests its logic.
#[test]
fn the_portable_search_finds_the_known_nimbers() {
    assert_eq!(search(Portable).map(|it| it.0)[..3], [3, 2, 0]);
}

#[test]
#[cfg(target_arch = "x86_64")]
#[cfg_attr(not(host_has = "avx2"), ignore = "this processor lacks AVX2")]
fn avx2_makes_the_same_search() {
    assert_eq!(search(pulp::x86::V3::try_new().unwrap()), search(Portable));
}

#[test]
#[cfg(target_arch = "x86_64")]
#[cfg_attr(not(host_has = "avx512"), ignore = "this processor lacks AVX-512")]
fn avx512_makes_the_same_search() {
    assert_eq!(search(pulp::x86::V4::try_new().unwrap()), search(Portable));
}

#[test]
fn facts_save_another_solver_most_of_the_work() {
    for play in [Play::Normal, Play::Misere] {
        let (budget, position) = (Budget::unlimited(), position("3x9", play));
        let mut all = Facts::default();
        let mut listener = |facts: &mut Vec<u8>, _| {
            all.0.append(facts);
            Ok(8)
        };
        let mut monitor = Monitor::new(&budget, Some(&mut listener));
        assert_eq!(Solver::new(play, &budget).unwrap().value(&position, &mut monitor), Ok(1));
        let visits = monitor.visits();

        // As after a crash: the last facts are lost, and one is cut short.
        all.0.truncate(all.0.len() * 9 / 10);
        let (other, mut monitor) =
            (Solver::new(play, &budget).unwrap(), Monitor::new(&budget, None));
        other.learn(&all, &budget).unwrap();
        assert_eq!(other.value(&position, &mut monitor), Ok(1));
        assert!(monitor.visits() < visits / 2, "{} of {visits}", monitor.visits());

        let mut random = Rng::with_seed(5);
        for _ in 0..2000 {
            let noise = Facts((0..40).map(|_| random.u8(..) >> random.u8(..8)).collect());
            assert_eq!(other.learn(&noise, &budget), Ok(()));
        }
    }
}
