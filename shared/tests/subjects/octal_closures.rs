//! Closures and genera, against the definitions.

use fastrand::Rng;
use gamesweep_shared::budget::Budget;
use gamesweep_shared::octal::misere::Search;
use gamesweep_shared::octal::{self, Closure, Heaps, Outcome};

use crate::twins::octal::{self as twin, Twin, random_closure, random_code};

#[test]
fn sampled_positions_at_larger_heaps_agree_with_plain_search() {
    let (mut random, budget) = (Rng::with_seed(3), Budget::unlimited());
    let game = "dawson".parse().unwrap();
    let closure = Closure::solve(&game, 44, 3, 0, &budget).unwrap();
    let (mut search, mut p_positions) = (Search::new(&game, &budget).unwrap(), 0);
    for _ in 0..500 {
        let heaps = [random.u16(30..=44), random.u16(0..=24), random.u16(0..=8)];
        let position: Heaps = heaps.into_iter().map(u64::from).collect();
        let is_p = closure.outcome(&position, &budget).unwrap() == Outcome::P;
        assert_eq!(is_p, search.is_p(&heaps, &budget).unwrap(), "{position}");
        p_positions += u32::from(is_p);
    }
    assert!(p_positions > 20);
}

#[test]
fn a_closure_names_classes_and_the_tests_between_them() {
    let (mut random, budget) = (Rng::with_seed(4), Budget::unlimited());
    let heaps = |position: &[u64]| Heaps::from_iter(position.iter().copied());
    for _ in 0..30 {
        let (code, heap, positions, tests) = random_closure(&mut random);
        let closure =
            Closure::solve(&code.parse().unwrap(), heap, positions, tests, &budget).unwrap();
        let (mut twin, all_tests) = (Twin::new(&code), twin::positions(tests, heap));
        let classes = twin.classes(heap, positions, tests);
        for class in &classes {
            let member = random.choice(class).unwrap();
            assert_eq!(closure.class_of(&heaps(member), &budget), Ok(heaps(&class[0])), "{code}");
            let other = &random.choice(&classes).unwrap()[0];
            let differs = |test: &&Vec<u64>| {
                twin.is_misere_p(&twin::sum(member, test))
                    != twin.is_misere_p(&twin::sum(other, test))
            };
            let least = all_tests.iter().find(differs).map(|test| heaps(test));
            assert_eq!(
                closure.least_test_between(&heaps(member), &heaps(other), &budget),
                Ok(least)
            );
        }
        let refusal = closure.class_of(&heaps(&[heap + 1]), &budget).unwrap_err();
        assert!(refusal.to_string().contains("outside this closure"));
    }
}

#[test]
fn the_genus_follows_the_mex_rule() {
    let (mut random, budget) = (Rng::with_seed(5), Budget::unlimited());
    for _ in 0..100 {
        let (code, heap) = (random_code(&mut random), random.u64(0..=15));
        let genus = octal::genus(&code.parse().unwrap(), heap, &budget).unwrap();
        let mut twin = Twin::new(&code);
        let twos = 0..genus.superscript().len() as u32 + 5;
        let mut values: Vec<_> = twos.map(|twos| twin.misere_value(&[heap], 0, twos)).collect();
        while matches!(values[..], [.., earlier, _, last] if earlier == last) {
            values.pop();
        }
        assert_eq!(genus.superscript(), values, "{code} at {heap}");
        assert_eq!(genus.grundy(), twin.grundy_values(heap)[heap as usize]);
        let is_wide = values.iter().any(|&value| value > 9);
        assert_eq!(genus.to_string().contains(','), is_wide);
    }
}

#[test]
fn rows_longer_than_a_word_name_their_classes() {
    let (budget, mut twin) = (Budget::unlimited(), Twin::new("0.3102"));
    let closure = Closure::solve(&"0.3102".parse().unwrap(), 140, 1, 1, &budget).unwrap();
    for class in twin.classes(140, 1, 1) {
        for member in &class {
            let found = closure.class_of(&member.iter().copied().collect(), &budget).unwrap();
            assert_eq!(found.sizes(), class[0]);
        }
    }
}
