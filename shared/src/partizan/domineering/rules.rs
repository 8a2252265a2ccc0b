//! Rules of thumb for choosing a move, scored against the values of the moves.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Solver;
use crate::ParseError;
use crate::partizan::frame::{Cells, Frame};
use crate::partizan::values::Options;
use crate::partizan::{Error, Side, Value};

/// Each prefers the move that leaves...
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    /// the opponent the fewest moves;
    #[default]
    FewestReplies,
    /// the mover the most moves;
    MostOwnMoves,
    /// the least of the first count less the second;
    BestDifference,
    /// the opponent the fewest moves after which the opponent would still have another.
    WeightedReplies,
}

impl Rule {
    pub const ALL: [Self; 4] =
        [Self::FewestReplies, Self::MostOwnMoves, Self::BestDifference, Self::WeightedReplies];

    /// A domino takes away 0 to 4 of the opponent's moves and 1 to 3 of the mover's, and the
    /// opponent's last two moves may weigh nothing.
    pub const MAX_MARGIN: u32 = 6;

    /// The rule's count for a move of `side` to this position. It prefers the least.
    #[inline]
    pub fn count(self, frame: Frame, position: Cells, side: Side) -> i32 {
        let moves = |side| frame.starts(position, side).count_ones() as i32;
        match self {
            Self::FewestReplies => moves(side.other()),
            Self::MostOwnMoves => -moves(side),
            Self::BestDifference => moves(side.other()) - moves(side),
            Self::WeightedReplies => {
                let replies = frame.options(position, side.other());
                replies.filter(|&reply| frame.starts(reply, side.other()) != 0).count() as i32
            }
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

impl FromStr for Rule {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let name = text.trim().to_lowercase().replace([' ', '_'], "-");
        Self::ALL.into_iter().find(|rule| rule.to_string() == name).ok_or_else(|| {
            let cause = format!("the rules are {}", Self::ALL.map(|it| it.to_string()).join(", "));
            ParseError::new(text, ["a rule of thumb", "--rule best-difference"], cause)
        })
    }
}

/// Two moves of one player for which a rule has different counts.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub side: Side,
    /// The position after the move with the lower count, which the rule prefers.
    pub fewer: Cells,
    pub more: Cells,
    pub margin: u32,
    /// The preferred move has the strictly worse value.
    pub is_wrong: bool,
}

impl Solver {
    /// Visits each such pair of moves from a position.
    #[doc(hidden)]
    pub fn pairs(
        &mut self,
        rule: Rule,
        frame: Frame,
        position: Cells,
        mut visit: impl FnMut(Pair) -> Result<(), Error>,
    ) -> Result<(), Error> {
        for side in Side::BOTH {
            let mut moves: SmallVec<[(Cells, i32, Value); 32]> = (frame.options(position, side))
                .map(|option| (option, rule.count(frame, option, side), Value::ZERO))
                .collect();
            if moves.iter().all(|other| other.1 == moves[0].1) {
                continue;
            }
            for (option, _, value) in &mut moves {
                *value = self.position(frame, *option)?;
            }
            for (index, one) in moves.iter().enumerate() {
                for other in moves[..index].iter().filter(|other| other.1 != one.1) {
                    let (fewer, more) = if one.1 < other.1 { (one, other) } else { (other, one) };
                    let is_wrong =
                        fewer.2 != more.2 && self.values.is_no_better(side, fewer.2, more.2)?;
                    let margin = more.1.abs_diff(fewer.1);
                    visit(Pair { side, fewer: fewer.0, more: more.0, margin, is_wrong })?;
                }
            }
        }
        self.values.step()
    }

    /// For each of [`Rule::ALL`], whether deleting keeps the value of every move that it ranks
    /// first. `None` if deleting takes no value from this side's moves.
    #[doc(hidden)]
    pub fn right_rules(
        &mut self,
        frame: Frame,
        position: Cells,
        side: Side,
    ) -> Result<Option<[bool; 4]>, Error> {
        let moves: SmallVec<[Cells; 32]> = frame.options(position, side).collect();
        let (mut values, mut kept) = (Options::new(), Options::new());
        for &option in &moves {
            values.push(self.position(frame, option)?);
            self.values.admit(side, &mut kept, values[values.len() - 1])?;
        }
        let is_right = |rule: Rule| {
            let counts = moves.iter().map(|&option| rule.count(frame, option, side));
            // Among the moves ranked first, a deleted one sorts before those that are kept.
            let first = counts.zip(values.iter().map(|value| kept.contains(value))).min();
            first.is_some_and(|(_, is_kept)| is_kept)
        };
        Ok(values.iter().any(|value| !kept.contains(value)).then(|| Rule::ALL.map(is_right)))
    }
}
