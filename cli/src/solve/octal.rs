//! Positions of heap games.

use clap::{Args, ValueEnum};
use gamesweep_census::{Cell, row};
use gamesweep_shared::budget::Budget;
use gamesweep_shared::octal::quotient::{DEFAULT_EFFORT, MAX_EFFORT};
use gamesweep_shared::octal::{self, Analysis, Closure, Heaps, Player};

use super::answer::Answer;
use super::batch::{Batch, solve_each};
use crate::failure::{Exit, Failure};
use crate::input::list_header::Spelling;
use crate::input::rules_file::RulesFile;
use crate::text::say;

/// Who wins a position of a heap game, in normal and in misère play, and with which moves
#[derive(Args)]
#[command(after_help = "\
Examples:
  gamesweep solve octal dawson 3+5+13
  gamesweep solve octal kayles 1000000+2000003
  gamesweep solve octal .161 519 --play normal
  gamesweep solve octal dawson --from sums.txt --play misere --format csv")]
pub struct Position {
    /// A code such as 0.137, 4.7, 0.3F or '0.[3]', 'subtract(1,3,4)', or a name such as dawson. With
    /// --rules it is left out
    #[arg(required_unless_present = "rules")]
    game: Option<String>,
    /// The sizes of the heaps, such as 3+5+13, or 24+3*29 for three of 29
    #[arg(required_unless_present_any = ["rules", "from"], allow_negative_numbers = true)]
    heaps: Vec<String>,
    #[command(flatten)]
    batch: Batch,
    #[command(flatten)]
    table: RulesFile,
    /// Solve only this kind of play
    #[arg(long, ignore_case = true)]
    play: Option<Play>,
    /// The most work on the game's misère quotient, in millions of steps
    #[arg(long, value_name = "N", default_value_t = DEFAULT_EFFORT, allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=MAX_EFFORT))]
    effort: u64,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Play {
    Normal,
    #[value(alias = "misère")]
    Misere,
}

impl Position {
    pub fn solve(self, budget: &Budget, answer: &mut Answer) -> Result<(), Failure> {
        let (game, heaps) = self.table.game_before(self.game.into_iter().chain(self.heaps))?;
        let positions = self.batch.positions(&heaps, Spelling::Numbers, |text| {
            let position = text.parse::<Heaps>().map_err(|error| error.to_string())?;
            let largest = position.sizes().last().copied().unwrap_or(0);
            game.check_heap(largest).map(|()| position).map_err(|error| error.to_string())
        })?;
        let (name, mut player) = (game.name(), Player::new(game, self.effort));
        positions.iter().for_each(|position| player.expect(position));
        solve_each(&positions, Heaps::to_string, |position| {
            let mut add = |play: &str,
                           Analysis {
                               outcome, winning_moves, more_moves, value, element, ..
                           }| {
                let moves = winning_moves.iter().map(|it| it.to_string());
                let moves = Cell::list(moves.chain(more_moves.then(|| "...".into())));
                let (outcome, value) = (Cell::text(outcome), value.map(Cell::count));
                let row = row![play, outcome, moves, value, element, &*name, Cell::text(position)];
                let columns =
                    ["play", "outcome", "winning_moves", "value", "element", "game", "position"];
                answer.add("plays", &columns, vec![row]);
            };
            if self.play != Some(Play::Misere) {
                add("normal", player.normal(position, budget)?);
            }
            if self.play != Some(Play::Normal) {
                let advice = if self.play.is_some() {
                    ""
                } else {
                    ". For normal play alone, give --play normal"
                };
                // The position itself is sound, so this is a limit and not bad input.
                let limit =
                    |error| Failure::new(Exit::Limit, Failure::from(error).message + advice);
                add("misere", player.misere(position, budget).map_err(limit)?);
            }
            Ok(())
        })
    }
}

/// Which class of a misère closure holds a position, and which test tells two positions apart
#[derive(Args)]
#[command(after_help = "\
Examples:
  gamesweep solve staircase dawson 1+9 --to 11
  gamesweep solve staircase dawson 5 9 --to 13")]
pub struct Classes {
    /// A code such as 0.137, 4.7, 0.3F or '0.[3]', 'subtract(1,3,4)', or a name such as dawson. With
    /// --rules it is left out
    #[arg(required_unless_present = "rules")]
    game: Option<String>,
    /// The sizes of the heaps, such as 3+5+13
    #[arg(required_unless_present_any = ["rules", "from"])]
    position: Option<String>,
    /// A second position, to tell apart from the first
    #[arg(conflicts_with_all = ["rules", "from"])]
    other: Option<String>,
    #[command(flatten)]
    batch: Batch,
    #[command(flatten)]
    table: RulesFile,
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
        let (game, asked) =
            self.table.game_before([self.game, self.position, self.other].into_iter().flatten())?;
        let is_pair = asked.len() == 2 && !self.batch.has_file();
        let lists = asked.chunks(1).take(if is_pair { 2 } else { 0 });
        let lists = lists.chain((!is_pair).then_some(&asked[..]));
        let lists =
            lists.map(|words| self.batch.positions(words, Spelling::Numbers, str::parse::<Heaps>));
        let asked = lists.collect::<Result<Vec<_>, _>>()?.concat();
        let largest = asked.iter().flat_map(|position| position.sizes()).max().copied();
        let heap = self.to.or(largest).unwrap_or(1);
        let closure = Closure::solve(&game, heap, self.positions, self.tests, budget)?;
        let name = format!("({}, {})", self.positions, self.tests);
        let mut test = None;
        if let ([position, other], true) = (&asked[..], is_pair) {
            test = closure.least_test_between(position, other, budget)?;
            if test.is_none() {
                say!(
                    "{position} and {other} are alike in the closure {name} at heap {heap}. A longer \
                     test or a larger heap may still tell them apart."
                );
            }
        }
        solve_each(&asked, Heaps::to_string, |position| {
            let (class, outcome) =
                (closure.class_of(position, budget)?, closure.outcome(position, budget)?);
            let texts =
                [position.to_string(), class.to_string(), outcome.to_string()].map(Cell::Text);
            let rest = row![test.as_ref().map(Cell::text), game.name(), &*name];
            let columns =
                ["heap", "position", "class", "outcome", "told_apart_by", "game", "closure"];
            answer.add("classes", &columns, vec![[row![heap], texts.into(), rest].concat()]);
            Ok(())
        })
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
