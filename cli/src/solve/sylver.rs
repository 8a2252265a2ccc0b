//! Positions of Sylver Coinage.

use clap::Args;
use gamesweep_census::{Certificate, sylver_row};
use gamesweep_shared::budget::Budget;
use gamesweep_shared::search::{Monitor, with_helpers};
use gamesweep_shared::sylver::joint::{Root, Solver};

use super::answer::Answer;
use super::semigroup;
use crate::failure::Failure;
use crate::input::values::parse_threads;
use crate::machine;
use crate::presentation::certificate::CertificateArguments;

/// Who wins a position of Sylver Coinage, and with which moves
#[derive(Args)]
#[command(after_help = "\
Examples:
  gamesweep solve sylver 5,7
  gamesweep solve sylver 16,19 --first
  gamesweep solve sylver --gaps 1,2,4")]
pub struct Position {
    /// The numbers named so far, such as 5,7. Their gcd must be 1
    #[arg(required_unless_present = "gaps", allow_negative_numbers = true)]
    numbers: Vec<String>,
    /// The position by its gaps instead: the numbers that can still be named
    #[arg(long, value_name = "LIST", num_args = 1.., conflicts_with = "numbers")]
    #[arg(allow_negative_numbers = true)]
    gaps: Option<Vec<String>>,
    /// Stop at the least winning move
    #[arg(long)]
    first: bool,
    /// How many threads search [default: one for each core]
    #[arg(long, value_name = "N", value_parser = parse_threads)]
    threads: Option<u32>,
    #[command(flatten)]
    certificate: CertificateArguments,
}

impl Position {
    pub fn solve(self, budget: &Budget, answer: &mut Answer) -> Result<(), Failure> {
        self.certificate.check()?;
        let position = semigroup::read(&self.numbers, self.gaps.as_deref())?;
        let root = Root::new(&position).map_err(|cause| {
            let text = self.gaps.as_ref().unwrap_or(&self.numbers).join(" ");
            Failure::bad_input(format!(
                "cannot solve {text:?}: {cause}. For example: solve sylver 5,7"
            ))
        })?;
        let solver = Solver::new(budget)?;
        let threads = self.threads.unwrap_or_else(|| machine::usual_threads(1));
        let winners =
            with_helpers(threads, budget, |monitor| solver.winners(&root, self.first, monitor))?;
        let columns = ["position", "genus", "frobenius", "outcome", "winning_moves"];
        answer.add("positions", &columns, vec![sylver_row(&position, &winners)]);
        if self.certificate.is_wanted() {
            let monitor = &mut Monitor::new(budget, None);
            let strategy = solver.strategy(&root, winners.first().copied(), monitor)?;
            self.certificate.save(&Certificate::SylverStrategy(strategy))?;
        }
        Ok(())
    }
}
