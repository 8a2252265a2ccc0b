//! The search against the definition, and against itself under other limits.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use gamesweep_shared::budget::Budget;
use gamesweep_shared::octal::quotient::{self, Ending, IDENTITY, Solution, Words};
use gamesweep_shared::octal::{self, Analysis, Error, Heaps, Outcome};

use crate::search;
use crate::twins::octal::{self as twin, Twin, random_code};
use crate::twins::presented::Presented;

fn is_p(solution: &Solution, position: &[u64]) -> bool {
    let words = Words::new(&solution.monoid).unwrap();
    let beside = |image, &heap| words.times(image, solution.value(heap).unwrap());
    solution.monoid.is_p[usize::from(position.iter().fold(IDENTITY, beside))]
}

#[test]
fn a_quotient_has_the_classes_and_outcomes_of_the_definition() {
    let (mut random, mut whole) = (Rng::with_seed(2), 0);
    for _ in 0..60 {
        let code = random_code(&mut random);
        let (found, mut twin) = (search(&code, 4, 100_000), Twin::new(&code));
        let words = Words::new(&found.monoid).unwrap();
        let classes = twin.classes(found.heap(), 4, 3);
        let mut class_of = HashMap::new();
        for (class, members) in classes.iter().enumerate() {
            for position in members {
                assert_eq!(is_p(&found, position), twin.is_misere_p(position), "{code}");
                let beside = |image, &heap| words.times(image, found.value(heap).unwrap());
                let image = position.iter().fold(IDENTITY, beside);
                assert_eq!(*class_of.entry(image).or_insert(class), class, "{code}");
            }
        }
        whole += usize::from(classes.len() == found.monoid.order());
    }
    assert!(whole >= 55, "only {whole} closures are the whole quotient");
}

#[test]
fn random_games_pass_the_checker_and_agree_with_the_plain_diagram() {
    let (mut random, budget, mut solved) = (Rng::with_seed(3), Budget::unlimited(), 0);
    for _ in 0..150 {
        let code = random_code(&mut random);
        let (game, found) = (code.parse().unwrap(), search(&code, 300, 150_000));
        assert_eq!(quotient::check(&game, &found, &budget), Ok(()), "{code}");
        solved += usize::from(matches!(found.ending, Ending::Solved { .. }));
        let plain = octal::quotients(&game, found.heap().min(16), &budget).unwrap();
        for (heap, plain) in (1..).zip(plain) {
            let step = found.steps.iter().rfind(|step| step.heap <= heap);
            let size = step.map_or((1, 0), |step| (step.order, step.p_portion));
            assert_eq!(size, (plain.order, plain.p_portion), "{code} at {heap}");
        }
        if found.monoid.order() <= 150 {
            let words = Words::new(&found.monoid).unwrap();
            let presentation = words.presentation(&quotient::relations(&words, &budget).unwrap());
            let values: Vec<_> = found.values[1..].iter().map(|&it| words.name(it)).collect();
            let row = [code.clone(), presentation, String::new(), values.join(" ")];
            assert_eq!(Presented::new(&row).order(), found.monoid.order(), "{code}");
        }
    }
    assert!(solved > 20, "{solved}");
}

#[test]
fn less_effort_stops_sooner_on_the_same_path_and_its_floor_is_true() {
    let (mut random, mut floors) = (Rng::with_seed(4), 0);
    let famous = ["0.137", "0.77", "0.644", "0.16", "4.7"].map(String::from);
    let others: Vec<_> = (0..40).map(|_| random_code(&mut random)).collect();
    for code in famous.into_iter().chain(others) {
        let far = search(&code, 400, 400_000);
        for steps in (0..10).map(|_| random.u64(..400_000) >> random.u8(..10)) {
            let near = search(&code, 400, steps);
            let Ending::Limit { next_order_at_least } = near.ending else {
                assert_eq!(near, far, "{code}");
                continue;
            };
            assert!(far.steps.starts_with(&near.steps) && near.heap() <= far.heap(), "{code}");
            if near.heap() < far.heap() {
                let next = far.steps.iter().rfind(|step| step.heap <= near.heap() + 1);
                assert!(next_order_at_least <= next.map_or(1, |step| step.order), "{code}");
                floors += usize::from(next_order_at_least > near.monoid.order() as u64 + 1);
            }
        }
    }
    assert!(floors > 20, "{floors}");
}

