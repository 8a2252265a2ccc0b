//! The checker, on solutions that were damaged on purpose.

use std::collections::BTreeSet;

use gamesweep_shared::budget::Budget;
use gamesweep_shared::octal::quotient::{self, Ending, Monoid, Rejection, Solution, Step, Words};

use crate::search;
use crate::twins::octal::Twin;

const GAMES: [(&str, u64); 5] =
    [("0.77", 200), ("0.137", 14), ("0.123", 50), ("4.7", 9), ("0.07", 15)];

fn check(code: &str, solution: &Solution) -> Result<(), Rejection> {
    quotient::check(&code.parse().unwrap(), solution, &Budget::unlimited())
}

fn damaged(code: &str, good: &Solution, damage: impl FnOnce(&mut Solution)) -> Rejection {
    let mut bad = good.clone();
    damage(&mut bad);
    check(code, &bad).expect_err(code)
}

fn is_about_play(rejection: &Rejection) -> bool {
    matches!(rejection, Rejection::WrongEnd | Rejection::MoveFromP(_) | Rejection::NoWinningMove)
}

/// Whether all positions have the same outcomes under both, as when a symmetry of the monoid takes
/// one function to the other.
fn mark_alike(one: &Solution, other: &Solution) -> bool {
    let words = Words::new(&one.monoid).unwrap();
    let heaps: BTreeSet<_> = one.values.iter().zip(&other.values).collect();
    let (mut seen, mut waiting) = (BTreeSet::new(), vec![(0u16, 0u16)]);
    while let Some((x, y)) = waiting.pop() {
        if one.monoid.is_p[usize::from(x)] != other.monoid.is_p[usize::from(y)] {
            return false;
        }
        if seen.insert((x, y)) {
            waiting.extend(heaps.iter().map(|&(&a, &b)| (words.times(x, a), words.times(y, b))));
        }
    }
    true
}

#[test]
fn any_one_wrong_outcome_value_or_product_is_rejected() {
    for (code, to) in GAMES {
        let good = search(code, to, 1_000_000);
        assert_eq!(check(code, &good), Ok(()));
        let order = good.monoid.order();
        for element in 0..order {
            assert!(is_about_play(&damaged(code, &good, |bad| bad.monoid.is_p[element] ^= true)));
            for generator in 0..good.monoid.actions.len() {
                damaged(code, &good, |bad| {
                    let product = &mut bad.monoid.actions[generator][element];
                    *product = (*product + 1) % order as u16;
                });
            }
        }
        for heap in (0..good.values.len()).filter(|heap| *heap < 30 || heap % 20 == 7) {
            for value in (0..order as u16).filter(|&value| value != good.values[heap]) {
                let mut other = good.clone();
                other.values[heap] = value;
                let is_rejected = check(code, &other).is_err_and(|it| is_about_play(&it));
                assert_eq!(is_rejected, !mark_alike(&good, &other), "{code} at {heap}");
            }
        }
    }
}

#[test]
fn wrong_steps_and_periods_are_rejected() {
    let good = search("0.77", 200, 1_000_000);
    let changes: [fn(&mut Vec<Step>); 4] = [
        |steps| steps[3].heap += 1,
        |steps| steps[3].order += 2,
        |steps| steps[3].p_portion -= 1,
        |steps| _ = steps.remove(2),
    ];
    for change in changes {
        assert_eq!(damaged("0.77", &good, |bad| change(&mut bad.steps)), Rejection::WrongSteps);
    }
    for (period, preperiod) in [(12, 70), (12, 72), (6, 71), (24, 71), (0, 71), (u64::MAX, 1)] {
        let claim = |bad: &mut Solution| bad.ending = Ending::Solved { period, preperiod };
        assert_eq!(damaged("0.77", &good, claim), Rejection::WrongPeriod);
    }
    // The period is true, but one heap is missing from its proof.
    assert_eq!(damaged("0.77", &good, |bad| _ = bad.values.pop()), Rejection::WrongPeriod);
}

#[test]
fn a_right_marking_by_too_large_a_monoid_is_rejected() {
    // Heaps of one, counted up to four and not up to two.
    let monoid = Monoid { actions: vec![vec![1, 2, 3, 0]], is_p: vec![false, true, false, true] };
    let good = search("0.77", 1, 1000);
    assert_eq!(damaged("0.77", &good, |bad| bad.monoid = monoid), Rejection::NotReduced);
}

#[test]
fn a_value_that_fails_only_beside_other_heaps_is_rejected() {
    // Where the quotient grows, no element of the old one will do.
    for (code, heap) in [("0.77", 25), ("0.77", 27), ("0.137", 24), ("0.156", 243)] {
        let before = search(code, heap - 1, 1_000_000);
        let rejections = (0..before.monoid.order() as u16)
            .map(|value| damaged(code, &before, |bad| bad.values.push(value)));
        assert!(rejections.into_iter().all(|it| is_about_play(&it)), "{code}");
    }
}

#[test]
fn the_values_of_normal_play_are_rejected() {
    for (code, to) in GAMES {
        let values: Vec<u16> =
            Twin::new(code).grundy_values(to).into_iter().map(|value| value as u16).collect();
        let order = (values.iter().max().unwrap() + 1).next_power_of_two();
        let action = |bit: u32| (0..order).map(|value| value ^ (1 << bit)).collect();
        let actions: Vec<_> = (0..order.ilog2()).map(action).collect();
        // Neither with their own P-portion, nor with that of a single heap of Nim in misère play.
        for p_value in [0, 1] {
            let is_p = (0..order).map(|value| value == p_value).collect();
            let (monoid, values) = (Monoid { actions: actions.clone(), is_p }, values.clone());
            let normal = Solution { ending: Ending::Reached, steps: Vec::new(), monoid, values };
            let expected = [Rejection::WrongEnd, Rejection::NoWinningMove];
            assert_eq!(check(code, &normal).as_ref(), Err(&expected[usize::from(p_value)]));
        }
    }
}
