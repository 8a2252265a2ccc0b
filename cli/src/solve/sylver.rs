//! Positions of Sylver Coinage.

use clap::Args;
use gamesweep_census::Cell;
use gamesweep_shared::budget::Budget;
use gamesweep_shared::sylver::winning_moves;

use super::answer::Answer;
use super::semigroup;
use crate::failure::Failure;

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
}

impl Position {
    pub fn solve(self, budget: &Budget, answer: &mut Answer) -> Result<(), Failure> {
        let text = self.gaps.as_ref().unwrap_or(&self.numbers).join(" ");
        let position = semigroup::read(&self.numbers, self.gaps.as_deref())?;
        let moves = winning_moves(&position, budget).map_err(|cause| {
            let example = "For example: solve sylver 5,7";
            Failure::bad_input(format!("cannot solve {text:?}: {cause}. {example}"))
        })?;

        let mut winners = Vec::new();
        let searched = moves
            .take(if self.first { 1 } else { usize::MAX })
            .try_for_each(|winner| winner.map(|winner| winners.push(winner.to_string())));
        let (outcome, winners) = match (&searched, winners.join(" ")) {
            (Ok(()), none) if none.is_empty() => ("P".into(), none.into()),
            (Ok(()), all) => ("N".into(), all.into()),
            (Err(_), none) if none.is_empty() => (Cell::Unknown, Cell::Unknown),
            (Err(_), some) => ("N".into(), format!("{some} ...").into()),
        };
        let generators: Vec<_> = position.minimal_generators().iter().map(u64::to_string).collect();
        let (genus, frobenius) = (position.genus().into(), position.frobenius().into());
        let row = vec![generators.join(" ").into(), genus, frobenius, outcome, winners];
        let columns = ["position", "genus", "frobenius", "outcome", "winning_moves"];
        answer.add("positions", &columns, vec![row]);
        Ok(searched?)
    }
}
