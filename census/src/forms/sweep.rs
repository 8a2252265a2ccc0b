//! The parameters of a sweep of forms, and their limits.

use gamesweep_shared::budget::Budget;
use gamesweep_shared::partizan::domineering::Board;
use gamesweep_shared::partizan::domineering::positions::Positions;
use gamesweep_shared::partizan::pool::{Members, MembersError, Prefixes};
use serde::{Deserialize, Serialize};

use super::source::{Sides, Source};
use super::{bypassed, order};
use crate::contract::*;
use crate::domineering::OneBoard;

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameters {
    pub pool: Option<String>,
    pub game: Option<String>,
    pub board: Option<String>,
    pub left: Option<u64>,
    pub right: Option<u64>,
    pub sample: Option<u64>,
    pub seed: Option<u64>,
    pub list: Option<u64>,
}

const MAX_SAMPLE: u64 = 10u64.pow(15);
const USUAL_LIST: u64 = 1000;
const MAX_LIST: u64 = 100_000;

/// A sweep of forms with checked parameters.
pub struct Forms {
    pub(super) parameters: Parameters,
    pub(super) source: Source,
    pub(super) units: u64,
    pub(super) grain: u64,
    /// The size of the pool, if there is one.
    pub(super) members: Option<usize>,
}

impl Forms {
    pub(super) fn checked(mut parameters: Parameters) -> Result<Self, BadParameters> {
        parameters.list.take_if(|list| *list == USUAL_LIST);
        if let Some(list) = parameters.list.filter(|list| !(1..=MAX_LIST).contains(list)) {
            return Err(bad(format!(
                "--list {list} is not from 1 to {MAX_LIST}. For example: --list 50"
            )));
        }
        match (parameters.pool.take(), parameters.game.take(), parameters.board.take()) {
            (Some(pool), None, None) => Self::of_pool(&pool, parameters),
            (None, Some(game), Some(board)) => Self::of_game(&game, &board, parameters),
            _ => Err(bad("forms come from either a pool, or a game and its board. \
                          For example: --pool day2, or --from-game domineering 4x4")),
        }
    }

    fn of_pool(pool: &str, mut parameters: Parameters) -> Result<Self, BadParameters> {
        let mut members =
            Members::read(pool, &Budget::unlimited()).map_err(|error| match error {
                MembersError::Day(_) => bad(format!("{error}. For example: --pool day2")),
                _ => bad(error),
            })?;
        let count = members.list.len();
        let [left, right] = [&mut parameters.left, &mut parameters.right].map(|bound| {
            bound.take_if(|bound| *bound >= count as u64);
            bound.map_or(count, |bound| bound as usize)
        });
        parameters.pool = Some(members.name.clone());
        let sides = Sides { pool: members.name.clone(), left, right };
        let (source, units, grain) = match (parameters.sample, parameters.seed) {
            (None, None) => {
                members.admit([left, right]).map_err(|cause| {
                    bad(format!(
                        "the sweep of these {count} values is too large to do whole: {cause}. Bound \
                         the sides or take a sample. For example: --left 2 --right 1, or --sample 1000000"
                    ))
                })?;
                let units = Prefixes::new(count, [left, right]).units();
                let grain = if left.max(right) <= 2 { 20_000 } else { units / 1000 };
                (Source::Whole(sides), units, grain.max(1))
            }
            (Some(size @ 1..=MAX_SAMPLE), seed) => {
                let seed = *parameters.seed.insert(seed.unwrap_or(0));
                (Source::Sample { sides, seed, size }, size, 200_000 / (left + right + 1) as u64)
            }
            (size, _) => {
                let cause = size.map_or("--seed needs --sample".into(), |size| {
                    format!("--sample {size} is not from 1 to 10^15")
                });
                return Err(bad(format!("{cause}. For example: --sample 1000000 --seed 1")));
            }
        };
        Ok(Self { parameters, source, units, grain, members: Some(count) })
    }

    fn of_game(game: &str, board: &str, mut parameters: Parameters) -> Result<Self, BadParameters> {
        let refuse =
            |cause: String| bad(format!("{cause}. For example: --from-game domineering 4x4"));
        if !game.trim().eq_ignore_ascii_case("domineering") {
            return Err(refuse(format!("{game:?} is not a game that forms can come from")));
        }
        let Parameters { left: None, right: None, sample: None, seed: None, .. } = parameters
        else {
            return Err(refuse("--left, --right, --sample and --seed are for pools only".into()));
        };
        let board: Board = board.parse().map_err(bad)?;
        let Some(positions) = Positions::new(&board) else {
            let (cells, limit) = (board.free_cells(), Positions::MAX_CELLS);
            return Err(refuse(format!(
                "{board} has {cells} free cells, and the limit is {limit}"
            )));
        };
        (parameters.game, parameters.board) = (Some("domineering".into()), Some(board.to_string()));
        let (source, units) = (Source::Domineering(OneBoard::new(&board)), positions.units());
        Ok(Self { parameters, source, units, grain: positions.grain(), members: None })
    }

    pub(super) fn listing(&self) -> bypassed::Listing {
        let length = self.parameters.list.unwrap_or(USUAL_LIST);
        bypassed::Listing { source: self.source.clone(), length }
    }

    pub(super) fn pool(&self) -> Option<order::Named> {
        self.parameters.pool.clone().map(|pool| order::Named { pool })
    }
}
