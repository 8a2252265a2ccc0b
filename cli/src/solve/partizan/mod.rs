//! Positions of partizan games.

mod measures;
mod steps;

use std::cell::{Cell, RefCell};

use clap::Args;
use gamesweep_shared::budget::Budget;
use gamesweep_shared::grid::Sum;
use gamesweep_shared::partizan::domineering::{Solver, joint};
use gamesweep_shared::partizan::rulesets::{self, Game, Ruleset};
use gamesweep_shared::partizan::{self, Limit, Value, Values};

use self::measures::Measures;
use super::answer::Answer;
use super::batch::{Batch, solve_each};
use super::threads::Threads;
use crate::failure::{Exit, Failure};
use crate::input::list_header::Spelling;

/// The canonical form of a partizan game, who wins it, and its temperature and other measures
#[derive(Args)]
#[command(after_help = "\
Examples:
  gamesweep solve form '{0,*|1}' --steps
  gamesweep solve form '^* + {2|0||-1} - 1/2'
  gamesweep solve form '{3|2*||0|-1}' --plot thermograph.svg
  gamesweep solve form -1/2 --format json")]
pub struct Expression {
    /// A value such as -1/2, *2, ^*, ^[2], +-1, Tiny(2), {0,*|1} or {0||0|-1}, or a sum of values
    #[arg(allow_hyphen_values = true, required_unless_present = "from")]
    position: Option<String>,
    #[command(flatten)]
    batch: Batch,
    /// Add the tables steps and reduced-steps: each deletion and bypass on the way to the canonical
    /// form and to the reduced one, with the comparison that allows it
    #[arg(long)]
    steps: bool,
    #[command(flatten)]
    measures: Measures,
}

impl Expression {
    pub fn solve(self, budget: &Budget, answer: &mut Answer) -> Result<(), Failure> {
        self.measures.check(&self.batch)?;
        let (values, stop) = (RefCell::new(Values::new(budget)?), Cell::new(None));
        let positions = self.batch.positions(self.position.as_slice(), Spelling::Symbols, |text| {
            let read = values.borrow_mut().parse_with_forms(text);
            read.map(|it| (text.trim().to_owned(), it)).inspect_err(|error| stop.set(error.stop()))
        });
        let positions = positions.map_err(|failure| stop.get().map_or(failure, Failure::from))?;
        let (values, named) = (&mut values.into_inner(), answer.output.tables());
        let is_wanted = |table: &str| self.steps || named.iter().any(|name| name == table);
        solve_each(
            &positions,
            |it| it.0.clone(),
            |(text, (value, forms))| {
                self.measures.add("form", text, *value, values, answer)?;
                if is_wanted(steps::CANONICAL) {
                    steps::add_canonical(text, forms.clone(), values, answer)?;
                }
                if is_wanted(steps::REDUCED) {
                    steps::add_reduced(text, *value, values, answer)?;
                }
                Ok(())
            },
        )
    }
}

/// The value of a Domineering position, and its measures. Left places the vertical dominoes
#[derive(Args)]
#[command(after_help = "\
Examples:
  gamesweep solve domineering 4x4
  gamesweep solve domineering '..#|...+2x5' --plot thermograph.svg")]
pub struct Domineering {
    /// Rows by columns such as 3x4, a grid such as '..#|...', or a sum such as 3x4+2x5
    #[arg(required_unless_present = "from")]
    position: Vec<String>,
    #[command(flatten)]
    batch: Batch,
    #[command(flatten)]
    measures: Measures,
    #[command(flatten)]
    threads: Threads,
}

impl Domineering {
    pub fn solve(self, budget: &Budget, answer: &mut Answer) -> Result<(), Failure> {
        self.measures.check(&self.batch)?;
        let sums = self.batch.positions(&self.position, Spelling::Symbols, str::parse::<Sum>)?;
        let (mut solver, threads) = (Solver::new(budget)?, self.threads.count());
        solve_each(&sums, Sum::to_string, |position| {
            let value = joint::value_on_threads(&mut solver, position.boards(), threads, budget)?;
            self.measures.add("domineering", &position.to_string(), value, solver.values(), answer)
        })
    }
}

// A position of one of the other rulesets.
#[derive(Args)]
pub struct Position {
    /// As CGSuite writes it. Several with + between them are a sum
    #[arg(allow_hyphen_values = true, required_unless_present = "from")]
    position: Option<String>,
    #[command(flatten)]
    batch: Batch,
    #[command(flatten)]
    measures: Measures,
}

impl Position {
    pub fn solve(self, game: &str, budget: &Budget, answer: &mut Answer) -> Result<(), Failure> {
        self.measures.check(&self.batch)?;
        let read = |text: &str| {
            text.split('+').map(|term| Game::read(game, term)).collect::<Result<Vec<_>, _>>()
        };
        let sums = self.batch.positions(self.position.as_slice(), Spelling::Symbols, read)?;
        let name = |terms: &Vec<Game>| Vec::from_iter(terms.iter().map(Game::to_string)).join("+");
        let mut kept = None;
        solve_each(&sums, name, |terms| {
            let (mut values, mut sum) =
                (kept.take().map_or_else(|| Values::new(budget), Ok)?, Value::ZERO);
            for term in terms {
                let mut solver = rulesets::Solver::with_values(term.clone(), values)?;
                let value = solver.value(&term.start())?;
                values = solver.into_values();
                sum = values.sum(sum, value)?;
            }
            self.measures.add(game, &name(terms), sum, kept.insert(values), answer)
        })
    }
}

impl From<partizan::Error> for Failure {
    fn from(error: partizan::Error) -> Self {
        match error {
            partizan::Error::Stopped(stop) => stop.into(),
            partizan::Error::Refused(Limit::Text | Limit::Store | Limit::Precision) => {
                Self::new(Exit::Limit, error)
            }
            error => Self::bad_input(error),
        }
    }
}
