//! A picture of one table of a sweep, as SVG. The census says what it shows.
//!
//! A plot is plain shapes and text on white, with no styles or scripts, so that it goes into a paper
//! as it is. It depends only on the sweep and its rows.

mod boards;
mod canvas;
mod chart;
mod conversion;
mod file;
mod listing;
mod page;
mod scale;
#[cfg(test)]
mod tests;
pub mod thermograph;

pub use file::PlotArguments;
pub use page::{ROWS, draw};
