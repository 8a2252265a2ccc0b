//! Deciding a shard from the opinions on it.

use std::collections::BTreeSet;

use crate::ids::Author;
use crate::provenance::Opinion;

#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The opinion at this index is the same as the last, and none differs.
    Agreed(usize),
    /// These authors gave a digest that the majority did not.
    Outvoted(BTreeSet<Author>),
    Open,
}

/// Judges the last opinion against those before it.
///
/// A majority is two authors with one digest. An author's agreement with itself counts only while
/// nobody else has spoken: a worker that is wrong the same way twice must not outvote a right one.
/// For the same reason, workers of one machine cannot outvote a worker of another.
pub fn judge(opinions: &[Opinion]) -> Verdict {
    let Some((last, earlier)) = opinions.split_last() else { return Verdict::Open };
    let alone = earlier.iter().all(|opinion| opinion.author == last.author);
    let dissent = earlier.iter().filter(|opinion| opinion.digest != last.digest);
    let losers: BTreeSet<Author> = dissent.map(|opinion| opinion.author.clone()).collect();
    let is_elsewhere = |author: &Author| author.machine() != last.author.machine();
    let needs_another_machine = losers.iter().any(is_elsewhere);
    let seconder = earlier.iter().position(|opinion| {
        opinion.digest == last.digest
            && (alone || opinion.author != last.author)
            && (!needs_another_machine || is_elsewhere(&opinion.author))
    });
    let Some(seconder) = seconder else { return Verdict::Open };
    if losers.is_empty() { Verdict::Agreed(seconder) } else { Verdict::Outvoted(losers) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ids::{Digest, LeaseId};

    /// "Ax By" is author A with digest x, and then author B with digest y. Small letters are
    /// authors on a second machine.
    fn verdict(votes: &str) -> String {
        let opinion = |vote: &str| Opinion {
            units: 0..1,
            digest: Digest::of(&vote.as_bytes()[1..]),
            author: Author::new(&vote[..1], if vote < "a" { "first" } else { "second" }),
            lease: LeaseId(0),
            microseconds: 1,
        };
        match judge(&votes.split(' ').map(opinion).collect::<Vec<_>>()) {
            Verdict::Agreed(_) => "agreed".into(),
            Verdict::Open => "open".into(),
            Verdict::Outvoted(losers) => losers.iter().map(|loser| &loser.0[..1]).collect(),
        }
    }

    #[test]
    fn only_a_majority_convicts() {
        for (votes, expected) in [
            ("Ax", "open"),
            ("Ax Bx", "agreed"),
            ("Ax Ax", "agreed"),
            ("Ax By", "open"),
            ("Ax By Cy", "A"),
            ("Ax By Cx", "B"),
            ("Ax By Cz", "open"),
            ("Ax By Cz Dy", "AC"),
            ("Ax By Ax", "open"),
            ("Ax By Ax By", "open"),
            ("Ax By Ay", "A"),
            ("Ax by Cx", "open"),
            ("Ax by Cy", "A"),
            ("Ax Bx cy dy", "open"),
            ("Ax Ay", "open"),
            ("Ax Ay Ay", "A"),
            ("Ax Ay Az", "open"),
        ] {
            assert_eq!(verdict(votes), expected, "{votes}");
        }
    }
}
