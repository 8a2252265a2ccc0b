//! What is measured of one value: its birthday, thermograph, reduced form and atomic weight.
//!
//! Each is defined by recursion on options. [`Values`](super::Values) has a method for each, and
//! the types here remember the followers' answers for callers that ask about many values.

mod atomic_weight;
mod birthday;
mod cooling;
mod dyadic;
mod reduced;
mod thermograph;
mod trajectory;

pub use dyadic::Dyadic;
pub use reduced::{ReducedForms, ReducedStep};
pub use thermograph::{Thermograph, Thermographs};
