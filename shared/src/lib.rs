//! The mathematics of gamesweep: one module for each subject, usable without a coordinator.
//!
//! Long computations take a [`budget::Budget`], which bounds their memory and can stop them.
//!
//! # What is promised
//!
//! Every later release keeps all that this documentation shows.
//!
//! The items that are marked `#[doc(hidden)]` are public only for gamesweep's own crates, which cut
//! the work into parts, and any release may change them. They are a few methods, and these modules:
//!
//! | Module | What it holds |
//! |---|---|
//! | `cram::solver`, `cram::survey` | A search that threads share; the shapes that play can reach |
//! | `octal::rules`, `octal::misere` | Numbered positions, and their outcomes block by block |
//! | `octal::normal` | Grundy values a span at a time, with their proofs |
//! | `octal::closure`, `octal::quotient` | The rows of a closure; monoids and their checker |
//! | `partizan::pool` | All the forms on a set of values |
//! | `partizan::measures`, `partizan::companies` | Measures of many values at once; finite groups of values |
//! | `partizan::domineering::hottest` | The search for the hottest positions within a board |
//! | `partizan::domineering::positions` | The positions that play can reach |
//! | `semigroup::families` | Counts by multiplicity and Frobenius number |
//! | `semigroup::tree` | A search of all the semigroups up to a genus |
//! | `sylver::genera` | All the positions of a genus |
//! | `search`, `sylver::joint` | Searches that threads and machines share; strategies and their checker |
//! | `memory`, `rest` | Containers that grow within a budget; threads that take turns |

#![warn(missing_docs)]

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
mod mixing;
pub mod octal;
pub mod partizan;
#[doc(hidden)]
pub mod rest;
#[doc(hidden)]
pub mod search;
pub mod semigroup;
pub mod sums;
pub mod sylver;
#[cfg(test)]
mod testing;

pub use error::{Error, ParseError};
