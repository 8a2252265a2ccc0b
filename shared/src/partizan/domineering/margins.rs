//! The rule "leave the opponent the fewest replies", scored on pairs of moves.

use smallvec::SmallVec;

use super::Solver;
use super::frame::{Cells, Frame};
use crate::partizan::{Error, Side, Value};

/// Two moves of one player that leave the opponent different numbers of replies.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Pair {
    pub side: Side,
    /// The position after the move that leaves fewer replies.
    pub fewer: Cells,
    pub more: Cells,
    pub margin: u32,
    /// The move that leaves fewer has the strictly worse value.
    pub is_wrong: bool,
}

impl Frame {
    /// The replies that a move of `side` to this position leaves.
    #[inline]
    pub fn replies(self, position: Cells, side: Side) -> u32 {
        self.starts(position, side.other()).count_ones()
    }
}

impl Solver {
    /// Visits each such pair of moves from a position.
    #[doc(hidden)]
    pub fn pairs(
        &mut self,
        frame: Frame,
        position: Cells,
        mut visit: impl FnMut(Pair) -> Result<(), Error>,
    ) -> Result<(), Error> {
        for side in Side::BOTH {
            let mut moves: SmallVec<[(Cells, u32, Value); 32]> = (frame.options(position, side))
                .map(|option| (option, frame.replies(option, side), Value::ZERO))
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
                    let margin = more.1 - fewer.1;
                    visit(Pair { side, fewer: fewer.0, more: more.0, margin, is_wrong })?;
                }
            }
        }
        self.values.step()
    }
}
