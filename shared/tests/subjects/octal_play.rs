//! Single positions.

use std::collections::BTreeSet;

use fastrand::Rng;
use gamesweep_shared::budget::{Budget, Stop};
use gamesweep_shared::octal::{
    Analysis, Error, Heaps, Outcome, grundy_values, misere_play, normal_play,
};

use crate::twins::octal::{self as twin, Position, Twin, random_code};

fn moves_of(analysis: &Analysis) -> BTreeSet<String> {
    analysis.winning_moves.iter().map(ToString::to_string).collect()
}

fn moves_to(
    twin: &Twin,
    position: &[u64],
    mut is_p: impl FnMut(&Position) -> bool,
) -> BTreeSet<String> {
    let winning = twin.moves(position).into_iter().filter(|(.., after)| is_p(after));
    winning.map(|(heap, left, _)| format!("{heap}->{}", twin::name(&left))).collect()
}

#[test]
fn misere_moves_are_those_of_the_definition() {
    let mut random = Rng::with_seed(6);
    for _ in 0..300 {
        let code = random_code(&mut random);
        let position: Heaps = (0..random.u8(0..=4)).map(|_| random.u64(1..=9)).collect();
        let analysis =
            misere_play(&code.parse().unwrap(), &position, &Budget::unlimited()).unwrap();
        let mut twin = Twin::new(&code);
        assert_eq!(analysis.outcome == Outcome::P, twin.is_misere_p(position.sizes()));
        let expected =
            moves_to(&Twin::new(&code), position.sizes(), |after| twin.is_misere_p(after));
        assert_eq!(moves_of(&analysis), expected, "{position} in {code}");
    }
}

#[test]
fn periods_and_sparse_spaces_change_no_value_and_no_move() {
    let (mut random, budget) = (Rng::with_seed(7), Budget::unlimited());
    let famous = ["0.137", "0.77", "0.16", "0.6", "0.56", "0.127", "4.0", "0.0"].map(String::from);
    let others: Vec<_> = (0..150).map(|_| (random_code(&mut random), 300)).collect();
    for (code, to) in famous.map(|code| (code, 1500)).into_iter().chain(others) {
        let (game, twin) = (code.parse().unwrap(), Twin::new(&code));
        let values = twin.grundy_values(to);
        assert_eq!(grundy_values(&game, to, &budget).unwrap(), values, "{code}");

        let position: Heaps = (0..3).map(|_| random.u64(0..=to)).collect();
        let analysis = normal_play(&game, &position, &budget).unwrap();
        let expected =
            moves_to(&twin, position.sizes(), |after| twin::nim_sum(&values, after) == 0);
        assert_eq!(analysis.outcome == Outcome::P, expected.is_empty());
        assert_eq!(analysis.more_moves, expected.len() > 100);
        assert_eq!(analysis.winning_moves.len(), expected.len().min(100));
        assert!(moves_of(&analysis).is_subset(&expected), "{position} in {code}");
    }
}

#[test]
fn normal_play_reaches_any_heap_of_a_periodic_game() {
    let play = |game: &str, heaps: &str| {
        normal_play(&game.parse().unwrap(), &heaps.parse().unwrap(), &Budget::unlimited()).unwrap()
    };
    // Dawson's chess has period 34, and 0.16 has period 149,459 from heap 105,351.
    assert_eq!(play("dawson", "100+34000000000100").outcome, Outcome::P);
    assert_eq!(play("0.16", "200000+149459200000").outcome, Outcome::P);
    // Every heap of Kayles is won by leaving two equal heaps.
    let kayles = play("kayles", &u64::MAX.to_string());
    assert!(kayles.outcome == Outcome::N && kayles.more_moves);
}

#[test]
fn misere_play_states_its_limits_and_obeys_its_budget() {
    let play =
        |heaps: &str, budget| misere_play(&"0.6".parse().unwrap(), &heaps.parse().unwrap(), budget);
    let (small, cancelled) = (Budget::with_memory(4 << 20), Budget::unlimited());
    cancelled.cancel();
    let ample = Budget::unlimited();
    assert!(matches!(play("1001", &ample), Err(Error::Refused(cause)) if cause.contains("1000")));
    assert!(matches!(play("300+400", &small), Err(Error::Stopped(Stop::OutOfMemory { .. }))));
    assert_eq!(small.memory_used(), 0);
    assert_eq!(play("300+400", &cancelled), Err(Error::Stopped(Stop::Cancelled)));
}
