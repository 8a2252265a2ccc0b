//! Positions of octal games.

use clap::Args;
use gamesweep_shared::budget::Budget;
use gamesweep_shared::octal::quotient::{DEFAULT_EFFORT, MAX_EFFORT};
use gamesweep_shared::octal::{self, Analysis, Closure, Game, Heaps};

use super::answer::Answer;
use crate::failure::{Exit, Failure};

/// Who wins a position of an octal game, in normal and in misère play, and with which moves
#[derive(Args)]
#[command(after_help = "\
Examples:
  gamesweep solve octal dawson 3+5+13
  gamesweep solve octal kayles 1000000+2000003
  gamesweep solve octal 0.77 4,7,12 --format json")]
pub struct Position {
    /// An octal code such as 0.137 or 4.7, or a name such as dawson or kayles
    game: Game,
    /// The sizes of the heaps, such as 3+5+13
    #[arg(required = true, allow_negative_numbers = true)]
    heaps: Vec<String>,
    /// The most work on the game's misère quotient, in millions of steps
    #[arg(long, value_name = "N", default_value_t = DEFAULT_EFFORT, allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=MAX_EFFORT))]
    effort: u64,
}

impl Position {
    pub fn solve(self, budget: &Budget, answer: &mut Answer) -> Result<(), Failure> {
        let position: Heaps = self.heaps.join(" ").parse().map_err(Failure::bad_input)?;
        let row = |play: &str, analysis: Analysis| {
            let mut moves: Vec<_> =
                analysis.winning_moves.iter().map(|it| it.to_string()).collect();
            moves.extend(analysis.more_moves.then(|| "...".into()));
            vec![play.into(), analysis.outcome.to_string().into(), moves.join(" ").into()]
        };
        let mut rows = vec![row("normal", octal::normal_play(&self.game, &position, budget)?)];
        let misere = octal::misere_play_within(&self.game, &position, self.effort, budget);
        rows.extend(misere.clone().ok().map(|analysis| row("misere", analysis)));
        answer.add("plays", &["play", "outcome", "winning_moves"], rows);
        // Half of the question was answered, so this is a limit and not bad input.
        misere.map(drop).map_err(|error| Failure::new(Exit::Limit, Failure::from(error).message))
    }
}

/// Which class of a misère closure holds a position, and which test tells two positions apart
#[derive(Args)]
#[command(after_help = "\
Examples:
  gamesweep solve staircase dawson 1+9 --to 11
  gamesweep solve staircase dawson 5 9 --to 13")]
pub struct Classes {
    /// An octal code such as 0.137 or 4.7, or a name such as dawson or kayles
    game: Game,
    /// The sizes of the heaps, such as 3+5+13
    position: Heaps,
    /// A second position, to tell apart from the first
    other: Option<Heaps>,
    /// The closure's largest heap [default: the largest in the positions]
    #[arg(long, value_name = "H")]
    to: Option<u64>,
    /// The most heaps in a position
    #[arg(long, value_name = "A", default_value_t = 3)]
    positions: u64,
    /// The most heaps in a test
    #[arg(long, value_name = "B", default_value_t = 2)]
    tests: u64,
}

impl Classes {
    pub fn solve(self, budget: &Budget, answer: &mut Answer) -> Result<(), Failure> {
        let asked: Vec<_> =
            [Some(&self.position), self.other.as_ref()].into_iter().flatten().collect();
        let largest = asked.iter().flat_map(|position| position.sizes()).max().copied();
        let heap = self.to.or(largest).unwrap_or(1);
        let closure = Closure::solve(&self.game, heap, self.positions, self.tests, budget)?;
        let test = match &self.other {
            Some(other) => closure.least_test_between(&self.position, other, budget)?,
            None => None,
        };
        let mut rows = Vec::new();
        for position in asked {
            rows.push(vec![
                heap.into(),
                position.to_string().into(),
                closure.class_of(position, budget)?.to_string().into(),
                closure.outcome(position, budget)?.to_string().into(),
                test.as_ref().map(Heaps::to_string).into(),
            ]);
        }
        let columns = ["heap", "position", "class", "outcome", "told_apart_by"];
        answer.add("classes", &columns, rows);
        Ok(())
    }
}

impl From<octal::Error> for Failure {
    fn from(error: octal::Error) -> Self {
        match error {
            octal::Error::Stopped(stop) => stop.into(),
            error => Self::bad_input(error),
        }
    }
}
