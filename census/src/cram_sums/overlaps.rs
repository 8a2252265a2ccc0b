//! How many shapes and regions belong to exactly each set of boards. A unit is a bounding box.

use std::cmp::Reverse;
use std::collections::binary_heap::PeekMut;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use foldhash::HashMap;
use gamesweep_shared::budget::{Budget, Stop};
use gamesweep_shared::cram::survey::shape_list;
use gamesweep_shared::cram::survey::{Sides, SurveyedBoard};
use serde::{Deserialize, Serialize};

use super::shapes::{self, RegionLists};
use crate::contract::*;

pub struct Overlaps;

#[derive(Serialize, Deserialize)]
pub struct Compared {
    boards: Vec<String>,
}

impl Compared {
    pub fn new(surveys: &[SurveyedBoard]) -> Self {
        Self { boards: texts(surveys) }
    }
}

/// The indices of some boards, in order.
type Owners = Vec<u16>;

#[derive(Serialize, Deserialize)]
pub struct Counts {
    /// For each board, its occupancies, and a bit for each size that one of its regions has.
    pub boards: Vec<(u64, u64)>,
    pub shapes: BTreeMap<Owners, u64>,
    pub regions: BTreeMap<Owners, u64>,
}

fn boxes(surveys: &[SurveyedBoard]) -> BTreeSet<Sides> {
    surveys.iter().flat_map(|survey| survey.boxes()).collect()
}

/// `inputs` are the shapes and the regions of each board in turn.
pub fn stage(surveys: &[SurveyedBoard], inputs: Vec<StageKey>) -> Stage {
    let (title, units) = (format!("overlaps of {} boards", surveys.len()), boxes(surveys).len());
    let stage = Stage::new::<Overlaps>(&Compared::new(surveys), title, units as u64);
    Stage { grain: 16, inputs, ..stage }
}

stage_kind!(Overlaps(Compared) = "cram-overlaps", version 1);

/// Merges the boards' ascending lists. Each board's comes in several stretches.
fn tally(
    lists: &[Vec<&[u8]>],
    counts: &mut BTreeMap<Owners, u64>,
    budget: &Budget,
) -> Result<(), Stop> {
    let mut lists: Vec<_> = (lists.iter())
        .map(|stretches| stretches.iter().flat_map(|stretch| shape_list::decode(stretch)))
        .collect();
    let heads =
        (0..).zip(&mut lists).filter_map(|(board, list)| Some(Reverse((list.next()?, board))));
    let mut heads: BinaryHeap<Reverse<(u64, u16)>> = heads.collect();
    let (mut found, mut owners) = (HashMap::<Owners, u64>::default(), Owners::new());
    for step in 0u64.. {
        let Some(&Reverse((least, _))) = heads.peek() else { break };
        if step % (1 << 16) == 0 {
            budget.advance(1)?;
        }
        owners.clear();
        while let Some(mut head) = heads.peek_mut().filter(|head| head.0.0 == least) {
            let board = head.0.1;
            owners.push(board);
            match lists[usize::from(board)].next() {
                Some(next) => head.0.0 = next,
                None => drop(PeekMut::pop(head)),
            }
        }
        match found.get_mut(&owners) {
            Some(count) => *count += 1,
            None => drop(found.insert(owners.clone(), 1)),
        }
    }
    add(counts, found);
    Ok(())
}

fn add(total: &mut BTreeMap<Owners, u64>, more: impl IntoIterator<Item = (Owners, u64)>) {
    for (owners, count) in more {
        let sum = total.entry(owners).or_default();
        *sum = sum.saturating_add(count);
    }
}

impl Folded for Overlaps {
    type Partial = Counts;

    fn compute(of: &Compared, units: Units, context: &Context) -> Result<Counts, ShardError> {
        let surveys = of.boards.iter().map(|board| shapes::read(board));
        let surveys = surveys.collect::<Result<Vec<_>, _>>()?;
        let copied = context.inputs.iter().skip(1).step_by(2).map(|blob| blob.len() as u64);
        let _claim = context.budget.reserve(copied.sum())?;
        let lists = (0..surveys.len()).map(|board| decode(context.input(2 * board + 1)?));
        let lists = lists.collect::<Result<Vec<RegionLists>, _>>()?;

        let boards = lists.iter().map(|list| (list.occupancies, 0)).collect();
        let mut counts = Counts { boards, shapes: BTreeMap::new(), regions: BTreeMap::new() };
        for sides in boxes(&surveys).into_iter().take(units.end as usize).skip(units.start as usize)
        {
            let (mut shapes, mut regions) = (Vec::new(), Vec::new());
            for (board, survey) in surveys.iter().enumerate() {
                let parts = survey.parts().zip(shapes::lists(context.input(2 * board)?));
                shapes.push(parts.filter(|(part, _)| part.sides == sides).map(|it| it.1).collect());
                let list = lists[board].regions.get(&sides).map_or(&[][..], Vec::as_slice);
                for cells in shape_list::decode(list) {
                    counts.boards[board].1 |= 1 << cells.count_ones();
                }
                regions.push(vec![list]);
            }
            tally(&shapes, &mut counts.shapes, context.budget)?;
            tally(&regions, &mut counts.regions, context.budget)?;
        }
        Ok(counts)
    }

    fn validate(of: &Compared, _: Units, counts: &Counts) -> Result<(), Malformed> {
        require(counts.boards.len() == of.boards.len(), "a board is missing")?;
        let mut owners = counts.shapes.keys().chain(counts.regions.keys()).flatten();
        require(owners.all(|&board| usize::from(board) < of.boards.len()), "no such board")
    }

    fn fold(total: &mut Counts, partial: Counts) {
        for (total, (occupancies, sizes)) in total.boards.iter_mut().zip(partial.boards) {
            *total = (total.0.max(occupancies), total.1 | sizes);
        }
        add(&mut total.shapes, partial.shapes);
        add(&mut total.regions, partial.regions);
    }
}
