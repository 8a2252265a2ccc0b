//! The mathematics of gamesweep: one module for each subject, usable without a coordinator.
//!
//! Long computations take a [`budget::Budget`], which bounds their memory and can stop them.

mod bits;
pub mod budget;
mod cpu;
pub mod cram;
mod error;
pub mod grid;
mod huge_pages;
mod mask;
#[doc(hidden)]
pub mod memory;
pub mod octal;
pub mod partizan;
#[doc(hidden)]
pub mod rest;
pub mod semigroup;
pub mod sums;
pub mod sylver;
#[cfg(test)]
mod testing;

pub use error::{Error, ParseError};
