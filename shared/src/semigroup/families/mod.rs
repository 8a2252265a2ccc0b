//! Counting and listing semigroups by *family*: those with one multiplicity and Frobenius number.

#[cfg(target_arch = "x86_64")]
mod avx512;
mod count;
mod down_sets;
mod family;
mod searches;
mod totals;
mod walk;

pub use family::Family;
pub(crate) use family::Prefix;
pub use totals::{Counts, parts};
pub(crate) use walk::for_each_semigroup;
