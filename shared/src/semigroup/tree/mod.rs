//! A search that visits the semigroups up to a genus, for questions that no count can answer.
//!
//! They form a tree, in which a child lacks one minimal generator above its parent's Frobenius
//! number. Cut at the *ordinary* semigroups {0, m, m + 1, ...}, it falls into one tree for each
//! multiplicity m.

mod findings;
mod node;
mod reach;
mod search;
mod sieve;
#[cfg(test)]
mod tests;

pub use findings::{Findings, Found};
pub use search::Search;
