//! Canonical forms: their store, their order, their sums, and the steps that lead to them.

mod arithmetic;
mod compare;
mod form;
mod number;
mod packing;
mod steps;
mod store;

pub use compare::Outcome;
pub use form::{Form, Options, Value};
pub use number::{AdornedStop, Number, NumberUpStar};
pub(crate) use packing::{Dictionary, Packed};
pub use steps::{Fate, Step, pairs};
pub use store::Values;
pub(crate) use store::deeper;
