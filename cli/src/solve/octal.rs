//! Positions of heap games.

use clap::{Args, ValueEnum};
use gamesweep_census::{Cell, row};
use gamesweep_shared::budget::Budget;
use gamesweep_shared::octal::quotient::{DEFAULT_EFFORT, MAX_EFFORT};
use gamesweep_shared::octal::{self, Analysis, Closure, Heaps};

use super::answer::Answer;
use crate::failure::{Exit, Failure};
use crate::input::rules_file::RulesFile;

/// Who wins a position of a heap game, in normal and in misère play, and with which moves
#[derive(Args)]
#[command(after_help = "\
Examples:
  gamesweep solve octal dawson 3+5+13
  gamesweep solve octal kayles 1000000+2000003
  gamesweep solve octal .161 519 --play normal
  gamesweep solve octal 0.77 4,7,12 --format json")]
pub struct Position {
    /// A code such as 0.137, 4.7, 0.3F or '0.[3]', 'subtract(1,3,4)', or a name such as dawson. With
    /// --rules it is left out
    #[arg(required_unless_present = "rules")]
    game: Option<String>,
    /// The sizes of the heaps, such as 3+5+13
    #[arg(required_unless_present = "rules", allow_negative_numbers = true)]
    heaps: Vec<String>,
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
        let position: Heaps = heaps.join(" ").parse().map_err(Failure::bad_input)?;
        game.check_heap(position.sizes().last().copied().unwrap_or(0))?;
        let row =
            |play: &str, Analysis { outcome, winning_moves, more_moves, value, element, .. }| {
                let moves = winning_moves.iter().map(|it| it.to_string());
                let moves = Cell::list(moves.chain(more_moves.then(|| "...".into())));
                row![play, Cell::text(outcome), moves, value.map(Cell::count), element]
            };
        let (mut rows, mut outcome) = (Vec::new(), Ok(()));
        if self.play != Some(Play::Misere) {
            rows.push(row("normal", octal::normal_play(&game, &position, budget)?));
        }
        if self.play != Some(Play::Normal) {
            let misere = octal::misere_play_within(&game, &position, self.effort, budget);
            outcome = misere.map(|analysis| rows.push(row("misere", analysis)));
        }
        let advice =
            if rows.is_empty() { "" } else { ". For normal play alone, give --play normal" };
        if !rows.is_empty() {
            answer.add("plays", &["play", "outcome", "winning_moves", "value", "element"], rows);
        }
        // The position itself is sound, so this is a limit and not bad input.
        outcome.map_err(|error| Failure::new(Exit::Limit, Failure::from(error).message + advice))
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
    game: String,
    /// The sizes of the heaps, such as 3+5+13
    #[arg(required_unless_present = "rules")]
    position: Option<String>,
    /// A second position, to tell apart from the first
    #[arg(conflicts_with = "rules")]
    other: Option<String>,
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
        let (game, asked) = self
            .table
            .game_before([Some(self.game), self.position, self.other].into_iter().flatten())?;
        let asked = asked.iter().map(|text| text.parse().map_err(Failure::bad_input));
        let asked = asked.collect::<Result<Vec<Heaps>, _>>()?;
        let largest = asked.iter().flat_map(|position| position.sizes()).max().copied();
        let heap = self.to.or(largest).unwrap_or(1);
        let closure = Closure::solve(&game, heap, self.positions, self.tests, budget)?;
        let test = match &asked[..] {
            [position, other] => closure.least_test_between(position, other, budget)?,
            _ => None,
        };
        let mut rows = Vec::new();
        for position in &asked {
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
