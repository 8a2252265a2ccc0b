//! Heap games that are not octal, in misère play, against the definitions.

use std::collections::BTreeSet;

use fastrand::Rng;
use gamesweep_shared::budget::Budget;
use gamesweep_shared::octal::misere::{BlockId, Fixed, Scope, Search, Solver, Tier};
use gamesweep_shared::octal::quotient::{self, Ending, IDENTITY, Rejection, Solution, Words};
use gamesweep_shared::octal::rules::multisets;
use gamesweep_shared::octal::{self, Closure, Game, Heaps, Outcome};

use crate::search;
use crate::twins::octal::{self as twin, Twin, random_game};

/// As [`Solver::layer`] gives it.
fn layer(twin: &mut Twin, count: usize, heap: u16) -> Vec<u8> {
    let ranks = multisets::count(count, heap - 1)..multisets::count(count, heap);
    let position = |rank| multisets::name(&multisets::unrank(count, rank));
    let bits = Vec::from_iter(ranks.map(|rank| twin.is_misere_p(position(rank).sizes())));
    bits.chunks(8)
        .map(|bits| bits.iter().rfold(0, |byte, &bit| byte << 1 | u8::from(bit)))
        .collect()
}

#[test]
fn outcomes_are_those_of_the_definition_under_any_levels_and_cap() {
    let (mut random, budget, mut tiers) = (Rng::with_seed(1), Budget::unlimited(), 0);
    for _ in 0..250 {
        let count = random.usize(1..=4);
        let largest = random.u16(4..=[13, 9, 7, 6][count - 1]);
        let text = random_game(&mut random, largest.into());
        let (game, mut twin) = (text.parse::<Game>().unwrap(), Twin::new(&text));
        let layers = Vec::from_iter((1..=largest).map(|heap| layer(&mut twin, count, heap)));
        let (mut search, scope) =
            (Search::new(&game, &budget).unwrap(), Scope { game, count, largest });
        for levels in [None, Some(0), Some(random.u16(1..=3)), Some(random.u16(4..=7))] {
            let (middle_heaps, cap) =
                (Some(random.usize(..4)), random.bool().then(|| random.usize(1..=4)));
            let fixed = Fixed { levels, middle_heaps, cap, ..Fixed::default() };
            let mut solver = Solver::new(&scope, fixed, &budget).unwrap();
            for (heap, expected) in (1..).zip(&layers) {
                assert_eq!(
                    &solver.layer(heap, &budget).unwrap(),
                    expected,
                    "{text} at {heap}, {fixed:?}"
                );
                assert_eq!(
                    &search.layer(count, heap, &budget).unwrap(),
                    expected,
                    "{text} at {heap}"
                );
            }
            let Some(tier) = levels.and_then(|it| Tier::new(&scope, it, fixed, &budget).unwrap())
            else {
                continue;
            };
            let mut blocks: Vec<Vec<u8>> = Vec::new();
            for block in (0..tier.blocks.all.len()).map(BlockId) {
                let inputs = tier.blocks.inputs(block).iter().map(|&it| (it, &blocks[it.0][..]));
                blocks.push(tier.solve(block, &inputs.collect(), &budget).unwrap());
            }
            let inputs = tier.blocks.below(largest).into_iter().map(|it| (it, &blocks[it.0][..]));
            assert_eq!(
                tier.layer(largest, &inputs.collect(), &budget).ok().as_ref(),
                layers.last(),
                "{text}"
            );
            tiers += 1;
        }
    }
    assert!(tiers > 100, "{tiers}");
}

#[test]
fn weights_that_pass_32_bits_cut_nothing() {
    // Each heap doubles the one below, and can be taken whole.
    let rows = Vec::from_iter((2..=40).map(|heap| format!("{heap}:0,{0}+{0}", heap - 1)));
    let (game, budget) = (format!("rules(1:0;{})", rows.join(";")), Budget::unlimited());
    let closure = Closure::solve(&game.parse().unwrap(), 40, 2, 0, &budget).unwrap();
    let (quotient, mut twin) = (search(&game, 40, 1_000_000), Twin::new(&game));
    for position in twin::positions(2, 40) {
        let outcome = closure.outcome(&position.iter().copied().collect(), &budget).unwrap();
        assert_eq!(outcome == Outcome::P, is_p(&quotient, &position), "{position:?}");
        if position.iter().all(|&heap| heap <= 4) {
            assert_eq!(outcome == Outcome::P, twin.is_misere_p(&position), "{position:?}");
        }
    }
}

#[test]
fn heaps_get_levels_where_their_multisets_are_past_counting() {
    let row =
        |heap| if heap > 140 { format!("{heap}:{0}+{0}", heap - 1) } else { format!("{heap}:0") };
    let game = format!("rules({})", Vec::from_iter((1..=160).map(row)).join(";")).parse().unwrap();
    let choice = Scope { game, count: 2, largest: 160 }.choose(None, &Budget::unlimited()).unwrap();
    assert!(choice.levels >= 140 && choice.steps().is_finite(), "{}", choice.levels);
}

