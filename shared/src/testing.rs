//! What the tests of several modules share.

#[allow(dead_code, reason = "the tests of the census use the rest")]
#[path = "../tests/twins/semigroups.rs"]
mod twin;

use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
pub use twin::{Game, Plain, known_rows};

/// Lists with gcd 1, of a number in `least` and a few that are up to `spread` larger.
pub fn generators(least: Range<u32>, spread: u32) -> impl Strategy<Value = Vec<u32>> {
    let lists = (least, prop::collection::vec(1..=spread, 1..6)).prop_map(|(least, steps)| {
        steps.iter().map(|step| least + step).chain([least]).collect::<Vec<_>>()
    });
    lists.prop_filter("the gcd is 1", |list| {
        (2..=list[0]).all(|divisor| list.iter().any(|number| number % divisor != 0))
    })
}

pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1882);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}
