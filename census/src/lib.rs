//! The censuses, and their contract with the sweep engine. **Internal**: any release may change it.
//!
//! Each census has a folder, in which `mod.rs` implements [`Census`] and uses all the other files.

mod certificate;
mod companies;
mod contract;
mod cram;
mod cram_sums;
mod domineering;
mod forms;
mod heap_games;
mod nim_values;
mod quotients;
mod recipes;
mod semigroups;
mod sharing;
mod staircase;
mod sylver;
mod sylver_positions;

pub use certificate::{CERTIFICATES, Certificate};
pub use contract::*;
pub use sylver_positions::row as sylver_row;

/// Every census that the product offers.
pub fn catalog() -> Catalog {
    Catalog::default()
        .with::<staircase::Staircase>()
        .with::<quotients::Quotients>()
        .with::<nim_values::NimValues>()
        .with::<semigroups::Semigroups>()
        .with::<sylver::Sylver>()
        .with::<sylver_positions::SylverPositions>()
        .with::<cram_sums::CramSums>()
        .with::<cram::Cram>()
        .with::<forms::Forms>()
        .with::<domineering::Domineering>()
        .with::<companies::Companies>()
        .with::<recipes::Recipes>()
}
