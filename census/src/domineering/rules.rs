//! How often each rule of thumb ranks first only moves that deleting keeps.

use gamesweep_shared::partizan::Side;
use gamesweep_shared::partizan::domineering::Board;
use gamesweep_shared::partizan::domineering::positions::Rule;
use serde::{Deserialize, Serialize};

use super::board::{OneBoard, with_solver};
use crate::contract::*;

pub struct Rules;

#[derive(Default, Serialize, Deserialize)]
pub struct Scores {
    lists: u64,
    /// In the order of [`Rule::ALL`].
    right: [u64; 4],
}

stage_kind!(Rules(OneBoard) = "domineering-rules", version 1);

impl Folded for Rules {
    type Partial = Scores;

    fn compute(board: &OneBoard, units: Units, context: &Context) -> Result<Scores, ShardError> {
        let (positions, mut scores) = (board.positions()?, Scores::default());
        with_solver(context, |solver| {
            positions.each(units, |_, position| {
                for side in Side::BOTH {
                    if let Some(right) = solver.right_rules(positions.frame, position, side)? {
                        Self::fold(&mut scores, Scores { lists: 1, right: right.map(u64::from) });
                    }
                }
                Ok(())
            })
        })?;
        Ok(scores)
    }

    fn validate(_: &OneBoard, _: Units, scores: &Scores) -> Result<(), Malformed> {
        require(scores.right.iter().all(|&it| it <= scores.lists), "the counts of lists do not fit")
    }

    fn fold(total: &mut Scores, partial: Scores) {
        total.lists = total.lists.saturating_add(partial.lists);
        total.right = std::array::from_fn(|it| total.right[it].saturating_add(partial.right[it]));
    }
}

pub fn rows(board: &Board, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    let Some(scores) = outputs.folded::<Rules>(&OneBoard::new(board))? else { return Ok(()) };
    Rule::ALL.into_iter().zip(scores.right).try_for_each(|(rule, right)| {
        sink(row![Cell::text(board), Cell::text(rule), scores.lists, right])
    })
}
