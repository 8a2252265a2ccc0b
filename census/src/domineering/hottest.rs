//! The hottest connected positions within a board. A unit is a choice of their first rows.

use gamesweep_shared::budget::Budget;
use gamesweep_shared::partizan::domineering::Board;
use gamesweep_shared::partizan::domineering::hottest::{ConnectedSets, HottestList, Search};
use serde::{Deserialize, Serialize};

use super::board::OneBoard;
use crate::contract::*;

pub struct Hottest;

#[derive(Serialize, Deserialize)]
pub struct Listing {
    #[serde(flatten)]
    board: OneBoard,
    length: u64,
}

// A partial holds only what reaches the floor, so a change to the climb needs a new version too.
stage_kind!(Hottest(Listing) = "domineering-hottest", version 1);

pub fn plan(board: &Board, length: u64, plan: &mut Plan) {
    let Some(sets) = ConnectedSets::new(board) else {
        let limit = ConnectedSets::MAX_CELLS;
        let cause =
            format!("{board} is not searched: hottest takes at most {limit} cells, free or taken");
        plan.limit.get_or_insert(cause);
        return;
    };
    let listing = Listing { board: OneBoard::new(board), length };
    let stage = Stage::new::<Hottest>(&listing, format!("hottest within {board}"), sets.units());
    plan.want(Stage { grain: sets.grain(), ..stage }, 3.0 * 1.9f64.powi(board.free_cells() as i32));
}

impl Folded for Hottest {
    type Partial = HottestList;

    fn compute(
        listing: &Listing,
        units: Units,
        context: &Context,
    ) -> Result<HottestList, ShardError> {
        let (board, length, Context { caches, budget, .. }) =
            (listing.board.board()?, listing.length, context);
        let sets = ConnectedSets::new(&board).ok_or_else(|| malformed("the board is too large"))?;
        let (size, question) =
            (format!("{}x{}", board.rows(), board.columns()), format!("{board} {length}"));
        caches.lend(
            "hottest-search",
            &size,
            budget,
            || Ok(Search::new(&sets, budget)?),
            |search| {
                search.report_to(budget);
                // Each worker climbs for itself. That takes less time than waiting for one that does.
                let floor = caches.share("hottest-floor", &question, budget, || {
                    Ok(search.floor(&sets, length)?)
                })?;
                Ok(search.hottest(&sets, units, length, *floor)?)
            },
        )
    }

    fn validate(listing: &Listing, _: Units, list: &HottestList) -> Result<(), Malformed> {
        let is_sound = list.length() == listing.length
            && list.positions().all(|(_, cells, position)| {
                position.parse::<Board>().is_ok_and(|it| it.free_cells() == usize::from(cells))
            });
        require(is_sound, "that is no list of positions of the length that was asked for")
    }

    fn fold(total: &mut HottestList, partial: HottestList) {
        total.add(partial);
    }
}

pub fn rows(
    board: &Board,
    length: u64,
    outputs: &dyn Outputs,
    sink: &mut RowSink,
) -> Result<(), ReadError> {
    let list = outputs.folded::<Hottest>(&Listing { board: OneBoard::new(board), length })?;
    list.iter().flat_map(HottestList::positions).try_for_each(|(temperature, cells, position)| {
        sink(row![Cell::text(board), position, Cell::text(temperature), u32::from(cells)])
    })
}

pub fn self_test() -> SelfTest {
    let sets = ConnectedSets::new(&"2x3".parse()?).ok_or("2x3 is too large")?;
    let list =
        Search::new(&sets, &Budget::unlimited())?.hottest(&sets, 0..sets.units(), 1, None)?;
    let found =
        list.positions().map(|(temperature, _, position)| format!("{position} {temperature}"));
    is_known("the hottest within 2x3", found.collect::<Vec<_>>(), ["2x3 5/4"])
}
