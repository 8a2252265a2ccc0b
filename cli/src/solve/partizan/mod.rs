//! Positions of partizan games.

mod measures;
mod steps;

use clap::Args;
use gamesweep_shared::ParseError;
use gamesweep_shared::budget::Budget;
use gamesweep_shared::grid::Sum;
use gamesweep_shared::partizan::domineering::{self, Board};
use gamesweep_shared::partizan::rulesets::{self, Game, Ruleset};
use gamesweep_shared::partizan::{self, Limit, Value, Values};

use self::measures::Measures;
use super::answer::Answer;
use crate::failure::{Exit, Failure};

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
    #[arg(allow_hyphen_values = true)]
    position: String,
    /// Add the tables steps and reduced-steps: each deletion and bypass on the way to the canonical
    /// form and to the reduced one, with the comparison that allows it
    #[arg(long)]
    steps: bool,
    #[command(flatten)]
    measures: Measures,
}

impl Expression {
    pub fn solve(self, budget: &Budget, answer: &mut Answer) -> Result<(), Failure> {
        self.measures.check()?;
        let mut values = Values::new(budget)?;
        let (value, forms) = (values.parse_with_forms(&self.position)).map_err(|error| {
            error.stop().map_or_else(|| Failure::bad_input(&error), Failure::from)
        })?;
        self.measures.add("form", self.position.trim(), value, &mut values, answer)?;
        let named = answer.output.tables();
        let is_wanted = |table: &str| self.steps || named.iter().any(|name| name == table);
        if is_wanted(steps::CANONICAL) {
            steps::add_canonical(forms, &mut values, answer)?;
        }
        if is_wanted(steps::REDUCED) {
            steps::add_reduced(value, &mut values, answer)?;
        }
        Ok(())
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
    #[arg(required = true)]
    position: Vec<String>,
    #[command(flatten)]
    measures: Measures,
}

impl Domineering {
    pub fn solve(self, budget: &Budget, answer: &mut Answer) -> Result<(), Failure> {
        self.measures.check()?;
        let position: Sum = self.position.join(" ").parse().map_err(Failure::bad_input)?;
        let mut solver = domineering::Solver::new(budget)?;
        let add = |sum, board: &Board| {
            let value = solver.value(board)?;
            solver.values().sum(sum, value)
        };
        let value = position.boards().iter().try_fold(Value::ZERO, add)?;
        self.measures.add("domineering", &position.to_string(), value, solver.values(), answer)
    }
}

// A position of one of the other rulesets.
#[derive(Args)]
pub struct Position {
    /// As CGSuite writes it. Several with + between them are a sum
    #[arg(allow_hyphen_values = true)]
    position: String,
    #[command(flatten)]
    measures: Measures,
}

impl Position {
    pub fn solve(self, game: &str, budget: &Budget, answer: &mut Answer) -> Result<(), Failure> {
        self.measures.check()?;
        let terms = self.position.split('+').map(|term| Game::read(game, term));
        let terms = terms.collect::<Result<Vec<_>, ParseError>>().map_err(Failure::bad_input)?;
        let position = Vec::from_iter(terms.iter().map(Game::to_string)).join("+");
        let (mut values, mut sum) = (Values::new(budget)?, Value::ZERO);
        for term in terms {
            let (start, mut solver) = (term.start(), rulesets::Solver::with_values(term, values)?);
            let value = solver.value(&start)?;
            values = solver.into_values();
            sum = values.sum(sum, value)?;
        }
        self.measures.add(game, &position, sum, &mut values, answer)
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
