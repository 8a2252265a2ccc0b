//! The contract between a census and the sweep engine. **Internal**: any release may change it.
//!
//! A [`Census`] turns parameters into a [`Sweep`]. A sweep plans [`Stage`]s as make plans targets,
//! and reads its tables from their outputs. The engine cuts a stage's units into shards as it
//! likes, so an output must not depend on the cut, nor on what a cache held.

pub mod bare;
mod caches;
mod catalog;
mod context;
mod cram;
mod cram_sums;
mod domineering;
mod error;
mod forecast;
mod forms;
mod hints;
mod kind;
mod plan;
mod quotients;
mod recipes;
mod semigroups;
mod stage;
mod staircase;
mod sylver;
mod table;

pub use caches::Caches;
pub use catalog::{Catalog, Census, Sweep, read_parameters};
pub use context::{Blob, Context};
pub use error::{BadParameters, Malformed, ReadError, ShardError};
pub use forecast::{Forecast, Foresight};
pub use hints::{Claim, HINT_LIMIT, Hints, NoHints};
pub use kind::{Concatenated, Fold, Folded, Kind, StageKind, decode, encode};
pub use plan::{Outputs, Plan};
pub use stage::{Stage, StageKey};
pub use table::{Cell, Row, RowSink, Table};

/// Every census that the product offers.
pub fn catalog() -> Catalog {
    Catalog::new(vec![
        Box::new(staircase::Staircase),
        Box::new(quotients::Quotients),
        Box::new(semigroups::Semigroups),
        Box::new(sylver::Sylver),
        Box::new(cram_sums::CramSums),
        Box::new(cram::Cram),
        Box::new(forms::Forms),
        Box::new(domineering::Domineering),
        Box::new(recipes::Recipes),
    ])
}
