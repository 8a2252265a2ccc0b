//! The `forms` census: how much of the reduction to canonical form is done by deleting alone.
//!
//! The forms come from a [`Source`]. One stage [counts](summary) them, and on request one
//! [lists](bypassed) some that need a bypass and one describes the pool's [`order`].

mod bypassed;
mod order;
mod source;
mod summary;
mod tables;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::source::{Sides, Source};
use super::domineering::OneBoard;
use super::{
    BadParameters, Census, Kind, Outputs, Plan, ReadError, RowSink, Stage, Sweep, Table,
    read_parameters,
};
use gamesweep_shared::budget::Budget;
use gamesweep_shared::partizan::domineering::Board;
use gamesweep_shared::partizan::domineering::positions::Positions;
use gamesweep_shared::partizan::pool::{Members, MembersError, Pool, Prefixes, Whole};

pub struct Forms;

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Parameters {
    pool: Option<String>,
    game: Option<String>,
    board: Option<String>,
    left: Option<u64>,
    right: Option<u64>,
    sample: Option<u64>,
    seed: Option<u64>,
    list: Option<u64>,
}

const MAX_SAMPLE: u64 = 10u64.pow(15);
const USUAL_LIST: u64 = 1000;
const MAX_LIST: u64 = 100_000;

fn bad(cause: impl ToString) -> BadParameters {
    BadParameters(cause.to_string())
}

impl Census for Forms {
    fn name(&self) -> &'static str {
        "forms"
    }

    fn sweep(&self, parameters: &Value) -> Result<Box<dyn Sweep>, BadParameters> {
        let mut parameters: Parameters = read_parameters(parameters)?;
        parameters.list.take_if(|list| *list == USUAL_LIST);
        if let Some(list) = parameters.list.filter(|list| !(1..=MAX_LIST).contains(list)) {
            return Err(bad(format!(
                "--list {list} is not from 1 to {MAX_LIST}. For example: --list 50"
            )));
        }
        match (parameters.pool.take(), parameters.game.take(), parameters.board.take()) {
            (Some(pool), None, None) => Reductions::of_pool(&pool, parameters),
            (None, Some(game), Some(board)) => Reductions::of_game(&game, &board, parameters),
            _ => Err(bad("forms come from either a pool, or a game and its board. \
                          For example: --pool day2, or --from-game domineering 4x4")),
        }
        .map(|sweep| Box::new(sweep) as _)
    }

    fn kinds(&self) -> Vec<Kind> {
        vec![
            Kind::folded::<summary::Summary>(),
            Kind::folded::<bypassed::Bypassed>(),
            Kind::folded::<order::PoolOrder>(),
        ]
    }

    fn self_test(&self) -> Result<(), String> {
        let check = || -> Result<bool, Box<dyn std::error::Error>> {
            let (budget, bounds) = (Budget::unlimited(), [4, 4]);
            let whole =
                Whole::new(Pool::new(&mut Members::read("day1", &budget)?)?, bounds, &budget)?;
            let (tally, values) = whole.count(0..Prefixes::new(4, bounds).units(), &budget)?;
            Ok((tally.need_bypass(), tally.amounts[2], values.count()) == (31, 504, Some(22)))
        };
        match check().map_err(|error| error.to_string())? {
            true => Ok(()),
            false => Err("the forms on day1 do not have their known counts".into()),
        }
    }
}

/// A sweep of forms with checked parameters.
struct Reductions {
    parameters: Parameters,
    source: Source,
    units: u64,
    grain: u64,
    /// The size of the pool, if there is one.
    members: Option<usize>,
}

impl Reductions {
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

    fn listing(&self) -> bypassed::Listing {
        let length = self.parameters.list.unwrap_or(USUAL_LIST);
        bypassed::Listing { source: self.source.clone(), length }
    }

    fn pool(&self) -> Option<order::Named> {
        self.parameters.pool.clone().map(|pool| order::Named { pool })
    }
}

impl Sweep for Reductions {
    fn parameters(&self) -> Value {
        let mut parameters = serde_json::to_value(&self.parameters).expect("these are plain data");
        parameters.as_object_mut().into_iter().for_each(|it| it.retain(|_, it| !it.is_null()));
        parameters
    }

    fn arguments(&self) -> Vec<String> {
        let Parameters { pool, game, board, left, right, sample, seed, list } = &self.parameters;
        let mut words = vec!["forms", if pool.is_some() { "--pool" } else { "--from-game" }];
        words.extend([pool, game, board].into_iter().flatten().map(String::as_str));
        let mut words: Vec<String> = words.into_iter().map(String::from).collect();
        let flags = ["--left", "--right", "--sample", "--seed", "--list"];
        for (flag, number) in flags.into_iter().zip([left, right, sample, seed, list]) {
            words.extend(number.iter().flat_map(|number| [flag.into(), number.to_string()]));
        }
        words
    }

    fn tables(&self) -> &'static [Table] {
        tables::TABLES
    }

    fn plan(&self, plan: &mut Plan) -> Result<(), ReadError> {
        let Self { units, grain, .. } = *self;
        let stage = Stage::new::<summary::Summary>(&self.source, "summary".into(), units);
        plan.want(Stage { grain, ..stage }, 100.0);
        if plan.is_requested("bypassed") {
            let title = "forms that need a bypass".into();
            let stage = Stage::new::<bypassed::Bypassed>(&self.listing(), title, units);
            // A shard stops when its list is full, and all but the first lists are thrown away.
            plan.want(Stage { grain: grain.max(units / 64), ..stage }, 10.0);
        }
        if plan.is_requested("order")
            && let (Some(pool), Some(members)) = (self.pool(), self.members)
        {
            let stage = Stage::new::<order::PoolOrder>(&pool, "order".into(), members as u64);
            plan.want(Stage { grain: 256, ..stage }, 10.0);
        }
        Ok(())
    }

    fn rows(
        &self,
        table: &str,
        outputs: &dyn Outputs,
        sink: &mut RowSink,
    ) -> Result<(), ReadError> {
        tables::rows(self, table, outputs, sink)
    }

    fn smaller(&self) -> &'static str {
        match self.source {
            Source::Domineering(_) => "a smaller board, or fewer --threads",
            _ => "a smaller --left or --right, or a --sample",
        }
    }
}
