//! One numerical semigroup.

use clap::Args;
use gamesweep_census::{Cell, row};
use gamesweep_shared::semigroup::{Invariant, Semigroup};

use super::answer::Answer;
use crate::failure::Failure;

/// The invariants of a numerical semigroup, its Apéry set and its pseudo-Frobenius numbers
///
/// Tables: invariants, apery and pseudo-frobenius.
#[derive(Args)]
#[command(after_help = "\
Examples:
  gamesweep solve semigroup 6,9,20
  gamesweep solve semigroup 20000..21000 --table invariants
  gamesweep solve semigroup --gaps 1,2,4")]
pub struct Numbers {
    /// Its generators, such as 6,9,20 or 14,22,23,56..69. Their gcd must be 1
    #[arg(required_unless_present = "gaps", allow_negative_numbers = true)]
    generators: Vec<String>,
    /// Its gaps instead
    #[arg(long, value_name = "LIST", num_args = 1.., conflicts_with = "generators")]
    #[arg(allow_negative_numbers = true)]
    gaps: Option<Vec<String>>,
}

/// The semigroup with these gaps or, if there are none, these generators.
pub fn read(generators: &[String], gaps: Option<&[String]>) -> Result<Semigroup, Failure> {
    let text = gaps.unwrap_or(generators).join(" ");
    let semigroup = if gaps.is_some() { Semigroup::parse_gaps(&text) } else { text.parse() };
    semigroup.map_err(Failure::bad_input)
}

impl Numbers {
    pub fn solve(self, answer: &mut Answer) -> Result<(), Failure> {
        let semigroup = read(&self.generators, self.gaps.as_deref())?;
        let cell = |value: i128| value.try_into().map_or_else(|_| Cell::text(value), Cell::Integer);
        let mut row = vec![Cell::list(semigroup.minimal_generators())];
        row.extend(semigroup.invariants().map(cell));
        let columns = [&["generators"][..], &Invariant::ALL.map(Invariant::name)].concat();
        answer.add("invariants", &columns, vec![row]);
        let least = (0u64..).zip(semigroup.apery_set());
        let rows = least.map(|(residue, &member)| row![residue, member]).collect();
        answer.add("apery", &["residue", "member"], rows);
        let rows = semigroup.pseudo_frobenius().into_iter().map(|number| row![number]).collect();
        answer.add("pseudo-frobenius", &["number"], rows);
        Ok(())
    }
}
