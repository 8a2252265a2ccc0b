//! The check of proposals, against searches written from the rules.

use std::collections::HashMap;

use gamesweep_shared::budget::{Budget, Stop};
use gamesweep_shared::sums::{self, Error, Move, Proposal, Ruleset, Sums};

/// Heaps with their caps, the heap in which the reply must be, and whether the pass is left.
type Position = (Vec<(u32, u32)>, Option<usize>, bool);

/// The mex over a position's options, and whether the mover wins.
fn solve(
    name: &str,
    position: &Position,
    known: &mut HashMap<Position, (u32, bool)>,
) -> (u32, bool) {
    if let Some(&solution) = known.get(position) {
        return solution;
    }
    let (heaps, forced, has_pass) = position;
    let mut options = Vec::new();
    if *has_pass && (name == "free-pass" || heaps.iter().any(|heap| heap.0 > 0)) {
        options.push(((heaps.clone(), None, false), false));
    }
    for (place, &(heap, cap)) in heaps.iter().enumerate() {
        for take in (1..=heap).filter(|_| forced.is_none_or(|forced| forced == place)) {
            let mut after = heaps.clone();
            after[place].0 -= take;
            if name == "top-entails" {
                options.extend((take == 1).then(|| ((after.clone(), Some(place), false), false)));
                after.push((take, 0));
                after.sort();
                options.extend((take < heap).then_some(((after, None, false), false)));
            } else if !name.starts_with("fibonacci") {
                options.push(((after, None, *has_pass), name == "capture" && take == heap));
            } else if take <= cap {
                let capped = if name.ends_with("cap") { 0..heaps.len() } else { place..place + 1 };
                after[capped].iter_mut().for_each(|heap| heap.1 = 2 * take);
                options.push(((after, None, false), false));
            }
        }
    }
    let solved: Vec<_> =
        options.iter().map(|(to, keeps)| (solve(name, to, known), *keeps)).collect();
    let mex = (0..).find(|&value| solved.iter().all(|(it, _)| it.0 != value)).unwrap();
    let solution = (mex, solved.iter().any(|&((_, wins), keeps)| wins == keeps));
    known.insert(position.clone(), solution);
    solution
}

#[test]
fn wrong_sums_are_those_that_a_plain_search_finds() {
    let mut sums: Vec<Vec<u32>> =
        (0..9 * 9 * 9).map(|it| vec![it / 81, it / 9 % 9, it % 9]).collect();
    sums.retain(|sum| sum.is_sorted());
    sums.iter_mut().for_each(|sum| sum.retain(|&heap| heap > 0));
    sums.sort_by_key(|sum| (sum.iter().sum::<u32>(), sum.len(), sum.clone()));
    for ruleset in Ruleset::all() {
        let (name, mut known) = (ruleset.to_string(), HashMap::new());
        let (has_pass, has_caps) = (name.ends_with("pass"), name.starts_with("fibonacci"));
        let mut search = |heaps: &[u32]| {
            let heaps = heaps.iter().map(|&it| (it, if has_caps { it - 1 } else { 0 })).collect();
            solve(&name, &(heaps, None, has_pass), &mut known)
        };
        let as_nim = has_pass || name == "fibonacci-heap";
        let worths: Vec<_> =
            (1..=8).map(|heap| if as_nim { heap } else { search(&[heap]).0 }).collect();
        if ruleset == Ruleset::TopEntails {
            assert_eq!(worths, [1, 0, 1, 2, 0, 2, 1, 2]);
        }
        let recipe = |sum: &[u32]| {
            sum.iter().fold(has_pass.into(), |xor: u32, &it| xor ^ worths[it as usize - 1])
        };
        let outcomes: Vec<_> = sums.iter().filter(|it| (recipe(it) != 0) != search(it).1).collect();
        let values: Vec<_> = sums.iter().filter(|it| recipe(it) != search(it).0).collect();

        let report = ruleset.check(Sums::at_most(3, 8).unwrap(), &Budget::unlimited()).unwrap();
        assert_eq!(report.sums, sums.len() as u64);
        for (wrong, plain) in
            [(Some(report.wrong_outcomes), outcomes), (report.wrong_values, values)]
        {
            let found = wrong.map(|wrong| (wrong.count as usize, wrong.smallest));
            let plain = (plain.len(), plain.first().map(|&it| it.clone()));
            assert!(found == Some(plain) || (found.is_none() && name == "capture"), "{name}");
        }
    }
}

/// Take one coin, with a fault of the user's.
enum Faulty {
    WrongWorth,
    Endless,
}

impl Proposal for Faulty {
    type Component = u32;
    type Carried = u32;

    fn start(&self, heaps: &[u32]) -> Vec<u32> {
        heaps.to_vec()
    }

    fn carried(&self, &heap: &u32) -> u32 {
        heap
    }

    fn moves(&self, &heap: &u32, others: &[u32], play: &mut dyn FnMut(Move<u32>)) {
        match (heap, self) {
            (0, Self::Endless) => play(Move::new(&[1], others)),
            (0, _) => {}
            _ => play(Move::new(&[heap - 1], others)),
        }
    }

    fn worth(&self, &heap: &u32) -> Option<u32> {
        Some(heap)
    }
}

#[test]
fn a_proposal_that_passes_every_clause_and_is_wrong_is_an_error() {
    let (sums, budget) = (Sums::at_most(1, 10_000).unwrap(), Budget::unlimited());
    assert_eq!(
        sums::check(&Faulty::WrongWorth, sums, sums, &budget),
        Err(Error::WrongAnyway(vec![2]))
    );
    assert_eq!(sums::check(&Faulty::Endless, sums, sums, &budget), Err(Error::Endless("1".into())));
}

#[test]
fn a_search_can_run_out_of_memory() {
    let report =
        Ruleset::TopEntails.check(Sums::at_most(2, 99).unwrap(), &Budget::with_memory(1 << 20));
    assert!(matches!(report, Err(Error::Stopped(Stop::OutOfMemory { .. }))));
}