#[test]
fn the_genus_follows_the_mex_rule() {
    let (mut random, budget) = (Rng::with_seed(2), Budget::unlimited());
    for _ in 0..100 {
        let (text, heap) = (random_game(&mut random, 10), random.u64(1..=10));
        let (genus, mut twin) =
            (octal::genus(&text.parse().unwrap(), heap, &budget).unwrap(), Twin::new(&text));
        let twos = 0..genus.superscript().len() as u32 + 3;
        let mut values: Vec<_> = twos.map(|twos| twin.misere_value(&[heap], 0, twos)).collect();
        while matches!(values[..], [.., earlier, _, last] if earlier == last) {
            values.pop();
        }
        assert_eq!(genus.superscript(), values, "{text} at {heap}");
        assert_eq!(genus.grundy(), twin.grundy_values(heap)[heap as usize], "{text} at {heap}");
    }
}

fn is_p(solution: &Solution, position: &[u64]) -> bool {
    let words = Words::new(&solution.monoid).unwrap();
    let beside = |image, &heap| words.times(image, solution.value(heap).unwrap());
    solution.monoid.is_p[usize::from(position.iter().fold(IDENTITY, beside))]
}

#[test]
fn quotients_pass_the_checker_and_mark_positions_as_the_definition_does() {
    let (mut random, budget) = (Rng::with_seed(3), Budget::unlimited());
    for _ in 0..120 {
        let text = random_game(&mut random, 12);
        let (game, found, mut twin) =
            (text.parse().unwrap(), search(&text, 12, 100_000), Twin::new(&text));
        assert_eq!(quotient::check(&game, &found, &budget), Ok(()), "{text}");
        for position in twin::positions(3, found.heap().min(6)) {
            assert_eq!(
                is_p(&found, &position),
                twin.is_misere_p(&position),
                "{text}: {position:?}"
            );
        }
        for (heap, plain) in
            (1..).zip(octal::quotients(&game, found.heap().min(7), &budget).unwrap())
        {
            let step = found.steps.iter().rfind(|step| step.heap <= heap);
            assert_eq!(step.map_or(1, |step| step.order), plain.order, "{text} at {heap}");
        }
    }
}

#[test]
fn a_proved_period_holds_in_the_same_game_as_a_table_which_proves_none() {
    let (mut random, budget, mut kinds) = (Rng::with_seed(4), Budget::unlimited(), BTreeSet::new());
    for _ in 0..300 {
        let text = random_game(&mut random, 1);
        let found = search(&text, if text.starts_with("rules") { 1 } else { 40 }, 30_000);
        let Ending::Solved { period, preperiod } = found.ending else { continue };
        let (table, game) = (Twin::new(&text).as_table(60), text.parse().unwrap());
        let far = search(&table, 60, 10_000_000);
        assert_eq!((far.ending, &far.steps), (Ending::Reached, &found.steps), "{text}");
        let values = &far.values[preperiod as usize..];
        assert!(
            values.iter().zip(&values[period as usize..]).all(|(one, other)| one == other),
            "{text}"
        );

        let mut short = found.clone();
        short.values.pop();
        assert_eq!(quotient::check(&game, &found, &budget), Ok(()), "{text}");
        assert!(quotient::check(&game, &short, &budget).is_err(), "{text}");
        assert_eq!(
            quotient::check(&table.parse().unwrap(), &found, &budget),
            Err(Rejection::WrongPeriod)
        );
        kinds.insert((
            text.starts_with('s'),
            text.contains('['),
            text.contains(['8', '9', 'A', 'C']),
        ));
    }
    assert!(kinds.len() >= 4, "{kinds:?}");
}

#[test]
fn moves_are_those_of_the_definition() {
    let mut random = Rng::with_seed(5);
    for _ in 0..200 {
        let text = random_game(&mut random, 7);
        // Many heaps of 1 take a position past plain search, to the quotient.
        let ones = if random.u8(..8) == 0 { 40 } else { 0 };
        let position =
            Heaps::from_iter([0; 2].map(|_| random.u64(..=7)).into_iter().chain(vec![1; ones]));
        let analysis =
            octal::misere_play(&text.parse().unwrap(), &position, &Budget::unlimited()).unwrap();
        let mut twin = Twin::new(&text);
        assert_eq!(
            analysis.outcome == Outcome::P,
            twin.is_misere_p(position.sizes()),
            "{text}: {position}"
        );
        let winning =
            twin.moves(position.sizes()).into_iter().filter(|(.., after)| twin.is_misere_p(after));
        let expected = BTreeSet::from_iter(
            winning.map(|(heap, left, _)| format!("{heap}->{}", twin::name(&left))),
        );
        assert_eq!(
            BTreeSet::from_iter(analysis.winning_moves.iter().map(ToString::to_string)),
            expected,
            "{text}"
        );
    }
}

#[test]
fn a_table_is_refused_past_its_end_and_a_code_past_its_options() {
    let (game, budget) = ("rules(1:0;3:1+1)".parse::<Game>().unwrap(), Budget::unlimited());
    let position = "4".parse().unwrap();
    for error in [
        octal::normal_play(&game, &position, &budget).err(),
        octal::misere_play(&game, &position, &budget).err(),
        octal::genus(&game, 4, &budget).err(),
        Closure::solve(&game, 4, 1, 1, &budget).err(),
    ] {
        assert!(error.unwrap().to_string().contains("ends at heap 3"));
    }
    let error = octal::genus(&"0.[F]".parse().unwrap(), 1000, &budget).unwrap_err();
    assert!(error.to_string().contains("2^24"), "{error}");
}
