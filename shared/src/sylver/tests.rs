//! Threads, facts, short memory and strategies, against the plain search.

use proptest::prelude::*;

use super::joint::{Flaw, Root, Solver, Strategy, draw_p_position};
use crate::budget::Budget;
use crate::search::testing::{assert_resumes, damaged, on_machines, with_hints};
use crate::search::{Monitor, News};
use crate::testing::{Game, Plain, generators, seeded};

fn root(text: &str) -> Root {
    Root::new(&text.parse().unwrap()).unwrap()
}

fn alone(text: &str, budget: &Budget) -> Vec<u32> {
    Solver::new(budget)
        .unwrap()
        .winners(&root(text), false, &mut Monitor::new(budget, None))
        .unwrap()
}

fn strategy(text: &str) -> Strategy {
    let budget = Budget::unlimited();
    let (solver, winner) = (Solver::new(&budget).unwrap(), alone(text, &budget).first().copied());
    solver.strategy(&root(text), winner, &mut Monitor::new(&budget, None)).unwrap()
}

#[test]
fn threads_that_share_a_search_each_get_its_answer_in_any_memory() {
    for (text, memory) in [("13,17", u64::MAX), ("12,19,35", u64::MAX), ("13,17", 2 << 20)] {
        let (expected, budget) = (alone(text, &Budget::unlimited()), Budget::with_memory(memory));
        for only_least in [false, true] {
            let solver = Solver::new(&budget).unwrap();
            let ask = || solver.winners(&root(text), only_least, &mut Monitor::new(&budget, None));
            let length = if only_least { expected.len().min(1) } else { expected.len() };
            std::thread::scope(|scope| {
                for thread in [(); 4].map(|()| scope.spawn(ask)) {
                    assert_eq!(thread.join().unwrap().unwrap(), expected[..length], "{text}");
                }
            });
        }
        assert_eq!(budget.memory_used(), 0);
    }
}

#[test]
fn short_memory_costs_only_time() {
    let (ample, short) = (Budget::unlimited(), Budget::with_memory(150_000));
    assert_eq!(alone("11,15", &short), alone("11,15", &ample));
    assert!(short.progress() > ample.progress(), "nothing was forgotten");
}

#[test]
fn facts_are_true_and_save_another_solver_most_of_the_work() {
    let budget = &Budget::unlimited();
    let hints =
        assert_resumes(|it| Solver::new(budget).unwrap().winners(&root("11,15"), false, it));
    let all = Vec::from_iter(hints.iter().map(|hint| News::facts_in(hint))).concat();
    for seed in 0..30 {
        let (position, _) = draw_p_position(&all, seed).unwrap();
        assert_eq!(alone(&position.to_string(), budget), [], "{position}");
    }
    let solver = Solver::new(budget).unwrap();
    assert_eq!(with_hints(budget, damaged(&hints).collect(), |it| solver.report(it)).0, Ok(()));
    damaged(&hints).zip(0..).for_each(|(hint, seed)| _ = draw_p_position(&hint, seed));
}

#[test]
fn machines_that_share_a_search_get_its_answer() {
    for text in ["13,17", "12,19,35"] {
        let budget = &Budget::unlimited();
        let ask = |it: &mut Monitor| Solver::new(budget).unwrap().winners(&root(text), false, it);
        assert_eq!(on_machines(budget, ask), Ok(alone(text, budget)), "{text}");
    }
}

#[test]
fn an_altered_strategy_is_rejected() {
    let (good, budget) = (strategy("9,11"), Budget::unlimited());
    assert!(good.members.len() > 10 && good.check(&budget).is_ok());
    let check = |alter: &dyn Fn(&mut Strategy)| {
        let mut altered = good.clone();
        alter(&mut altered);
        altered.check(&budget).unwrap_err()
    };
    assert!(matches!(check(&|it| _ = it.members.remove(0)), Flaw::NoStart));
    assert!(matches!(check(&|it| _ = it.members.pop()), Flaw::NoReply { .. }));
    for n_position in ["5 7", "3 4 5", "4 5 7"] {
        assert!(matches!(check(&|it| it.members.push(n_position.into())), Flaw::NoReply { .. }));
    }
    assert!(matches!(check(&|it| it.members.push("1".into())), Flaw::NoPosition(_)));
    for number in [0, 1, 9, 65_538] {
        assert!(matches!(check(&|it| it.winning_move = Some(number)), Flaw::NoMove(_)));
    }
}

#[test]
fn strategies_hold_in_every_mask_width() {
    for text in ["2,3", "6,9,125", "4,10,255", "4,6,521"] {
        strategy(text).check(&Budget::unlimited()).unwrap();
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_strategy_holds_only_p_positions_and_is_accepted(generators in generators(3..10, 10)) {
        let (plain, mut game) = (Plain::generated(&generators), Game::default());
        prop_assume!(plain.genus() <= 24);
        let strategy = strategy(&format!("{generators:?}"));
        prop_assert_eq!(strategy.winning_move, game.winners(&plain).first().copied());
        prop_assert!(strategy.check(&Budget::unlimited()).is_ok());
        for member in &strategy.members {
            let generators = Vec::from_iter(member.split(' ').map(|it| it.parse().unwrap()));
            let member = Plain::generated(&generators);
            prop_assert!(game.is_p(&member) && member.minimal_generators() == generators);
        }
    }
}
