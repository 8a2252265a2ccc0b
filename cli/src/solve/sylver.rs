//! Positions of Sylver Coinage.

use clap::Args;
use gamesweep_census::{Certificate, sylver_row};
use gamesweep_shared::budget::Budget;
use gamesweep_shared::search::{Monitor, with_helpers};
use gamesweep_shared::sylver::joint::{Root, Solver};

use super::answer::Answer;
use super::batch::solve_each;
use super::semigroup::Numbers;
use super::threads::Threads;
use crate::failure::Failure;
use crate::presentation::certificate::CertificateArguments;

/// Who wins a position of Sylver Coinage, and with which moves
#[derive(Args)]
#[command(after_help = "\
Examples:
  gamesweep solve sylver 5,7
  gamesweep solve sylver 16,19 --first
  gamesweep solve sylver --gaps 1,2,4")]
pub struct Position {
    #[command(flatten)]
    positions: Numbers,
    /// Stop at the least winning move
    #[arg(long)]
    first: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    certificate: CertificateArguments,
}

impl Position {
    pub fn solve(self, budget: &Budget, answer: &mut Answer) -> Result<(), Failure> {
        self.certificate.check()?;
        let positions = self.positions.read(|position, text| match Root::new(&position) {
            Ok(root) => Ok((position, root)),
            Err(cause) => {
                Err(format!("cannot solve {text:?}: {cause}. For example: solve sylver 5,7"))
            }
        })?;
        let (solver, mut certificates) = (Solver::new(budget)?, Vec::new());
        let threads = self.threads.count();
        let solved = solve_each(
            &positions,
            |it| it.0.to_string(),
            |(position, root)| {
                let winners = with_helpers(threads, budget, |monitor| {
                    solver.winners(root, self.first, monitor)
                })?;
                let columns = ["position", "genus", "frobenius", "outcome", "winning_moves"];
                answer.add("positions", &columns, vec![sylver_row(position, &winners)]);
                if self.certificate.is_wanted() {
                    let monitor = &mut Monitor::new(budget, None);
                    let strategy = solver.strategy(root, winners.first().copied(), monitor)?;
                    certificates.push(Certificate::SylverStrategy(strategy));
                }
                Ok(())
            },
        );
        solved.and(self.certificate.save(&certificates))
    }
}
