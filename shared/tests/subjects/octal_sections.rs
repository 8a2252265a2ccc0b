//! Outcomes from sections agree with plain search, whatever the levels, the cap and the blocks.

use std::sync::OnceLock;

use fastrand::Rng;
use gamesweep_shared::budget::Budget;
use gamesweep_shared::octal::Game;
use gamesweep_shared::octal::misere::{BlockId, Fixed, Scope, Search, Solver, Tier};

use crate::twins::octal::random_code;

fn random_scope(random: &mut Rng) -> Scope {
    let (game, count) = (random_code(random).parse().unwrap(), random.usize(1..=6));
    Scope { game, count, largest: random.u16(5..=[26, 17, 13, 11, 9, 8][count - 1]) }
}

fn by_search(Scope { game, count, largest }: &Scope) -> Vec<Vec<u8>> {
    let budget = Budget::unlimited();
    let mut search = Search::new(game, &budget).unwrap();
    (1..=*largest).map(|heap| search.layer(*count, heap, &budget).unwrap()).collect()
}

#[test]
fn outcomes_do_not_depend_on_levels_tails_or_the_order_of_layers() {
    let (mut random, budget) = (Rng::with_seed(2), Budget::unlimited());
    for _ in 0..300 {
        let scope = random_scope(&mut random);
        let layers = by_search(&scope);
        for levels in [None, Some(0), Some(random.u16(1..=4)), Some(random.u16(5..=9))] {
            let fixed = Fixed { levels, middle_heaps: Some(random.usize(..5)), ..Fixed::default() };
            let mut solver = Solver::new(&scope, fixed, &budget).unwrap();
            let mut heaps = Vec::from_iter(1..=scope.largest);
            random.shuffle(&mut heaps);
            for heap in heaps {
                let case = format!("{}: {} heaps of {heap}, {fixed:?}", scope.game, scope.count);
                assert_eq!(
                    solver.layer(heap, &budget).unwrap(),
                    layers[usize::from(heap) - 1],
                    "{case}"
                );
            }
        }
    }
}

#[test]
fn search_settles_what_is_given_up_under_a_cap_that_few_sections_meet() {
    let (mut random, budget) = (Rng::with_seed(6), Budget::unlimited());
    let (mut given_up, mut distinct, mut searched) = (0, 0, 0);
    for _ in 0..400 {
        let scope = random_scope(&mut random);
        // Either search does it all, or the cap is soon raised.
        let searches = random.bool().then_some(usize::MAX);
        let (levels, middle_heaps) = (Some(random.u16(3..=8)), Some(random.usize(..4)));
        let fixed = Fixed { levels, middle_heaps, cap: Some(random.usize(1..=3)), searches };
        let mut solver = Solver::new(&scope, fixed, &budget).unwrap();
        for (heap, expected) in (1..).zip(by_search(&scope)) {
            let case = format!("{}: {} heaps of {heap}, {fixed:?}", scope.game, scope.count);
            assert_eq!(solver.layer(heap, &budget).unwrap(), expected, "{case}");
        }
        let work = solver.statistics().unwrap();
        if searches.is_some() {
            // The empty section and that of no large heaps are never given up.
            given_up += work.given_up;
            distinct += work.sections.saturating_sub(2);
        }
        searched += work.searched;
    }
    assert!(
        2 * given_up > distinct && searched > 5000,
        "{given_up} of {distinct} given up, {searched} searched"
    );
}

#[test]
fn outcomes_survive_the_collection_of_garbage() {
    let scope = Scope { game: "dawson".parse().unwrap(), count: 5, largest: 36 };
    let [(tight, collections), (roomy, _)] = [12 << 20, u64::MAX].map(|memory| {
        let budget = Budget::with_memory(memory);
        let mut solver =
            Solver::new(&scope, Fixed { levels: Some(30), ..Fixed::default() }, &budget).unwrap();
        let layers: Vec<_> = (1..=36).map(|heap| solver.layer(heap, &budget).unwrap()).collect();
        (layers, solver.statistics().unwrap().collections)
    });
    assert!(collections > 1 && tight == roomy, "{collections} collections");
}

/// The blocks of a tier, as a coordinator keeps them.
struct Stored(Vec<OnceLock<Vec<u8>>>);

impl Stored {
    fn inputs(&self, blocks: &[BlockId]) -> foldhash::HashMap<BlockId, &[u8]> {
        blocks.iter().map(|&block| (block, &self.0[block.0].wait()[..])).collect()
    }

