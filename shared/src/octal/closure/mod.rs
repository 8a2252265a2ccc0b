//! The closure (a, b) at a heap: positions of at most a heaps, told apart by tests of at most b.

mod bounds;
mod rows;
mod separation;
mod solved;

pub use bounds::Bounds;
pub use rows::{OutcomeTable, layer_length, row_holds};
pub use separation::separate;
pub use solved::Closure;
