//! Who wins a position, and how.

mod analysis;
mod player;

pub use analysis::Analysis;
pub use player::{Player, misere_play, normal_play};
