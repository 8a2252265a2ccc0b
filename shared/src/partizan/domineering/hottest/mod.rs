//! The connected positions of highest temperature within a board.
//!
//! Solving every position would need a table of them all, which each worker would have to fill
//! again. But nearly all are far colder than the hottest, and that can be proved from small tables.
//! So a climb from hot positions to their neighbours first finds a *floor*: a temperature that
//! enough positions reach. Then every connected set is visited, and only those are solved that
//! bounds cannot put below the floor.

mod bands;
mod bounds;
mod climb;
mod list;
mod search;
mod sets;
mod shape;
mod walls;

pub use list::HottestList;
pub use search::Search;
pub use sets::ConnectedSets;
