//! The parameters of a sweep of forms, and their limits.

use gamesweep_shared::budget::Budget;
use gamesweep_shared::partizan::domineering::Board;
use gamesweep_shared::partizan::domineering::positions::Positions;
use gamesweep_shared::partizan::pool::{Members, MembersError, Prefixes};
use gamesweep_shared::partizan::rulesets;
use serde::{Deserialize, Serialize};

use super::game::Game;
use super::members::MembersOf;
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

/// A sweep of forms with checked parameters.
pub struct Forms {
    pub(super) parameters: Parameters,
    pub(super) source: Source,
    pub(super) units: u64,
    pub(super) grain: u64,
    /// The size of the pool, if there is one.
    pub(super) members: Option<usize>,
}

/// Reads what follows `--pool`.
pub fn checked_pool(pool: &str) -> Result<Members, BadParameters> {
    Members::read(pool, &Budget::unlimited()).map_err(|error| match error {
        MembersError::Day(_) => bad(format!("{error}. For example: --pool day2")),
        _ => bad(error),
    })
}

impl Forms {
    pub(super) fn checked(mut parameters: Parameters) -> Result<Self, BadParameters> {
        parameters.list.take_if(|list| *list == USUAL_LIST);
        parameters.list.map(list_length).transpose()?;
        match (parameters.pool.take(), parameters.game.take(), parameters.board.take()) {
            (Some(pool), None, None) => Self::of_pool(&pool, parameters),
            (None, Some(game), Some(board)) => Self::of_game(&game, &board, parameters),
            _ => Err(bad("forms come from either a pool, or a game and its board. \
                          For example: --pool day2, or --from-game domineering 4x4")),
        }
    }

    fn of_pool(pool: &str, mut parameters: Parameters) -> Result<Self, BadParameters> {
        let mut members = checked_pool(pool)?;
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

    fn of_game(name: &str, start: &str, mut parameters: Parameters) -> Result<Self, BadParameters> {
        let refuse =
            |cause: String| bad(format!("{cause}. For example: --from-game domineering 4x4"));
        let Parameters { left: None, right: None, sample: None, seed: None, .. } = parameters
        else {
            return Err(refuse("--left, --right, --sample and --seed are for pools only".into()));
        };
        let (name, start, game, units, grain) = if name.trim().eq_ignore_ascii_case("domineering") {
            let board: Board = start.parse().map_err(bad)?;
            let Some(positions) = Positions::new(&board) else {
                let (cells, limit) = (board.free_cells(), Positions::MAX_CELLS);
                return Err(refuse(format!(
                    "{board} has {cells} free cells, and the limit is {limit}"
                )));
            };
            let game = Game::Domineering(OneBoard::new(&board));
            ("domineering", board.to_string(), game, positions.units(), positions.grain())
        } else {
            let ruleset = rulesets::Game::read(name, start).map_err(bad)?;
            let (name, start) = (ruleset.name(), ruleset.to_string());
            let game = Game::Ruleset { name: name.into(), start: start.clone() };
            (name, start, game, Game::UNITS, Game::UNITS / 64)
        };
        (parameters.game, parameters.board) = (Some(name.into()), Some(start));
        Ok(Self { parameters, source: Source::Game(game), units, grain, members: None })
    }

    pub(super) fn listing(&self) -> bypassed::Listing {
        let length = self.parameters.list.unwrap_or(USUAL_LIST);
        bypassed::Listing { source: self.source.clone(), length }
    }

    pub(super) fn members(&self) -> MembersOf {
        match &self.source {
            Source::Whole(sides) | Source::Sample { sides, .. } => {
                MembersOf::Pool(sides.pool.clone())
            }
            Source::Game(game) => MembersOf::Game(game.clone()),
        }
    }

    pub(super) fn pool(&self) -> Option<order::Named> {
        self.parameters.pool.clone().map(|pool| order::Named { pool })
    }
}