fn play(code: &str, position: &Heaps) -> Analysis {
    octal::misere_play(&code.parse().unwrap(), position, &Budget::unlimited()).unwrap()
}

#[test]
fn moves_from_a_quotient_are_those_of_the_definition() {
    let mut random = Rng::with_seed(5);
    for code in ["0.77", "0.137", "0.123", "0.71", "4.7", "0.3122", "0.15"] {
        let mut twin = Twin::new(code);
        for _ in 0..if code == "0.3122" { 1 } else { 8 } {
            // Too many counters for the direct search, and few enough kinds of heap for the twin.
            let mut sizes: Vec<u64> = (0..3).map(|_| random.u64(3..=8)).collect();
            sizes.extend(vec![1; random.usize(32..=33)]);
            let position = Heaps::from_iter(sizes);
            let (analysis, sizes) = (play(code, &position), position.sizes());
            assert_eq!(analysis.outcome == Outcome::P, twin.is_misere_p(sizes), "{code}");
            let winning = twin.moves(sizes).into_iter().filter(|it| twin.is_misere_p(&it.2));
            let expected: BTreeSet<_> =
                winning.map(|(heap, left, _)| format!("{heap}->{}", twin::name(&left))).collect();
            let moves = analysis.winning_moves.iter().map(ToString::to_string);
            assert_eq!(moves.collect::<BTreeSet<_>>(), expected, "{position} in {code}");
        }
    }
}

#[test]
fn a_period_hides_no_winning_move() {
    let mut random = Rng::with_seed(6);
    for code in ["0.77", "0.53", "0.152", "0.123", "0.72"] {
        let (found, twin) = (search(code, 1000, 1_000_000), Twin::new(code));
        for _ in 0..10 {
            let position: Heaps = (0..2).map(|_| random.u64(1..=700)).collect();
            let moves = twin.moves(position.sizes());
            let winning = moves.iter().filter(|(.., after)| is_p(&found, after)).count();
            let analysis = play(code, &position);
            assert_eq!(analysis.outcome == Outcome::P, winning == 0, "{position} in {code}");
            assert_eq!(analysis.winning_moves.len(), winning.min(100), "{position} in {code}");
            assert_eq!(analysis.more_moves, winning > 100);
        }
    }
}

#[test]
fn a_solved_game_is_played_at_any_size() {
    let position: Heaps = [1_000_000, 2_000_003, u64::MAX].into_iter().collect();
    let analysis = play("kayles", &position);
    assert!(analysis.outcome == Outcome::N && analysis.more_moves);
    for winning in &analysis.winning_moves[..5] {
        let others = position.sizes().iter().filter(|&&heap| heap != winning.heap);
        let after = others.chain(winning.leaves.sizes()).copied().collect();
        assert_eq!(play("kayles", &after).outcome, Outcome::P);
    }
    // Heaps of one are taken by turns, so an odd number is P.
    assert_eq!(play("dawson", &Heaps::from_iter([1; 1001])).outcome, Outcome::P);
    let refusal = octal::misere_play(&"dawson".parse().unwrap(), &position, &Budget::unlimited());
    assert!(matches!(refusal, Err(Error::Refused(cause)) if cause.contains("to heap 32")));
}

#[test]
fn quotients_have_the_steps_that_misere_solver_found() {
    let number = |cell: &str| cell.parse::<u64>().unwrap();
    let lines = include_str!("../../../tests/known/octal_quotients.csv").lines();
    for line in lines.filter(|line| !line.starts_with('#')).skip(1) {
        let record = Vec::from_iter(line.split(','));
        let to = number(record[2]).min(62);
        let found =
            octal::quotients(&record[0].parse().unwrap(), to, &Budget::unlimited()).unwrap();
        assert_eq!(found.len() as u64, to, "{}", record[0]);
        let (mut steps, mut order) = (Vec::new(), 1);
        for (heap, quotient) in (1..).zip(found) {
            if std::mem::replace(&mut order, quotient.order) != quotient.order {
                steps.push(format!("{heap}:{order}/{}", quotient.p_portion));
            }
        }
        let is_reached = |step: &&str| number(step.split_once(':').unwrap().0) <= to;
        let known: Vec<_> = record[7].split(' ').filter(is_reached).collect();
        assert_eq!(steps, known, "{}", record[0]);
    }
}
