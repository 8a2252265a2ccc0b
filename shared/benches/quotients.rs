//! Times the search for quotients on one thread: `cargo bench -p gamesweep-shared --bench quotients`.
//!
//! After `--`, `GAME TO [EFFORT]` times a single case. Each time is the best of five.

use std::error::Error;
use std::time::Instant;

use gamesweep_shared::budget::Budget;
use gamesweep_shared::octal::quotient::{self, DEFAULT_EFFORT, STEPS_IN_EFFORT, Words};

const CASES: &[&str] =
    &["kayles 10000", "0.156 10000", "0.644 10000", "dawson 32", "0.3122 100", "0.31011 100"];

fn timed<T>(work: impl Fn() -> T) -> (T, f64) {
    let once = || {
        let start = Instant::now();
        (work(), start.elapsed().as_secs_f64())
    };
    (1..5).fold(once(), |best, _| std::cmp::min_by(best, once(), |a, b| a.1.total_cmp(&b.1)))
}

fn run(case: &str) -> Result<(), Box<dyn Error>> {
    let words: Vec<_> = case.split(' ').collect();
    let [game, to, effort @ ..] = &words[..] else { return Err("too few arguments".into()) };
    let (game, to, budget) = (game.parse()?, to.parse()?, Budget::unlimited());
    let steps = effort.first().map_or(Ok(DEFAULT_EFFORT), |it| it.parse())? * STEPS_IN_EFFORT;
    let (found, searching) = timed(|| quotient::search(&game, to, steps, &budget));
    let found = found?;
    let (verdict, checking) = timed(|| quotient::check(&game, &found, &budget));
    verdict?;
    let words = Words::new(&found.monoid).ok_or("no monoid")?;
    let (relations, presenting) = timed(|| quotient::relations(&words, &budget));
    println!(
        "{case:<16} search {searching:.4} s, checker {checking:.4} s, presentation {presenting:.4} \
         s: heap {}, order {}, {} relations, {:?}",
        found.heap(),
        found.monoid.order(),
        relations?.len(),
        found.ending
    );
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    if words.is_empty() { CASES.iter().copied().try_for_each(run) } else { run(&words.join(" ")) }
}
