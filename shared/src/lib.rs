//! The solver core of gamesweep: one module for each subject, usable without a coordinator.
//!
//! Long computations take a [`budget::Budget`], which bounds their memory and can stop them.

pub mod budget;
#[doc(hidden)]
pub mod claim;
pub mod cram;
mod huge_pages;
pub mod octal;
pub mod partizan;
#[doc(hidden)]
pub mod rest;
pub mod semigroup;
pub mod sums;
pub mod sylver;
