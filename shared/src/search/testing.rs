//! What the games' tests do with hints.

use super::{Monitor, News, Reply, with_separate_helpers};
use crate::budget::Budget;

/// The answer, the hints that were given, and the visits. `hints` arrive before the search begins.
pub fn with_hints<T>(
    budget: &Budget,
    mut hints: Vec<Vec<u8>>,
    ask: impl FnOnce(&mut Monitor) -> T,
) -> (T, Vec<Vec<u8>>, u64) {
    let mut given = Vec::new();
    let mut listener = |news: &mut News, _| {
        given.extend(news.take_hint());
        Ok(Reply { hints: std::mem::take(&mut hints), notable_work: Some(1), is_behind: false })
    };
    let mut monitor = Monitor::new(budget, Some(&mut listener));
    let (answer, visits) = (ask(&mut monitor), monitor.visits());
    (answer, given, visits)
}

/// Checks that a new solver takes up the work from the hints, and gives them.
pub fn assert_resumes<T: PartialEq + std::fmt::Debug>(
    ask: impl Fn(&mut Monitor) -> T,
) -> Vec<Vec<u8>> {
    let budget = &Budget::unlimited();
    let (expected, hints, all_visits) = with_hints(budget, Vec::new(), &ask);
    // As after a crash: the last hints are lost, and one is cut short.
    let mut kept = hints[..hints.len() * 9 / 10].to_vec();
    kept.last_mut().unwrap().pop();
    let (answer, _, visits) = with_hints(budget, kept, &ask);
    assert_eq!(answer, expected);
    assert!(visits < all_visits / 2, "{visits} of {all_visits}");

    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..5 {
        let copies = |hint: &Vec<u8>| vec![hint.clone(); [0, 1, 1, 1, 1, 2][random.usize(..6)]];
        let mut mangled = Vec::from_iter(hints.iter().flat_map(copies));
        let swapped = [(); 2].map(|()| random.usize(..mangled.len()));
        mangled.swap(swapped[0], swapped[1]);
        assert_eq!(with_hints(budget, mangled, &ask).0, expected, "with hints lost or repeated");
    }
    hints
}

/// The answer of one of four threads that share nothing but hints, as machines do.
pub fn on_machines<T>(budget: &Budget, ask: impl Fn(&mut Monitor) -> T + Sync) -> T {
    with_separate_helpers(4, budget, &ask, |monitor| drop(ask(monitor)))
}

/// The hints, over and over, each with a few bytes altered.
pub fn damaged(hints: &[Vec<u8>]) -> impl Iterator<Item = Vec<u8>> {
    let mut random = fastrand::Rng::with_seed(5);
    hints.iter().cycle().take(500).cloned().map(move |mut hint| {
        for _ in 0..3 {
            let place = random.usize(..hint.len());
            hint[place] = random.u8(..) >> random.u8(..8);
        }
        hint
    })
}
