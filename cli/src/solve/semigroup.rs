//! One numerical semigroup.

use clap::Args;
use gamesweep_census::{Cell, row};
use gamesweep_shared::semigroup::{Invariant, Semigroup};

use super::answer::Answer;
use super::batch::Batch;
use crate::failure::Failure;
use crate::input::list_header::Spelling;
use crate::text::elided;

// Numerical semigroups, as `solve semigroup` and `solve sylver` take them.
#[derive(Args)]
pub struct Numbers {
    /// The generators, such as 6,9,20 or 14,22,23,56..69. Their gcd must be 1
    #[arg(required_unless_present_any = ["gaps", "from"], allow_negative_numbers = true)]
    numbers: Vec<String>,
    /// The gaps instead: the numbers that are no sums of the generators
    #[arg(long, value_name = "LIST", num_args = 1.., conflicts_with_all = ["numbers", "from"])]
    #[arg(allow_negative_numbers = true)]
    gaps: Option<Vec<String>>,
    #[command(flatten)]
    batch: Batch,
}

impl Numbers {
    /// Each is passed to `accept`, which may refuse it.
    pub fn read<T>(
        &self,
        accept: impl Fn(Semigroup, &str) -> Result<T, String>,
    ) -> Result<Vec<T>, Failure> {
        self.batch.positions(
            self.gaps.as_ref().unwrap_or(&self.numbers),
            Spelling::Numbers,
            |text| {
                let semigroup =
                    if self.gaps.is_some() { Semigroup::parse_gaps(text) } else { text.parse() };
                accept(semigroup.map_err(|error| error.to_string())?, text)
            },
        )
    }

    pub fn solve(self, answer: &mut Answer) -> Result<(), Failure> {
        self.read(|semigroup, _| Ok(semigroup))?
            .iter()
            .for_each(|semigroup| add(semigroup, answer));
        Ok(())
    }
}

fn add(semigroup: &Semigroup, answer: &mut Answer) {
    let cell = |value: i128| value.try_into().map_or_else(|_| Cell::text(value), Cell::Integer);
    let mut row = vec![Cell::list(semigroup.minimal_generators())];
    row.extend(semigroup.invariants().map(cell));
    let columns = [&["generators"][..], &Invariant::ALL.map(Invariant::name)].concat();
    answer.add("invariants", &columns, vec![row]);
    // A thousand generators must not be repeated on each of a million rows.
    let name = elided(&Cell::list(semigroup.minimal_generators()).to_string(), 60);
    let least = (0u64..).zip(semigroup.apery_set());
    let rows = least.map(|(residue, &member)| row![residue, member, &*name]).collect();
    answer.add("apery", &["residue", "member", "generators"], rows);
    let rows =
        semigroup.pseudo_frobenius().into_iter().map(|number| row![number, &*name]).collect();
    answer.add("pseudo-frobenius", &["number", "generators"], rows);
}
