//! What the censuses of heap games share.

mod list;
mod rules;

pub use list::GameList;
pub use rules::{Rules, plan_with_rules, read_game};
