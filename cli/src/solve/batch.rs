//! `solve --from FILE`: many positions, for one solver.

use std::fmt::Display;

use clap::Args;

use crate::failure::{Exit, Failure};
use crate::input::list_file::ListFile;
use crate::input::list_header::Spelling;
use crate::text::{elided, say};

#[derive(Args)]
#[command(mut_arg("from", |from| {
    from.help("Solve each position in a file: one a line, and commas belong to the position")
}))]
pub struct Batch {
    #[command(flatten)]
    file: ListFile,
}

impl Batch {
    pub fn has_file(&self) -> bool {
        self.file.is_given()
    }

    /// The one that the `words` spell, if any, and those of the file. All are read before any is solved.
    pub fn positions<T, E: Display>(
        &self,
        words: &[String],
        spelling: Spelling,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Result<Vec<T>, Failure> {
        let typed =
            Vec::from_iter((!words.is_empty() || !self.has_file()).then(|| words.join(" ")));
        self.file.items(&typed, spelling, parse)
    }
}

/// A position that is past a limit does not keep the others from being solved.
pub fn solve_each<T>(
    positions: &[T],
    name: impl Fn(&T) -> String,
    mut solve: impl FnMut(&T) -> Result<(), Failure>,
) -> Result<(), Failure> {
    if let [position] = positions {
        return solve(position);
    }
    let mut unsolved = Vec::new();
    for position in positions {
        match solve(position) {
            Err(Failure { exit: exit @ (Exit::Limit | Exit::BadInput), message, .. }) => {
                say!("gamesweep: {}: {message}", elided(&name(position), 60));
                unsolved.push(exit);
            }
            outcome => outcome?,
        }
    }
    let summary =
        format!("{} of {} positions are not solved in full", unsolved.len(), positions.len());
    unsolved.first().map_or(Ok(()), |&exit| Err(Failure::new(exit, summary)))
}
