//! What a census promises the sweep engine, and what it is given.
//!
//! A [`Census`] checks its parameters, plans [`Stage`]s as make plans targets, and reads its
//! [`Table`]s from their outputs. The engine cuts a stage's units into shards as it likes, so an
//! output must not depend on the cut, nor on what a cache held.

mod caches;
mod catalog;
mod census;
mod context;
mod error;
mod forecast;
mod hints;
mod kind;
mod memory_store;
mod outputs;
mod plan;
pub mod plot;
mod stage;
mod table;

pub use caches::Caches;
pub use catalog::{Catalog, Sweep};
pub use census::{
    Census, MAX_LISTED_BOARDS, Retired, Role, SelfTest, flag, is_known, list_length, texts,
};
pub use context::{Blob, Context};
pub use error::{BadParameters, Malformed, ShardError, bad, malformed, require};
pub use forecast::{Forecast, Foresight};
pub use hints::{HINT_LIMIT, Hints, MemoryHints, NoHints, Reader, Taken};
pub use kind::{Concatenated, Fold, Folded, Kind, Undivided, decode, encode};
pub use memory_store::MemoryStore;
pub use outputs::{Outputs, ReadError};
pub use plan::Plan;
pub use stage::{Advice, Advised, Claim, Stage, StageKey, StageKind, Units, stage_kind};
pub use table::{Cell, Column, ColumnType, Row, RowSink, Schema, Table, row, table, tables};
