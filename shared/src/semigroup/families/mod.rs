//! Counting and listing semigroups by *family*: those with one multiplicity and Frobenius number.

mod antichains;
mod by_frobenius;
mod corner;
mod count;
mod down_sets;
mod family;
mod orders;
mod totals;
mod walk;

pub use by_frobenius::{FrobeniusCount, MAX_FROBENIUS};
pub use family::Family;
pub(crate) use family::Prefix;
pub use totals::{Counts, parts};
pub(crate) use walk::for_each_semigroup;