    fn solve(&self, tier: &Tier, block: usize, budget: &Budget) -> Vec<u8> {
        let inputs = tier.blocks.inputs(BlockId(block));
        assert!(inputs.iter().all(|input| input.0 < block));
        tier.solve(BlockId(block), &self.inputs(inputs), budget).unwrap()
    }

    /// Each thread takes every so-manyth block, on the worker at its own place.
    fn solved_by(threads: &[&Tier], budget: &Budget) -> Self {
        let stored = Self(threads[0].blocks.all.iter().map(|_| OnceLock::new()).collect());
        std::thread::scope(|scope| {
            for (first, tier) in threads.iter().enumerate() {
                let (stored, blocks) = (&stored, (first..stored.0.len()).step_by(threads.len()));
                // A block that panics is stored too, so that no other thread waits for ever.
                let solve = move |block| {
                    let solve = std::panic::AssertUnwindSafe(|| stored.solve(tier, block, budget));
                    std::panic::catch_unwind(solve).unwrap_or(b"panic".into())
                };
                scope.spawn(move || blocks.for_each(|it| stored.0[it].set(solve(it)).unwrap()));
            }
        });
        assert!(stored.0.iter().all(|bytes| bytes.wait() != b"panic"));
        stored
    }
}

#[test]
fn blocks_have_the_same_bytes_on_any_worker_and_give_the_outcomes_of_search() {
    let (mut random, budget, mut tiers) = (Rng::with_seed(7), Budget::unlimited(), 0);
    while tiers < 100 {
        let scope = random_scope(&mut random);
        let (levels, cap) = (random.u16(2..=8), random.bool().then(|| random.usize(1..=6)));
        let fixed = Fixed { middle_heaps: Some(random.usize(1..=4)), cap, ..Fixed::default() };
        let worker = || Tier::new(&scope, levels, fixed, &budget).unwrap();
        let (Some(one), Some(other)) = (worker(), worker()) else { continue };
        let case = format!(
            "{}: {} heaps of {}, {levels} {fixed:?}",
            scope.game, scope.count, scope.largest
        );
        let stored = Stored::solved_by(&[&one, &one, &other], &budget);
        for _ in 0..3 {
            let (block, cold) = (random.usize(..stored.0.len()), worker().unwrap());
            assert_eq!(&stored.solve(&cold, block, &budget), stored.0[block].wait(), "{case}");
        }
        for (heap, expected) in (1..).zip(by_search(&scope)) {
            let inputs = stored.inputs(&other.blocks.below(heap));
            assert_eq!(other.layer(heap, &inputs, &budget).unwrap(), expected, "{case} at {heap}");
        }
        tiers += 1;
    }
}

fn dawson(largest: u16, levels: u16, budget: &Budget) -> Tier {
    let game: Game = "dawson".parse().unwrap();
    let fixed = Fixed { middle_heaps: Some(3), ..Fixed::default() };
    Tier::new(&Scope { game, count: 4, largest }, levels, fixed, budget).unwrap().unwrap()
}

#[test]
fn threads_that_collect_garbage_under_one_another_write_the_same_blocks() {
    let (roomy, tight) = (Budget::unlimited(), Budget::with_memory(48 << 20));
    let (alone, shared) = (dawson(47, 29, &roomy), dawson(47, 29, &tight));
    let expected = Stored::solved_by(&[&alone], &roomy);
    assert!(Stored::solved_by(&[&shared; 4], &tight).0 == expected.0);
    assert!(shared.collections() > 1, "{} collections", shared.collections());
}

/// The worker holds a wrong section for the first block, as if its memory had been altered.
#[test]
fn a_wrong_section_in_a_worker_shows_in_a_block_that_a_check_solves_differently() {
    let (budget, mut random, mut caught) = (Budget::unlimited(), Rng::with_seed(11), 0);
    let stored = Stored::solved_by(&[&dawson(30, 16, &budget)], &budget);
    for _ in 0..200 {
        let (worker, mut altered) = (dawson(30, 16, &budget), stored.0[0].wait().clone());
        let place = random.usize(..altered.len());
        altered[place] ^= 1;
        let first =
            worker.solve(BlockId(1), &[(BlockId(0), &altered[..])].into_iter().collect(), &budget);
        // It goes on from what it holds, though it is now given the right bytes.
        assert_eq!(first.as_ref(), Ok(&stored.solve(&worker, 1, &budget)));
        caught += u32::from(first.as_ref() != Ok(stored.0[1].wait()));
    }
    assert!(caught > 20, "{caught}");
}
