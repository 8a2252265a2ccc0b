//! Grundy values, their periods and their winning moves, against the definition.

use std::collections::BTreeSet;

use fastrand::Rng;
use gamesweep_shared::budget::Budget;
use gamesweep_shared::octal::normal::Sequence;
use gamesweep_shared::octal::{Game, Heaps, Outcome, grundy_values, normal_play};

use crate::twins::octal::{self as twin, Twin, random_code, random_game};

fn sequence(game: &str, to: u64) -> Sequence {
    let (game, budget) = (game.parse::<Game>().unwrap(), Budget::unlimited());
    let mut sequence = Sequence::new(&game, &budget).unwrap();
    sequence.extend(to, &budget).unwrap();
    sequence
}

fn values(sequence: &Sequence, to: u64) -> Vec<u32> {
    (0..=to).map(|heap| sequence.value(heap) as u32).collect()
}

#[test]
fn the_sparse_method_gives_the_values_of_the_definition() {
    let mut random = Rng::with_seed(1);
    // They have masks with a parity, values above 255, rare heaps far up, or no sparse space.
    let famous = ["0.354", "0.127", "0.106", "0.6", "0.376", "0.007", "0.161", "grundy", "0.0404"];
    let others = Vec::from_iter((0..60).map(|_| (random_code(&mut random), 2500)));
    for (game, to) in famous.map(|game| (game.into(), 12_000)).into_iter().chain(others) {
        assert!(values(&sequence(&game, to), to) == Twin::new(&game).grundy_values(to), "{game}");
    }
}

#[test]
fn a_sequence_goes_on_from_values_that_it_is_given() {
    let (mut random, budget) = (Rng::with_seed(2), Budget::unlimited());
    for turn in 0..120 {
        let (game, to) = match turn % 2 {
            0 => (random_code(&mut random), 6000),
            _ => (random_game(&mut random, 300), 300),
        };
        let whole = sequence(&game, to);
        let mut resumed = Sequence::new(&game.parse().unwrap(), &budget).unwrap();
        for _ in 0..2 {
            let end = random.u64(resumed.heaps()..whole.heaps());
            whole.batches(resumed.heaps()..end).for_each(|it| resumed.adopt(&it, &budget).unwrap());
            resumed.extend(end.min(whole.heaps() - 2), &budget).unwrap();
        }
        resumed.extend(to, &budget).unwrap();
        assert!(
            resumed.proof() == whole.proof() && values(&resumed, to) == values(&whole, to),
            "{game}"
        );
    }
}

#[test]
fn values_past_16_bits_leave_the_sparse_method() {
    let budget = Budget::unlimited();
    let mut sequence = Sequence::new(&"0.77".parse().unwrap(), &budget).unwrap();
    sequence.adopt(&[0, 70_000, 0], &budget).unwrap();
    sequence.extend(4, &budget).unwrap();
    assert_eq!(values(&sequence, 4), [0, 70_000, 0, 1, 2]);
}

#[test]
fn other_games_have_the_values_of_the_definition_far_past_any_proof() {
    let (mut random, mut periods, mut saltuses) = (Rng::with_seed(3), 0, 0);
    for _ in 0..500 {
        let game = random_game(&mut random, 150);
        let to = if game.contains('[') { 70 } else { 150 };
        let found = sequence(&game, to);
        assert_eq!(values(&found, to), Twin::new(&game).grundy_values(to), "{game}");
        let Some(proof) = found.proof() else { continue };
        assert_eq!(sequence(&game, proof.heap).proof(), Some(proof), "{game}");
        assert_eq!(sequence(&game, proof.heap - 1).proof(), None, "{game}");
        *if proof.period.saltus == 0 { &mut periods } else { &mut saltuses } += 1;
    }
    assert!(periods > 80 && saltuses > 40, "{periods} periods and {saltuses} saltuses");
}

/// 0.F6 has period 43 and saltus 32 from heap 604 to heap 1,885, and then leaves them.
#[test]
fn a_pattern_that_breaks_is_not_proved() {
    let found = sequence("0.F6", 3000);
    let keeps = |heap: u64| found.value(heap + 43) == found.value(heap) + 32;
    assert!((604..=1885).all(keeps) && !keeps(1886) && found.proof().is_none());
}

#[test]
fn winning_moves_are_those_of_the_definition() {
    let (mut random, budget) = (Rng::with_seed(4), Budget::unlimited());
    for _ in 0..300 {
        let game = random_game(&mut random, 60);
        let (twin, position) =
            (Twin::new(&game), Heaps::from_iter([0; 2].map(|_| random.u64(..=60))));
        let (values, analysis) = (
            twin.grundy_values(60),
            normal_play(&game.parse().unwrap(), &position, &budget).unwrap(),
        );
        let winning = twin
            .moves(position.sizes())
            .into_iter()
            .filter(|(.., after)| twin::nim_sum(&values, after) == 0);
        let expected = BTreeSet::from_iter(
            winning.map(|(heap, left, _)| format!("{heap}->{}", twin::name(&left))),
        );
        assert_eq!(analysis.value, Some(twin::nim_sum(&values, position.sizes()).into()), "{game}");
        assert_eq!(
            (analysis.winning_moves.len(), analysis.more_moves),
            (expected.len().min(100), expected.len() > 100),
            "{game}"
        );
        assert!(
            analysis.winning_moves.iter().all(|it| expected.contains(&it.to_string())),
            "{game}"
        );
    }
}

#[test]
fn a_saltus_solves_heaps_of_any_size() {
    let (mut random, budget) = (Rng::with_seed(5), Budget::unlimited());
    let play = |game: &str, heaps: &[u64]| {
        normal_play(&game.parse().unwrap(), &heaps.iter().copied().collect(), &budget).unwrap()
    };
    let nim = play("nim", &[u64::MAX, 1 << 40]);
    assert_eq!((nim.value, nim.more_moves), (Some((u64::MAX ^ 1 << 40).into()), false));
    assert_eq!(nim.winning_moves[0].to_string(), format!("{}->{}", u64::MAX, 1u64 << 40));
    for game in ["0.3F", "0.28", "4.[3]", "0.3003330[3]", "0.[7]"] {
        for _ in 0..10 {
            let heaps = [0; 2].map(|_| random.u64(1 << 30..1 << 60));
            let analysis = play(game, &heaps);
            assert!(!analysis.winning_moves.is_empty(), "{game}: {heaps:?}");
            for winning in analysis.winning_moves.iter().take(3) {
                let other = heaps[0] + heaps[1] - winning.heap;
                assert!(
                    Twin::new(game).allows(winning.heap, winning.leaves.sizes()),
                    "{game}: {winning}"
                );
                assert_eq!(
                    play(game, &[winning.leaves.sizes(), &[other]].concat()).outcome,
                    Outcome::P
                );
            }
        }
    }
}

#[test]
fn two_games_that_were_thought_the_same_first_differ_at_heap_519() {
    let [one, other] = [".161", ".36"]
        .map(|it| grundy_values(&it.parse().unwrap(), 600, &Budget::unlimited()).unwrap());
    assert_eq!(one.iter().zip(&other).position(|(one, other)| one != other), Some(519));
}
