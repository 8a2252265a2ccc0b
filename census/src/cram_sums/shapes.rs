//! The stages of one board: its shapes, and then its regions. A unit of each is one of its parts.

use std::collections::BTreeMap;

use foldhash::HashSet;
use gamesweep_shared::cram::survey::shape_list;
use gamesweep_shared::cram::survey::{self, Part, Sides, SurveyedBoard};
use serde::{Deserialize, Serialize};

use crate::contract::*;

#[derive(Serialize, Deserialize)]
pub struct OfBoard {
    board: String,
}

pub fn read(board: &str) -> Result<SurveyedBoard, Malformed> {
    let board = board.parse().map_err(malformed)?;
    SurveyedBoard::of(board).map_err(malformed)
}

pub fn stages(survey: SurveyedBoard) -> [Stage; 2] {
    let (board, units) = (OfBoard { board: survey.to_string() }, survey.part_count());
    let shapes = Stage::new::<Shapes>(&board, format!("shapes of {survey}"), units);
    let regions = Stage::new::<Regions>(&board, format!("regions of {survey}"), units);
    let inputs = vec![shapes.key.clone()];
    [Stage { grain: 32, ..shapes }, Stage { grain: 64, inputs, ..regions }]
}

fn parts(survey: SurveyedBoard, units: &Units) -> impl Iterator<Item = Part> + use<> {
    survey.parts().take(units.end as usize).skip(units.start as usize)
}

/// For each part, the length in bytes of its [`shape_list`], and the list.
pub struct Shapes;

/// The lists in the output of [`Shapes`], as far as they are whole.
pub fn lists(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = shape_list::read_number(&mut bytes)?;
        bytes.split_off(..usize::try_from(length).ok()?)
    })
}

stage_kind!(Shapes(OfBoard) = "cram-shapes", version 1);

impl Concatenated for Shapes {
    fn compute(of: &OfBoard, units: Units, context: &Context) -> Result<Vec<u8>, ShardError> {
        let survey = read(&of.board)?;
        let (mut bytes, mut reserved) = (Vec::new(), context.budget.reserve(0)?);
        for part in parts(survey, &units) {
            context.budget.advance(1)?;
            reserved.resize(survey::PART_BYTES + 2 * bytes.len() as u64)?;
            let list = survey.shapes(part);
            shape_list::write_number(list.len() as u64, &mut bytes);
            bytes.extend(list);
        }
        Ok(bytes)
    }

    fn validate(of: &OfBoard, units: Units, mut bytes: &[u8]) -> Result<(), Malformed> {
        for part in parts(read(&of.board)?, &units) {
            let length = shape_list::read_number(&mut bytes).and_then(|it| it.try_into().ok());
            let list = length.and_then(|length: usize| bytes.split_off(..length));
            let is_sound = |list| shape_list::is_sound(list, survey::area(part.sides));
            require(list.is_some_and(is_sound), "a list of shapes is missing or out of order")?;
        }
        require(bytes.is_empty(), "bytes follow the last list of shapes")
    }
}

/// The connected pieces of the shapes.
pub struct Regions;

#[derive(Serialize, Deserialize)]
pub struct RegionLists {
    /// Counted by the first unit.
    pub occupancies: u64,
    /// A [`shape_list`] for each bounding box that has a region.
    pub regions: BTreeMap<Sides, Vec<u8>>,
}

stage_kind!(Regions(OfBoard) = "cram-regions", version 1);

impl Folded for Regions {
    type Partial = RegionLists;

    fn compute(of: &OfBoard, units: Units, context: &Context) -> Result<RegionLists, ShardError> {
        let (survey, mut reserved) = (read(&of.board)?, context.budget.reserve(0)?);
        let mut found = HashSet::default();
        let lists = lists(context.input(0)?).skip(units.start as usize);
        for (part, list) in parts(survey, &units).zip(lists) {
            context.budget.advance(1)?;
            // Room for the set while it doubles, and for the sorted copy.
            reserved.resize(64 * (found.len() + list.len()) as u64)?;
            survey::for_each_region(list, part.sides, |sides, cells| {
                found.insert((sides, cells));
            });
        }
        let mut found = Vec::from_iter(found);
        found.sort_unstable();
        let regions = found
            .chunk_by(|one, other| one.0 == other.0)
            .map(|same| (same[0].0, shape_list::encode(same.iter().map(|&(_, cells)| cells))));
        let occupancies = if units.start == 0 { survey.occupancies() } else { 0 };
        Ok(RegionLists { occupancies, regions: regions.collect() })
    }

    fn validate(of: &OfBoard, units: Units, partial: &RegionLists) -> Result<(), Malformed> {
        let survey = read(&of.board)?;
        let possible = if units.start == 0 { 1..=1 << survey.free_cells() } else { 0..=0 };
        require(possible.contains(&partial.occupancies), "there cannot be so many occupancies")?;
        let is_sound = |(&sides, list): (&Sides, &Vec<u8>)| {
            survey.boxes().any(|it| it == sides) && shape_list::is_sound(list, survey::area(sides))
        };
        require(partial.regions.iter().all(is_sound), "a list of regions is out of order")
    }

    fn fold(total: &mut RegionLists, partial: RegionLists) {
        total.occupancies = total.occupancies.max(partial.occupancies);
        for (sides, list) in partial.regions {
            let known = total.regions.entry(sides).or_default();
            *known = shape_list::union(known, &list);
        }
    }
}
