//! Values as people write them.

mod parse;
mod print;

pub use print::Notation;
