//! The pairs of moves in all positions of a board: counted, or listed where the rule is wrong.

use std::collections::BTreeMap;

use gamesweep_shared::partizan::domineering::Board;
use gamesweep_shared::partizan::domineering::positions::{Cells, Pair, Positions, Rule};
use gamesweep_shared::partizan::{Error, Side};
use serde::{Deserialize, Serialize};

use super::board::{OneBoard, with_solver};
use crate::contract::*;

#[derive(Serialize, Deserialize)]
pub struct Scored {
    #[serde(flatten)]
    board: OneBoard,
    /// Left out of the key for the usual rule.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rule: Option<Rule>,
}

impl Scored {
    pub fn new(board: &Board, rule: Rule) -> Self {
        Self { board: OneBoard::new(board), rule: Some(rule).filter(|&it| it != Rule::default()) }
    }
}

/// Visits each pair of some units, with its position and the depth of that.
fn pairs(
    scored: &Scored,
    units: Units,
    context: &Context,
    mut visit: impl FnMut(Cells, u32, Pair) -> Result<(), Error>,
) -> Result<(), ShardError> {
    let (positions, rule) = (scored.board.positions()?, scored.rule.unwrap_or_default());
    with_solver(context, |solver| {
        positions.each(units, |_, position| {
            let depth = positions.depth(position);
            solver.pairs(rule, positions.frame, position, |pair| visit(position, depth, pair))
        })
    })
}

pub struct Margins;

/// The pairs and the wrong pairs, by depth and margin.
type Counts = BTreeMap<(u32, u32), (u64, u64)>;

const MAX_DEPTH: u32 = Positions::MAX_CELLS as u32 / 2;

stage_kind!(Margins(Scored) = "domineering-margins", version 1);

impl Folded for Margins {
    type Partial = Counts;

    fn compute(scored: &Scored, units: Units, context: &Context) -> Result<Counts, ShardError> {
        let mut counts = [[(0, 0); Rule::MAX_MARGIN as usize + 1]; MAX_DEPTH as usize];
        pairs(scored, units, context, |_, depth, pair| {
            let (pairs, wrong) = &mut counts[depth as usize][pair.margin as usize];
            (*pairs, *wrong) = (*pairs + 1, *wrong + u64::from(pair.is_wrong));
            Ok(())
        })?;
        let keyed = (0..).zip(counts).flat_map(|(depth, counts)| {
            (0..).zip(counts).map(move |(margin, counts)| ((depth, margin), counts))
        });
        Ok(keyed.filter(|(_, (pairs, _))| *pairs > 0).collect())
    }

    fn validate(_: &Scored, _: Units, counts: &Counts) -> Result<(), Malformed> {
        let is_sound = counts.iter().all(|(&(depth, margin), &(pairs, wrong))| {
            depth < MAX_DEPTH && (1..=Rule::MAX_MARGIN).contains(&margin) && wrong <= pairs
        });
        require(is_sound, "the counts of pairs do not fit")
    }

    fn fold(total: &mut Counts, partial: Counts) {
        for (key, (pairs, wrong)) in partial {
            let total = total.entry(key).or_default();
            *total = (total.0.saturating_add(pairs), total.1.saturating_add(wrong));
        }
    }
}

pub fn margins(
    board: &Board,
    rule: Rule,
    outputs: &dyn Outputs,
    sink: &mut RowSink,
) -> Result<(), ReadError> {
    let counts = outputs.folded::<Margins>(&Scored::new(board, rule))?.unwrap_or_default();
    counts.into_iter().try_for_each(|((depth, margin), (pairs, wrong))| {
        sink(row![Cell::text(board), depth, margin, pairs, wrong])
    })
}

pub fn thresholds(
    board: &Board,
    rule: Rule,
    outputs: &dyn Outputs,
    sink: &mut RowSink,
) -> Result<(), ReadError> {
    let counts = outputs.folded::<Margins>(&Scored::new(board, rule))?.unwrap_or_default();
    let mut depths: BTreeMap<u32, (u64, u64, u32)> = BTreeMap::new();
    for ((depth, margin), (pairs, wrong)) in counts {
        let total = depths.entry(depth).or_insert((0, 0, 1));
        let safe = if wrong > 0 { margin + 1 } else { total.2 };
        *total = (total.0.saturating_add(pairs), total.1.saturating_add(wrong), safe);
    }
    depths.into_iter().try_for_each(|(depth, (pairs, wrong, safe))| {
        sink(row![Cell::text(board), depth, pairs, wrong, safe])
    })
}

pub struct WrongPairs;

/// Free cells, in the numbering of the board's frame.
#[derive(Serialize, Deserialize)]
struct WrongPair {
    position: Cells,
    is_left: bool,
    fewer: Cells,
    more: Cells,
}

stage_kind!(WrongPairs(Scored) = "domineering-wrong-pairs", version 1);

fn listed(
    positions: &Positions,
    mut bytes: &[u8],
) -> impl Iterator<Item = Result<WrongPair, Malformed>> {
    std::iter::from_fn(move || {
        let unread = Some(std::mem::take(&mut bytes)).filter(|unread| !unread.is_empty())?;
        Some(match postcard::take_from_bytes::<WrongPair>(unread) {
            Ok((pair, rest)) if positions.holds(pair.position | pair.fewer | pair.more) => {
                bytes = rest;
                Ok(pair)
            }
            _ => Err(Malformed("a pair of moves is not of this board".into())),
        })
    })
}

impl Concatenated for WrongPairs {
    fn compute(scored: &Scored, units: Units, context: &Context) -> Result<Vec<u8>, ShardError> {
        let (mut bytes, mut reserved) = (Vec::new(), context.budget.reserve(0)?);
        pairs(scored, units, context, |position, _, pair| {
            if let Pair { is_wrong: true, side, fewer, more, .. } = pair {
                let record =
                    encode(&WrongPair { position, is_left: side == Side::Left, fewer, more });
                reserved.make_room(&mut bytes, record.len())?;
                bytes.extend(record);
            }
            Ok(())
        })?;
        Ok(bytes)
    }

    fn validate(scored: &Scored, _: Units, bytes: &[u8]) -> Result<(), Malformed> {
        listed(&scored.board.positions()?, bytes).try_for_each(|pair| pair.map(drop))
    }
}

pub fn wrong_pairs(
    board: &Board,
    rule: Rule,
    outputs: &dyn Outputs,
    sink: &mut RowSink,
) -> Result<(), ReadError> {
    let key = StageKey::of::<WrongPairs>(&Scored::new(board, rule));
    let (Some(bytes), Some(positions)) = (outputs.bytes(&key)?, Positions::new(board)) else {
        return Ok(());
    };
    let (frame, name) = (positions.frame, board.to_string());
    for pair in listed(&positions, &bytes) {
        let WrongPair { position, is_left, fewer, more } =
            pair.map_err(|cause| ReadError::damaged(&key, cause))?;
        let side = if is_left { Side::Left } else { Side::Right };
        let margin = rule.count(frame, more, side).abs_diff(rule.count(frame, fewer, side));
        let depth = positions.depth(position);
        let [position, fewer, more] = [position, fewer, more].map(|it| Cell::text(frame.board(it)));
        sink(row![&*name, depth, margin, Cell::text(side), position, fewer, more])?;
    }
    Ok(())
}
