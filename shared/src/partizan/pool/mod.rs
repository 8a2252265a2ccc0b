//! Pools of values, and all the forms that can be made from one.
//!
//! No form that is swept gets an id. A reduction compares a form G only with the *probes*: the
//! options of the pool's values, their options, and so on. Which probes are ≤ G and which are ≥ G
//! is G's *signature*. Given that, each side reduces without regard to the other.

mod classes;
mod games;
mod matrix;
mod members;
mod order;
mod profile;
mod reduce;
mod reduced_widths;
mod relations;
mod sample;
mod sides;
mod tally;
mod whole;

pub use super::values::Fate;
pub use matrix::Place;
pub use members::{Members, MembersError};
pub use order::Order;
pub use profile::{Offers, Profile};
pub use reduced_widths::ReducedWidths;
pub use relations::Pool;
pub use sample::Sample;
pub use sides::{Bounds, Prefixes};
pub use tally::{Distinct, Tally};
pub use whole::Whole;
